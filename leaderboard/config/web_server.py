"""waitress, set up so that a body which cannot be kept still gets an answer.

waitress spools a body to disk before the site sees the request, and on a full disk it just hangs up.
"""

import errno
import io
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, NoReturn
from urllib.parse import urlsplit

import waitress
from django.conf import settings
from django.utils import timezone
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.task import WSGITask
from waitress.utilities import RequestEntityTooLarge

from leaderboard.config.middleware import max_body_bytes
from leaderboard.config.wsgi import application
from leaderboard.errors import TooLarge
from leaderboard.times import RECEIVED_AT


def create(host: str, port: int) -> Any:
    proxy = {
        "trusted_proxy": "*",
        "trusted_proxy_count": settings.PROXIES,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    listeners: dict[int, Any] = {}
    server = waitress.create_server(
        application,
        map=listeners,
        host=host,
        port=port,
        threads=settings.WEB_THREADS,
        connection_limit=500,
        asyncore_use_poll=True,
        recv_bytes=2**16,
        # Up to here a body is heard out, since browsers show no answer before; past it, waitress hangs up.
        max_request_body_size=2 * max_body_bytes() + 2**24,
        ident="corefboard",
        **(proxy if settings.PROXIES else {}),
    )
    for listener in listeners.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = _Channel
    return server


class _Unreadable(io.RawIOBase):
    def __init__(self, error: OSError) -> None:
        self._error = error

    def readinto(self, buffer: object) -> NoReturn:
        raise self._error


class _Spool:
    """Once a body is too large or the disk is full, it only counts; the site meets the error on reading."""

    def __init__(self, overflow: int) -> None:
        self._buffer = OverflowableBuffer(overflow)
        self._length = 0
        self._error: OSError | None = None

    def __len__(self) -> int:
        return self._length

    def append(self, data: bytes) -> None:
        self._length += len(data)
        if self._error:
            return
        try:
            if self._length > max_body_bytes():
                raise OSError(errno.EMSGSIZE, "The body is too large")
            self._buffer.append(data)
        except OSError as error:
            self._error = error
            self.close()

    def getfile(self) -> Any:
        return _Unreadable(self._error) if self._error else self._buffer.getfile()

    def close(self) -> None:
        # Closing flushes, which fails again on a full disk.
        with suppress(OSError):
            self._buffer.close()


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    error: Any

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Spool(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        self.received_at = timezone.now()
        if isinstance(self.error, RequestEntityTooLarge):
            self.error.body = TooLarge.upload(self.content_length or self.body_bytes_received).message
        return consumed


class _Task(WSGITask):  # type: ignore[misc]
    def get_environment(self) -> dict[str, Any]:
        environ: dict[str, Any] = super().get_environment()
        # A deadline is met by the last byte, however long the request then waits for a thread.
        environ[RECEIVED_AT] = self.request.received_at
        if settings.PROXIES:
            _tidy_forwarding(environ)
        return environ


def _tidy_forwarding(environ: dict[str, Any]) -> None:
    """Put proxies' headers in the only forms that waitress reads right."""
    if hops := environ.get("HTTP_X_FORWARDED_FOR"):
        client = _outermost(hops)
        environ["HTTP_X_FORWARDED_FOR"] = _plain_address(client) or environ["REMOTE_ADDR"]
    if schemes := environ.get("HTTP_X_FORWARDED_PROTO"):
        environ["HTTP_X_FORWARDED_PROTO"] = _outermost(schemes)


def _outermost(header: str) -> str:
    """What the first of our proxies wrote. The client may have put anything before it."""
    return header.split(",")[-settings.PROXIES :][0].strip().strip('"')


def _plain_address(hop: str) -> str:
    """Both ::ffff:192.0.2.7 and 192.0.2.7:4711 give 192.0.2.7. What is no address gives nothing."""
    has_port_or_brackets = hop.startswith("[") or hop.count(":") == 1
    try:
        address = ip_address((urlsplit(f"//{hop}").hostname or "") if has_port_or_brackets else hop)
    except ValueError:
        return ""
    return str(getattr(address, "ipv4_mapped", None) or address)


class _Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = _Parser
    task_class = _Task
