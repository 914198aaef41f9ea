"""The cleaner's reader of CoNLL-2012, which loads the cleaner only when it is called."""

from typing import TYPE_CHECKING

from scoring.limits import Limits

if TYPE_CHECKING:
    from scoring.cleaning.repairs import Log
    from scoring.cleaning.source import Source
    from scoring.cleaning.tokens import Written


def read_rows(text: str, source: "Source", log: "Log", limits: Limits) -> "Written":
    from scoring.formats.columns.tokens import read_tokens

    return read_tokens(text, log)
