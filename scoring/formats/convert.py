"""Writing a corpus in any format, blind or annotated, with or without zeros."""

import re
from collections.abc import Iterator

from scoring.corpus.collector import collector_paused
from scoring.corpus.heads import fill_heads
from scoring.corpus.model import Corpus, Document, Mention, is_empty
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.conllu.stanza import write_stanza
from scoring.formats.conllu.writer import Annotated, with_entity_header, write_annotation, write_conllu
from scoring.formats.flat import flatten
from scoring.settings import Rules

# Corpora keep all sorts of deep annotation in MISC, so a blind file keeps only what describes the spelling.
_HARMLESS_MISC = ("SpaceAfter=", "SpacesAfter=", "SpacesBefore=", "Translit=", "LTranslit=", "Lang=")
# Such as GUM's `meta::salientEntities`, and its `transition`, which tells whether the topic entity goes on.
_TELLING_COMMENT = re.compile(
    r"#\s*[\w:.-]*(entit|coref|mention|anaph|anteced|bridg|cluster|center|transition)[\w:.-]*\s*=", re.I
)


def write(corpus: Corpus, format: Format, *, blind: bool = False, zeros: bool = True) -> str:
    """The corpus as a file's text. `blind=True, zeros=False` gives the public input."""
    with collector_paused():
        if format is Format.CONLLU:
            return _conllu(corpus, blind, zeros)
        # A discontinuous mention is reduced to the part with its head, so it needs one.
        corpus = corpus if blind or corpus.rules is not Rules.COREFUD else fill_heads(corpus, corpus)
        if format is Format.STANZA:
            if blind or not zeros:
                corpus = read_corpus(_conllu(corpus, blind, zeros).encode(), corpus.name)
            return write_stanza(corpus)
        zeros = zeros and format.traits.zeros
        return format.write((flatten(d, blind=blind, zeros=zeros) for d in corpus.documents), blind)


def _conllu(corpus: Corpus, blind: bool, zeros: bool) -> str:
    if blind:
        return "".join(f"{line}\n" for document in corpus.documents for line in _blind_lines(document, zeros))
    sentences = [sentence for document in corpus.documents for sentence in document.sentences]
    if zeros or not any(sentence.empty_nodes for sentence in sentences):
        if corpus.rules is not Rules.COREFUD:
            return write_annotation(corpus)
        return "".join("\n".join([*s.comments, *map("\t".join, s.rows()), "\n"]) for s in sentences)
    return write_conllu(map(_without_zeros, corpus.documents), corpus.rules)


def _blind_lines(document: Document, zeros: bool) -> Iterator[str]:
    for index, sentence in enumerate(document.sentences):
        comments = [comment for comment in sentence.comments if not _TELLING_COMMENT.match(comment)]
        yield from with_entity_header(comments, first=index == 0)
        for line in sentence.body.split("\n"):
            if line[0] == "#":
                continue
            start, deps, misc = line.rsplit("\t", 2)
            # Words lose their DEPS: enhanced relations link relative pronouns and controlled subjects.
            if not sentence.empty_nodes or "." not in line.partition("\t")[0]:
                yield f"{start}\t_\t{_harmless(misc)}"
            elif zeros:
                yield f"{start}\t{deps}\t{_harmless(misc)}"
        yield ""


def _harmless(misc: str) -> str:
    if misc == "_":
        return misc
    return (
        "|".join([attribute for attribute in misc.split("|") if attribute.startswith(_HARMLESS_MISC)]) or "_"
    )


def _without_zeros(document: Document) -> Annotated:
    entities = [list(filter(None, map(_overt, entity.mentions))) for entity in document.entities]
    return Annotated(document, {}, entities)


def _overt(mention: Mention) -> Mention | None:
    words = tuple(node for node in mention.nodes if not is_empty(node))
    return (
        mention._replace(nodes=words, head=words[0] if mention.is_zero else mention.head) if words else None
    )
