"""Requests to a site's API, retried where that can help."""

import math
import ssl
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from itertools import count
from typing import Any, BinaryIO, Self, TypeVar, cast

import httpx

from scoring.cli.client import credentials
from scoring.cli.client.terminal import Failure, Progress, WrongCall, note

Json = dict[str, Any]
T = TypeVar("T")

# Seconds between tries: brief where someone only wants a look, persistent where an upload is at stake.
BRIEF: Sequence[float] = (1,)
PERSISTENT: Sequence[float] = (1, 2, 4, 8, 15, 30, 30)
CONNECT_SECONDS = 15
SILENCE_SECONDS = 120


class Refusal(Failure):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Outage(Failure):
    """The network or the site is down for now. The request may or may not have arrived."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Site:
    def __init__(self, login: credentials.Login, delays: Sequence[float] = BRIEF) -> None:
        self.address = login.site
        self.signed_in = bool(login.token)
        self._delays = delays
        self._give_up_at = math.inf
        self._clock_offset = timedelta()
        try:
            # No redirect is followed, so the token reaches this address and no other.
            self._http = httpx.Client(
                base_url=f"{login.site}/api/v1/",
                headers={"Authorization": f"Bearer {login.token}"} if login.token else {},
                follow_redirects=False,
                trust_env=not login.is_loopback,
            )
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise Failure(
                "The proxy named in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used."
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._http.close()

    def now(self) -> datetime:
        """The time by the site's clock, which is the one that decides deadlines."""
        return datetime.now(UTC) + self._clock_offset

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """Inside the block nothing is retried, and requests fail once the time is up."""
        delays, self._delays, self._give_up_at = self._delays, (), time.monotonic() + seconds
        try:
            yield
        finally:
            self._delays, self._give_up_at = delays, math.inf

    def get(self, path: str, **query: str | int) -> Json:
        return self._retried(lambda: self._json(self._request("GET", path, params=query)))

    def post(self, path: str, body: Json) -> Json:
        """Only for a request that does no harm when it is sent twice."""
        return self._retried(lambda: self._json(self._request("POST", path, json=body)))

    def all(self, path: str, **query: str) -> list[Json]:
        """Every page of a list."""
        rows: list[Json] = []
        for number in count(1):
            page = self.get(path, **query, page=number, page_size=200)
            if not isinstance(page.get("results"), list):
                raise self._foreign()
            rows += page["results"]
            if not page.get("next"):
                break
        return rows

    def upload(
        self, path: str, name: str, file: BinaryIO, fields: Mapping[str, str], key: str, progress: Progress
    ) -> Json:
        """Every try carries the same key, so the site takes the upload at most once."""

        def attempt() -> Json:
            headers = {"Idempotency-Key": key}
            form = self._request("POST", path, data=fields, files={"file": (name, file)}, headers=headers)
            body = self._counted(form, progress)
            return self._json(self._request("POST", path, content=body, headers=form.headers))

        return self._retried(attempt)

    def download(self, path: str, file: BinaryIO, size: int, progress: Progress) -> None:
        def attempt() -> None:
            file.seek(0)
            file.truncate()
            with self._response(self._request("GET", path)) as response:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    progress(file.tell(), size)

        self._retried(attempt)

    def _counted(self, form: httpx.Request, progress: Progress) -> Iterator[bytes]:
        sent = 0
        for chunk in cast(httpx.SyncByteStream, form.stream):
            self._time_left()
            yield chunk
            sent += len(chunk)
            progress(sent, int(form.headers["Content-Length"]))

    def _time_left(self) -> float:
        if (left := self._give_up_at - time.monotonic()) <= 0:
            raise Outage("It takes too long.")
        return left

    def _request(self, method: str, path: str, **options: Any) -> httpx.Request:
        left = self._time_left()
        timeout = httpx.Timeout(min(SILENCE_SECONDS, left), connect=min(CONNECT_SECONDS, left))
        return self._http.build_request(method, path, timeout=timeout, **options)

    def _retried(self, attempt: Callable[[], T]) -> T:
        for delay in self._delays:
            try:
                return attempt()
            except Outage as outage:
                wait = max(delay, outage.retry_after)
                if self._delays is not BRIEF:
                    note(f"{outage} Trying again in {wait:g} s.")
                time.sleep(wait)
        return attempt()

    @contextmanager
    def _response(self, request: httpx.Request) -> Iterator[httpx.Response]:
        try:
            response = self._http.send(request, stream=True)
            try:
                self._read_clock(response)
                if not response.is_success:
                    response.read()
                    raise self._failure(response)
                yield response
            finally:
                response.close()
        except httpx.RequestError as error:
            kind = Failure if _is_tls_refusal(error) else Outage
            cause = str(error).rstrip(".") or type(error).__name__
            raise kind(f"No answer from {self.address}: {cause}.") from error

    def _json(self, request: httpx.Request) -> Json:
        with self._response(request) as response:
            response.read()
        if body := _body(response):
            return body
        raise self._foreign()

    def _read_clock(self, response: httpx.Response) -> None:
        try:
            then = parsedate_to_datetime(response.headers.get("Date", ""))
        except ValueError:
            return
        self._clock_offset = then.replace(tzinfo=then.tzinfo or UTC) - datetime.now(UTC)

    def _failure(self, response: httpx.Response) -> Failure:
        status, body = response.status_code, _body(response)
        if response.has_redirect_location:
            target = response.headers["Location"].partition("/api/")[0] or response.headers["Location"]
            return Failure(f"{self.address} redirects to {target}. If that is the site, log in to it.")
        message = str(body.get("detail") or f"{self.address} answered {status} {response.reason_phrase}.")
        header = response.headers.get("Retry-After", "")
        wait = int(header) if header.isdecimal() else 0
        if status in (502, 503, 504) or (status == 429 and body.get("code", "rate-limit") == "rate-limit"):
            return Outage(message, wait) if wait <= 60 else Refusal(message, status)
        if status == 401:
            message = f"{self.address} does not accept the token. Make a new one at {self.address}/account/."
        return self._foreign() if status == 404 and "code" not in body else Refusal(message, status)

    def _foreign(self) -> Failure:
        return Failure(f"{self.address} does not answer as a corefboard site does. Check the address.")


def connect(*, signed_in: bool, delays: Sequence[float] = BRIEF) -> Site:
    login = credentials.current()
    if signed_in and not login.token:
        raise WrongCall(f"You are not logged in. Run `corefboard login {login.site}`.")
    if login.token:
        warn_if_exposed(login)
    return Site(login, delays)


def warn_if_exposed(login: credentials.Login) -> None:
    if login.is_exposed:
        note(f"Warning: {login.site} is plain http, so your token crosses the network unencrypted.")


def _body(response: httpx.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _is_tls_refusal(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
