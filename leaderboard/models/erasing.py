"""Taking a deleted account's address out of texts that stay."""

import re
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac


def pseudonym(address: str) -> str:
    """Stands for a deleted account. Only the site's secret key links it to the address."""
    code = salted_hmac("audit log", address.strip().lower(), algorithm="sha256").hexdigest()
    return f"deleted account {code[:10]}"


def replace(rows: QuerySet[Any], fields: list[str], address: str, alias: str) -> None:
    # Whole addresses only: ann@example.org is a part of joann@example.org.
    whole = re.compile(rf"(?<![\w.+-]){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE)
    for row in rows.filter(Q(*((f"{field}__icontains", address) for field in fields), _connector=Q.OR)):
        rows.filter(pk=row.pk).update(**{field: whole.sub(alias, getattr(row, field)) for field in fields})
