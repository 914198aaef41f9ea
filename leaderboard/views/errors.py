"""Errors, as a page of the site or as the API's JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from leaderboard.errors import Declined

TITLES = {
    400: "That request cannot be used",
    403: "Not allowed",
    404: "Page not found",
    409: "That cannot be done now",
    413: "Too large",
    429: "Limit reached",
    500: "Something broke on our side",
    503: "Briefly unavailable",
}


def error(
    request: HttpRequest, status: int, code: str, message: str, field: str = "", page: str = ""
) -> HttpResponse:
    if request.path.startswith("/api/"):
        message += f" See {request.build_absolute_uri(page)}" if page else ""
        # A message may quote the request, and UTF-8 cannot carry a lone surrogate.
        body = {"detail": message.encode(errors="backslashreplace").decode(), "code": code}
        return JsonResponse(body | {"field": field} if field else body, status=status)
    # With the database away, even asking who is signed in would fail.
    known = status < 500 and hasattr(request, "user")
    context = {"status": status, "title": TITLES[status], "message": message, "help_page": page}
    return HttpResponse(render_to_string("error.html", context, request if known else None), status=status)


def declined(request: HttpRequest, refusal: Declined) -> HttpResponse:
    response = error(request, refusal.status, refusal.code, refusal.message, refusal.field, refusal.page)
    if refusal.retry_after:
        response["Retry-After"] = refusal.retry_after
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = (
        "The request is malformed or too large, or names a host that is not this site's (COREFBOARD_URL)."
    )
    return error(request, 400, "bad-request", message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error(request, 403, "not-allowed", "Your account may not do this.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "The form was out of date, or cookies are off. Go back, reload the page and send it again."
    return error(request, 403, "csrf", message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error(request, 404, "not-found", "There is nothing at this address, or it is not yours to see.")


def server_error(request: HttpRequest) -> HttpResponse:
    return error(
        request, 500, "server-error", "The error has been logged. Try again, and tell the organizers."
    )
