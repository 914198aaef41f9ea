"""udapi's documents as gold, input or answer. They are known by their methods, so udapi is not imported."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from scoring.inputs.paths import Location, located
from scoring.problems import refusal


@runtime_checkable
class UdapiDocument(Protocol):
    def to_conllu_string(self) -> str: ...


Source = str | os.PathLike[str] | UdapiDocument | Sequence[UdapiDocument]


@dataclass(frozen=True, slots=True)
class _InMemory(Location):
    data: bytes = b""

    @property
    def is_collection(self) -> bool:
        return False

    def read(self) -> bytes:
        return self.data


def opened(source: Source, role: str) -> AbstractContextManager[Location]:
    """A path's location, or one that holds the file which udapi would save. Raises Refused."""
    if isinstance(source, str | os.PathLike):
        return located(Path(source))
    documents = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(document, UdapiDocument) for document in documents):
        raise TypeError(
            f"Expected a path or udapi Documents as the {role}, found a {type(source).__name__}. "
            "For clusters in memory, use score_clusters."
        )
    name = f"{role}.conllu"
    try:
        text = "".join(map(_conllu, documents))
    except (ValueError, IndexError, AttributeError) as error:
        message = f"udapi cannot write this document: {error}. See that each mention has words, and its head."
        raise refusal("unreadable-file", name, message) from error
    return nullcontext(_InMemory(Path(name), data=text.encode()))


def _conllu(document: Any) -> str:
    with _untouched(document):
        text: str = document.to_conllu_string()
    return text


@contextmanager
def _untouched(document: Any) -> Iterator[None]:
    """udapi's writer stores the entities in MISC, and tidies them. Here it does that to copies."""
    with ExitStack() as stack:

        def lend(owner: object, attribute: str, stand_in: object) -> None:
            stack.callback(setattr, owner, attribute, getattr(owner, attribute))
            setattr(owner, attribute, stand_in)

        lend(document, "meta", dict(document.meta))
        # None while the entities are still only in MISC.
        if (entities := document._eid_to_entity) is not None:
            for tree in document.trees:
                lend(tree, "newdoc", tree.newdoc)
            for node in document.nodes_and_empty:
                misc = node._misc
                lend(node, "_misc", None if misc is None else type(misc)(str(misc)))
                if misc is not None and not entities:
                    # With no entity left, the writer would keep those that were read.
                    del node.misc["Entity"]
            for entity in entities.values():
                lend(entity, "split_ante", copy(entity.split_ante))
                for mention in entity.mentions:
                    lend(mention, "_bridging", None)
        yield
