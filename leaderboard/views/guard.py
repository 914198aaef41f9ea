"""Preconditions and confirmations on a page. `parts/guard.html` shows a `Guard`, inside the form."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from django.core import signing

from leaderboard import preconditions
from leaderboard.errors import Invalid
from leaderboard.preconditions import Changed, Seen, Unconfirmed

SALT = "what a page showed"


class Guard:
    """What a request says its page showed and confirmed, and what the next page has to say about that."""

    def __init__(self, data: Mapping[str, Any] | None = None) -> None:
        self.data = data or {}
        self.seen = _opened(self.data.get("seen"))
        self.stamp = ""
        self.changes: list[str] = []
        self.effects: list[str] = []
        # Others' changes to fields that this person left alone.
        self.kept: list[str] = []

    def shows(self, shown: Mapping[str, object]) -> "Guard":
        """Put this in the next page. Its reader can decode it."""
        self.stamp = signing.Signer(salt=SALT).sign_object(preconditions.snapshot(shown), compress=True)
        return self

    def confirm(self, effects: Iterable[str]) -> None:
        """Raise Unconfirmed, unless the person has agreed to exactly these effects. A script is not asked."""
        effects = list(effects)
        if effects and self.seen is not None and self.data.get("confirmed") != _digest(effects):
            raise Unconfirmed(effects)

    @property
    def meanwhile(self) -> str:
        return " ".join(["Changed since you opened the page, and kept:", *self.kept]) if self.kept else ""

    @property
    def consent(self) -> str:
        return _digest(self.effects)

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Keep what has changed, or what needs confirming, for the page, and carry on after the block."""
        try:
            yield
        except Changed as refusal:
            self.changes = refusal.changes
        except Unconfirmed as question:
            self.effects = question.effects


def _opened(stamp: str | None) -> Seen | None:
    try:
        return signing.Signer(salt=SALT).unsign_object(stamp) if stamp else None
    except signing.BadSignature:
        raise Invalid("This page is too old or damaged, so nothing was done. Reload it.") from None


def _digest(effects: list[str]) -> str:
    return sha256("\n".join(effects).encode()).hexdigest()
