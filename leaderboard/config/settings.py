"""One settings module for both ways to run. docs/operators.md describes every variable."""

from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from leaderboard.config import environment as env
from scoring.limits import DEFAULT_LIMITS, MB, Limits

# Lets admin classes, forms and fields take type arguments at run time.
django_stubs_ext.monkeypatch()

VERSION = version("corefboard")
PACKAGE = Path(__file__).resolve().parent.parent
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_FOLDER = env.data_folder()

# The site

SITE_NAME = env.text("COREFBOARD_NAME", "corefboard")
SITE_URL = env.text("COREFBOARD_URL").rstrip("/")
_site = urlsplit(SITE_URL)
if SITE_URL and (_site.scheme not in ("http", "https") or not _site.hostname or _site.path):
    raise ImproperlyConfigured("COREFBOARD_URL must look like https://coref.example.org, with no path.")
HTTPS = _site.scheme == "https"
PROXIES = env.number("COREFBOARD_PROXIES", 1 if HTTPS else 0, least=0)
WEB_THREADS = env.number("COREFBOARD_WEB_THREADS", 4)

SECRET_KEY = env.text("COREFBOARD_SECRET_KEY") or env.stored_secret(DATA_FOLDER)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *([_site.hostname] if _site.hostname else [])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
CSRF_FAILURE_VIEW = "leaderboard.views.errors.csrf_failure"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if HTTPS else 0
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]

INSTALLED_APPS = [
    "submissions",
    "leaderboard",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    # A provider's pages break without its keys, so it is installed only with them.
    *(f"allauth.socialaccount.providers.{name}" for name in env.login_providers()),
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "leaderboard.config.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "leaderboard.config.middleware.Gate",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "leaderboard.config.urls"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "leaderboard.templatetags.site"],
        },
    }
]
# Among the templates: what fills each {% slot %} on the pages of `leaderboard`.
SLOTS_FOLDER = "submissions/slots"
# The module that knows teams' extensions.
DEADLINES = "submissions.rules.deadlines"
# The relation by which the audit log finds the name that the admin gives a run.
UPLOAD_OF_RUN = "submission"
USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

# Data and files

DATABASES = {"default": env.database(DATA_FOLDER)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # Login limits must be shared by all web processes, and must hold while Redis is away.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "corefboard_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "results": {
        "BACKEND": "leaderboard.storage.caches.BytesCache",
        "LOCATION": "results",
        "TIMEOUT": 3600,
        "OPTIONS": {"MAX_BYTES": env.number("COREFBOARD_CACHE_MB", 128) * MB},
    },
    # An entry is an address and a number, so their count bounds their bytes.
    "rates": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "rates",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
}
STORAGES = {
    "default": env.file_storage(DATA_FOLDER),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
_plotly = find_spec("plotly")
assert _plotly and _plotly.origin
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("plotly", Path(_plotly.origin).parent / "package_data")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

# Limits

MAX_UPLOAD_BYTES = env.number("COREFBOARD_MAX_UPLOAD_MB", 512) * MB
FILE_LIMITS = Limits(
    max_unpacked_bytes=env.number("COREFBOARD_MAX_UNPACKED_MB", DEFAULT_LIMITS.max_unpacked_bytes // MB) * MB,
    max_file_bytes=env.number("COREFBOARD_MAX_FILE_MB", DEFAULT_LIMITS.max_file_bytes // MB) * MB,
    max_entries=env.number("COREFBOARD_MAX_ENTRIES", DEFAULT_LIMITS.max_entries),
    max_line_length=env.number("COREFBOARD_MAX_LINE_LENGTH", DEFAULT_LIMITS.max_line_length),
    max_mentions_per_word=env.number(
        "COREFBOARD_MAX_MENTIONS_PER_WORD", DEFAULT_LIMITS.max_mentions_per_word
    ),
    max_mean_mentions_per_word=env.number(
        "COREFBOARD_MAX_MEAN_MENTIONS_PER_WORD", DEFAULT_LIMITS.max_mean_mentions_per_word
    ),
    max_sentence_length=env.number("COREFBOARD_MAX_SENTENCE_LENGTH", DEFAULT_LIMITS.max_sentence_length),
    max_lines_per_word=env.number("COREFBOARD_MAX_LINES_PER_WORD", DEFAULT_LIMITS.max_lines_per_word),
    max_json_depth=env.number("COREFBOARD_MAX_JSON_DEPTH", DEFAULT_LIMITS.max_json_depth),
)
UPLOADS_PER_HOUR = env.number("COREFBOARD_UPLOADS_PER_HOUR", 300, least=0)
CHECKS_PER_HOUR = env.number("COREFBOARD_CHECKS_PER_HOUR", 60, least=0)
REQUESTS_PER_MINUTE = env.number("COREFBOARD_REQUESTS_PER_MINUTE", 12_000)

# Workers

REDIS_URL = env.address("REDIS_URL", "redis", "rediss", "redis+socket")
JOB_SECONDS = env.number("COREFBOARD_JOB_SECONDS", 900)
JOB_MEMORY_BYTES = env.number("COREFBOARD_JOB_MEMORY_MB", 4096) * MB
JOB_PROCESSES = env.number("COREFBOARD_JOB_PROCESSES", 2)
VIEWER_BYTES = env.number("COREFBOARD_VIEWER_MB", 500) * MB
# How the queue finds what to run, and how `leaderboard.background` finds the queue.
JOB_KINDS = "submissions.jobs.kinds.KINDS"
JOB_PRELOAD = "submissions.examining.answers"
JOB_ENQUEUE = "submissions.queue.turns.enqueue"
# Renewals, sweeps and retry delays all derive from the lease.
LEASE_SECONDS = env.number("COREFBOARD_LEASE_SECONDS", 30)
REUSE_SCORES = env.choice("COREFBOARD_REUSE_SCORES", "yes", "no") == "yes"

# Mail

MAIL_ENABLED = bool(env.address("EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl", "consolemail", "filemail"))
if MAIL_ENABLED:
    if not SITE_URL:
        raise ImproperlyConfigured("EMAIL_URL needs COREFBOARD_URL too, for the links in mail.")
    vars().update(environ.Env.email_url_config(env.text("EMAIL_URL")))
else:
    EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("COREFBOARD_MAIL_FROM", f"corefboard@{_site.hostname or 'localhost'}")

# Accounts

SIGNUP = env.choice("COREFBOARD_SIGNUP", "open", "invitation")
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "leaderboard.config.allauth.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if MAIL_ENABLED else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
ACCOUNT_PREVENT_ENUMERATION = MAIL_ENABLED
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
SOCIALACCOUNT_PROVIDERS = env.login_providers()

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "leaderboard.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "leaderboard.api.errors.handle",
    # waitress has already put the client's address in REMOTE_ADDR.
    "NUM_PROXIES": 0,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "corefboard API",
    "DESCRIPTION": "Make a token under [your account](/account/), then press Authorize. [All tasks](/)",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "leaderboard.config.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "leaderboard": {"level": "INFO"},
        "submissions": {"level": "INFO"},
    },
}
