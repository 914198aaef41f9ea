"""Health checks. Both answer in JSON, whatever happens to the database."""

import logging
from dataclasses import asdict

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from leaderboard.models import Task
from leaderboard.participants import tokens
from submissions.queue.status import queue_status

logger = logging.getLogger(__name__)


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        # A real table: SQLite answers `SELECT 1` without looking at its file.
        Task.objects.exists()
    except (DatabaseError, InterfaceError) as error:
        return _unavailable(error)
    return JsonResponse({"status": "ok"})


@never_cache
@require_safe
def queue(request: HttpRequest) -> JsonResponse:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    try:
        user = tokens.owner(secret.strip()) if scheme.lower() == "bearer" else request.user
        if user is None or not user.is_superuser:
            message = "This is for superusers: sign in as one, or send the API token of one."
            return JsonResponse({"detail": message, "code": "not-allowed"}, status=403)
        return JsonResponse(asdict(queue_status()))
    except (DatabaseError, InterfaceError) as error:
        return _unavailable(error)


def _unavailable(error: Exception) -> JsonResponse:
    logger.error("database unavailable: %s", error)
    return JsonResponse({"status": "database unavailable"}, status=503)
