"""What every request and response passes through."""

import errno
import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import caches
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, UnreadablePostError

from leaderboard.errors import Declined, Invalid, OverLimit, TooLarge, Unavailable
from leaderboard.views.errors import declined
from scoring.limits import MB

logger = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]

# Plotly sets inline styles, and saves a chart through a blob.
POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class Gate:
    """Turns away requests past a limit, and answers a refusal or an outage in plain words."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _check_rate(request)
            _check_address(request)
            _check_size(request)
            _read_upload(request)
        except Declined as refusal:
            return declined(request, refusal)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("database unavailable: %s", error)
            error = _database_outage(error)
        elif isinstance(error, UnreadablePostError):
            error = Unavailable.storage(error)
        return declined(request, error) if isinstance(error, Declined) else None


def _database_outage(error: Exception) -> Unavailable:
    # SQLite's code and PostgreSQL's for a full disk.
    codes = {getattr(error.__cause__, name, None) for name in ("sqlite_errorname", "sqlstate")}
    if codes & {"SQLITE_FULL", "53100"}:
        return Unavailable.storage(OSError(errno.ENOSPC, "database"))
    return Unavailable("The site cannot use its database. Try again in a minute.")


def _check_rate(request: HttpRequest) -> None:
    minute, second = divmod(int(time.time()), 60)
    key = f"{request.META.get('REMOTE_ADDR')}:{minute}"
    caches["rates"].add(key, 0, timeout=120)
    if caches["rates"].incr(key) > settings.REQUESTS_PER_MINUTE:
        message = f"Over {settings.REQUESTS_PER_MINUTE} requests a minute came from your address. Slow down."
        raise OverLimit(message, code="rate-limit", retry_after=60 - second)


def _check_address(request: HttpRequest) -> None:
    # PostgreSQL cannot even compare text that holds a NUL.
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        raise Invalid("The address holds a NUL character.")
    # Clients follow a redirect with a GET, so the upload would be lost without a word.
    if request.method not in ("GET", "HEAD") and request.path.startswith("/api/") and request.path[-1] != "/":
        raise Invalid("The API's addresses end with a slash.", code="missing-slash")


def max_body_bytes() -> int:
    # The slack is for the form's other fields; intake measures the file itself.
    return int(settings.MAX_UPLOAD_BYTES + MB)


def _check_size(request: HttpRequest) -> None:
    size = str(request.META.get("CONTENT_LENGTH", ""))
    if size.isdecimal() and int(size) > max_body_bytes():
        raise TooLarge.upload(int(size))


def _read_upload(request: HttpRequest) -> None:
    if request.method != "POST" or request.content_type != "multipart/form-data":
        return
    try:
        # Large files are spooled to disk as they are parsed, so a full disk shows here first.
        request.FILES  # noqa: B018
    except OSError as error:
        logger.error("cannot spool an upload: %s", error)
        raise Unavailable.storage(error) from error
