"""Saving a model only if it is valid, and making a slug that is."""

from collections.abc import Container
from typing import TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import IntegrityError, models, transaction
from django.utils.text import slugify

from leaderboard.errors import Conflict, Invalid

M = TypeVar("M", bound=models.Model)


def save_valid(instance: M) -> M:
    """Save, or raise a refusal that names the field."""
    try:
        # Fields first: the later checks send their values to the database.
        instance.clean_fields()
        instance.full_clean()
        with transaction.atomic():
            instance.save()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        if field == NON_FIELD_ERRORS:
            raise Invalid(messages[0]) from error
        subject = f"{instance._meta.verbose_name} {field}".capitalize()
        raise Invalid(f"{subject}: {messages[0]}", field=field) from error
    except IntegrityError as error:
        raise Conflict(f"That {instance._meta.verbose_name} was just created by another request.") from error
    return instance


def unused_slug(text: str, taken: Container[str], *, fallback: str) -> str:
    """`fallback` stands in for a text with no Latin letter or digit."""
    slug = base = slugify(text)[:40] or fallback
    number = 1
    while slug in taken:
        number += 1
        slug = f"{base}-{number}"
    return slug
