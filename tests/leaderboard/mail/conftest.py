import pytest
from django.core.cache import cache

from tests.services.smtp import MailServer


@pytest.fixture
def smtp(db, settings):
    """The site with mail on, and its mail server."""
    cache.clear()
    with MailServer() as server:
        settings.MAIL_ENABLED = settings.ACCOUNT_PREVENT_ENUMERATION = True
        settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server
