"""Addresses inside the admin."""

from dataclasses import dataclass
from typing import TypeVar

from django.db import models
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse

R = TypeVar("R", bound=HttpResponseBase)


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    url: str
    # Why it is the next thing to do.
    advice: str = ""
    # Whose button it is, if not this page's.
    on_page: str = ""


def page_of(row: models.Model, slug: str = "change") -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{slug}", args=[row.pk])


def list_of(model: type[models.Model], **filters: int) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist", query=filters)


def sent_on(request: HttpRequest, response: R) -> R:
    """admin.js cannot read where a redirect leads, and following it would use up the messages."""
    if response.status_code == 302 and "X-Keeps-Files" in request.headers:
        response.status_code = 204
    return response
