"""Reading and writing the three answer formats."""

from enum import StrEnum

from scoring.inputs.file_names import plain_name


class Format(StrEnum):
    CONLLU = "conllu"
    TEXT = "text"
    JSON = "json"

    @classmethod
    def of_name(cls, name: str) -> "Format | None":
        """The format that a file's extension names, also below `.gz`, `.xz` or `.bz2`."""
        return next((format for format in cls if plain_name(name).lower().endswith(format.extension)), None)

    @property
    def extension(self) -> str:
        return {"conllu": ".conllu", "text": ".txt", "json": ".json"}[self.value]

    @property
    def label(self) -> str:
        return {"conllu": "CoNLL-U", "text": "plaintext", "json": "JSON"}[self.value]
