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
        raise refusal_of(instance, error) from error
    except IntegrityError as error:
        raise Conflict(f"That {instance._meta.verbose_name} was just created by another request.") from error
    return instance


def refusal_of(instance: models.Model, error: ValidationError) -> Invalid:
    """The first fault that validating the instance found, in the site's words."""
    field, (first, *_) = next(iter(error.error_dict.items()))
    kind, message = instance._meta.verbose_name, first.messages[0]
    if "slug" in (first.params or {}).get("unique_check", ()):
        slug = instance.serializable_value("slug")
        return Invalid(f"Another {kind} has the slug “{slug}”. Choose a different one.", field="slug")
    if field == NON_FIELD_ERRORS:
        return Invalid(message)
    refusal = Invalid(f"{kind} {field}: ".capitalize() + message, field=field)
    refusal.beside_field = message
    return refusal


def unused_slug(text: str, taken: Container[str], *, fallback: str) -> str:
    """`fallback` stands in for a text with no Latin letter or digit."""
    slug = base = slugify(text)[:40] or fallback
    number = 1
    while slug in taken:
        number += 1
        slug = f"{base}-{number}"
    return slug
