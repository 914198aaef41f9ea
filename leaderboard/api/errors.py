"""Every error as JSON: `detail` for people, `code` for scripts, and `field` where one is at fault."""

from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.settings import api_settings

from leaderboard.errors import Declined

NOT_FOUND = "There is nothing at this address, or it is not yours to see."
NO_TOKEN = "Send an API token as “Authorization: Bearer TOKEN”. You can make one on your account page."


def handle(error: Exception, context: object) -> Response | None:
    """None leaves the error to the middleware, which also answers in JSON."""
    if isinstance(error, Declined):
        response = _response(error.status, error.code, error.message, error.field)
        if error.retry_after:
            response["Retry-After"] = error.retry_after
        return response
    if isinstance(error, Http404):
        return _response(404, "not-found", NOT_FOUND)
    if isinstance(error, exceptions.ValidationError):
        return _invalid(error)
    if not isinstance(error, exceptions.APIException):
        return None
    code, message = str(error.get_codes()).replace("_", "-"), str(error.detail)
    if isinstance(error, exceptions.NotAuthenticated):
        code, message = "no-token", NO_TOKEN
    elif isinstance(error, exceptions.PermissionDenied):
        code = "not-allowed"
    response = _response(error.status_code, code, message)
    if error.status_code == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def _invalid(error: exceptions.ValidationError) -> Response:
    """The first fault, with the path to it."""
    path: list[str] = []
    detail: object = error.detail
    while isinstance(detail, dict | list):
        if isinstance(detail, list):
            detail = detail[0]
            continue
        key, detail = next(iter(detail.items()))
        if key != api_settings.NON_FIELD_ERRORS_KEY:
            path.append(str(key))
    return _response(400, "invalid", ": ".join([*path, str(detail)]), path[0] if path else "")


def _response(status: int, code: str, message: str, field: str = "") -> Response:
    # A message may quote the request, and UTF-8 cannot carry a lone surrogate.
    body = {"detail": message.encode(errors="backslashreplace").decode(), "code": code}
    return Response(body | {"field": field} if field else body, status=status)
