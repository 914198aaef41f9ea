"""Reading and writing the three answer formats."""

from enum import StrEnum


class Format(StrEnum):
    CONLLU = "conllu"
    TEXT = "text"
    JSON = "json"

    @property
    def extension(self) -> str:
        return {"conllu": ".conllu", "text": ".txt", "json": ".json"}[self.value]

    @property
    def label(self) -> str:
        return {"conllu": "CoNLL-U", "text": "plaintext", "json": "JSON"}[self.value]
