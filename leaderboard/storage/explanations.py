"""One dataset's errors in every setting, as they are kept. Job processes may use this."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from scoring.analysis.errors.explanation import Explanation


class Packed(NamedTuple):
    """The fields are DatasetErrors'."""

    figures: dict[str, Any]
    with_examples: bytes


def pack(by_setting: Mapping[str, Explanation]) -> Packed:
    whole = json.dumps({setting: found.as_dict() for setting, found in by_setting.items()})
    figures = {setting: without_examples(found).as_dict() for setting, found in by_setting.items()}
    # The settings share most of their examples, so together they shrink to a small part.
    return Packed(figures, zlib.compress(whole.encode()))


def unpack(with_examples: bytes, setting: str) -> Explanation:
    return Explanation.from_dict(json.loads(zlib.decompress(with_examples))[setting])


def without_examples(found: Explanation) -> Explanation:
    return replace(found, errors={kind: replace(loss, examples=()) for kind, loss in found.errors.items()})
