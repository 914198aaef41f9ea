from typing import Any

from django.db import models


class MarkdownField(models.TextField):
    """Text that pages show through the `markdown` filter. In the admin, markdown.js gives it a preview."""

    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        field: Any = super().formfield(*args, **kwargs)
        field.widget.attrs["data-markdown"] = True
        return field

    def deconstruct(self) -> Any:
        """To the database and its migrations it is any text."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.TextField", args, kwargs
