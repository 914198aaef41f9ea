"""Health checks. Both answer in JSON, whatever happens to the database."""

import logging
import shutil
import tempfile
from dataclasses import asdict

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from leaderboard.participants import tokens
from submissions.queue import status

logger = logging.getLogger(__name__)


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        workers = status.workers()
    except (DatabaseError, InterfaceError) as error:
        return _unavailable(error)
    stalled = bool(workers) and not any(worker.alive for worker in workers)
    holding = {"no worker makes progress": stalled, "disk nearly full": _is_disk_nearly_full()}
    warnings = {"warnings": found} if (found := [text for text, holds in holding.items() if holds]) else {}
    # Celery's workers are other machines' trouble: a balancer must go on sending uploads to this one.
    if stalled and not settings.REDIS_URL and any(w.name == status.embedded_name() for w in workers):
        return JsonResponse({"status": "worker unavailable", **warnings}, status=503)
    return JsonResponse({"status": "ok", **warnings})


def _is_disk_nearly_full() -> bool:
    """An upload needs twice its size while it arrives."""
    disks = shutil.disk_usage(settings.DATA_FOLDER), shutil.disk_usage(tempfile.gettempdir())
    return any(disk.free < max(2 * settings.MAX_UPLOAD_BYTES, disk.total / 20) for disk in disks)


@never_cache
@require_safe
def queue(request: HttpRequest) -> JsonResponse:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    try:
        user = tokens.owner(secret.strip()) if scheme.lower() == "bearer" else request.user
        if user is None or not user.is_superuser:
            message = "This is for superusers: sign in as one, or send the API token of one."
            return JsonResponse({"detail": message, "code": "not-allowed"}, status=403)
        return JsonResponse(asdict(status.queue_status()))
    except (DatabaseError, InterfaceError) as error:
        return _unavailable(error)


def _unavailable(error: Exception) -> JsonResponse:
    logger.error("database unavailable: %s", error)
    return JsonResponse({"status": "database unavailable"}, status=503)
