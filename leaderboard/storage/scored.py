"""What is kept of one scored file. No model is imported, so job processes may use this."""

import hashlib
from dataclasses import dataclass

from scoring.corpus.model import Corpus


@dataclass(frozen=True, slots=True)
class Scored:
    """One dataset of an answer, counted. The fields are DatasetResult's."""

    counts: bytes
    answer: str
    fingerprint: str
    annotation: str
    restored: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredAnswer:
    """All that is needed to read one scored file again. `text`, `gold` and `input` are digests."""

    text: str
    gold: str
    input: str
    restored: bool
    move_heads: bool
    scorer: str

    @property
    def is_as_sent(self) -> bool:
        """The first scorer stored a CoNLL-U answer byte for byte, in any encoding and order."""
        return self.scorer == "1" and not self.restored


def annotation_digest(answer: Corpus) -> str:
    """Equal for the same spans in the same entities, whatever the ids, heads and other columns."""
    documents = [
        sorted(sorted({mention.nodes for mention in entity.mentions}) for entity in document.entities)
        for document in answer.documents
    ]
    return hashlib.sha256(repr(documents).encode()).hexdigest()
