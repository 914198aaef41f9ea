"""Every error as JSON: `detail` for people, `code` for scripts, and `field` where one is at fault."""

from typing import Any

from django.http import Http404, HttpResponse
from rest_framework import exceptions
from rest_framework.settings import api_settings

from leaderboard.errors import Declined, Invalid
from leaderboard.views import errors

NO_TOKEN = "Send an API token as “Authorization: Bearer TOKEN”. You can make one on your account page."


def handle(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """None leaves the error to the middleware, which also answers in JSON."""
    request = context["request"]
    if isinstance(error, exceptions.ValidationError):
        error = _first_fault(error)
    if isinstance(error, Declined):
        return errors.declined(request, error)
    if isinstance(error, Http404):
        return errors.not_found(request, error)
    if not isinstance(error, exceptions.APIException):
        return None
    code, message = str(error.get_codes()).replace("_", "-"), str(error.detail)
    if isinstance(error, exceptions.NotAuthenticated):
        code, message = "no-token", NO_TOKEN
    elif isinstance(error, exceptions.PermissionDenied):
        code = "not-allowed"
    response = errors.error(request, error.status_code, code, message)
    if error.status_code == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def _first_fault(error: exceptions.ValidationError) -> Invalid:
    """Its message begins with the path to it."""
    path: list[str] = []
    detail: object = error.detail
    while isinstance(detail, dict | list):
        if isinstance(detail, list):
            detail = detail[0]
            continue
        key, detail = next(iter(detail.items()))
        if key != api_settings.NON_FIELD_ERRORS_KEY:
            path.append(str(key))
    return Invalid(": ".join([*path, str(detail)]), field=path[0] if path else "")
