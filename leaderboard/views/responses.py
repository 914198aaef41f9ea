"""What several views do alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import BinaryIO

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import FileResponse, HttpRequest

from leaderboard.errors import Declined


class SignedInRequest(HttpRequest):
    """The request of a view behind `login_required`."""

    user: User


def attachment(content: BinaryIO | bytes, file_name: str, content_type: str = "") -> FileResponse:
    response = FileResponse(
        BytesIO(content) if isinstance(content, bytes) else content,
        as_attachment=True,
        filename="".join(c if c.isprintable() else "_" for c in file_name),
        content_type=content_type or "application/octet-stream",
    )
    response["Cache-Control"] = "private, no-cache"
    return response


@contextmanager
def refusal_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a refusal beside the field it names, and carry on after the block."""
    try:
        yield
    except Declined as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Declined as refusal:
        messages.error(request, refusal.message)
