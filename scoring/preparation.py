"""From an annotated corpus to what a phase needs: its gold, its blind input and the starting points."""

import re
from dataclasses import dataclass, replace
from random import Random

from scoring.baseline import starting_points
from scoring.checking.answers import check_answer
from scoring.corpus.collector import collector_paused
from scoring.corpus.heads import has_trees
from scoring.corpus.model import Corpus, Document, Sentence
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from scoring.formats.flat import flatten
from scoring.formats.gold import read_gold
from scoring.problems import Problem, Refused, Severity, refusal
from scoring.settings import Rules

_EMPTY_FORM = re.compile(r"^([0-9]+\.[0-9]+\t)[^\t]*", re.M)
_COREFERENCE = re.compile(r"[\t|](?:Entity|Bridge|SplitAnte|CorefSpan)=[^\t\n]*$", re.M)


@dataclass(frozen=True, slots=True)
class Prepared:
    """The texts of one dataset's files. Only `gold` is secret."""

    gold: str
    input: str  # also the first starting point: zeros and coreference from scratch
    text: str
    json: str
    baseline_zeros: str  # the second: coreference from scratch
    baseline: str  # the third: refine the baseline
    problems: tuple[Problem, ...] = ()  # warnings
    columns: str = ""  # the input in CoNLL-2012, for gold under those rules


def prepare(
    gold: bytes, name: str, *, max_words: int | None = None, seed: int = 0, reparsed: bytes | None = None
) -> Prepared:
    """Raises Refused. `reparsed` is the input with predicted trees, of all of gold or of the capped set."""
    source = read_gold(gold, name)
    if source.rules is not Rules.COREFUD:
        # Sentences are told apart by their lines, which only CoNLL-U gives them.
        source = replace(read_corpus(write(source, Format.CONLLU).encode(), name), problems=source.problems)
    kept, blind = blinded(source, max_words=max_words, seed=seed, reparsed=reparsed)
    public = read_corpus(blind.encode(), name)
    texts, problems = public_texts(public), source.problems + missing_trees(public)
    if public.rules is not Rules.COREFUD:
        texts["columns"] = write(public, Format.CONLL2012, blind=True)
    return Prepared(gold=without_empty_forms(kept), input=blind, **texts, problems=problems)


def blinded(
    source: Corpus, *, max_words: int | None = None, seed: int = 0, reparsed: bytes | None = None
) -> tuple[Corpus, str]:
    """The gold that a cap keeps, and its blind input as CoNLL-U. Raises Refused."""
    kept = source if max_words is None else _capped(source, max_words, seed)
    if not any(document.entities for document in kept.documents):
        message = "Expected gold with Entity annotation, found no mention. Is this the blind input?"
        raise refusal("gold-without-mentions", source.name, message)
    parsed = kept if reparsed is None else _with_trees_of(reparsed, source, kept)
    return kept, write(parsed, Format.CONLLU, blind=True, zeros=False)


def public_texts(public: Corpus) -> dict[str, str]:
    """The other public files, by their names in `Prepared`. Made from the input alone, they hold no gold.

    The starting points are empty for an input whose format has no trees.
    """
    with collector_paused():
        can_start = public.rules is Rules.COREFUD or has_trees(public)
        baseline_zeros, baseline = starting_points(public) if can_start else ("", "")
        flat = [flatten(document, blind=True, zeros=False) for document in public.documents]
        text, json = (format.write(flat, True) for format in (Format.TEXT, Format.JSON))
    return {"text": text, "json": json, "baseline_zeros": baseline_zeros, "baseline": baseline}


def cap(corpus: Corpus, max_words: int, seed: int) -> str:
    """Randomly chosen whole documents, in their order, of at most `max_words` words. Raises Refused."""
    return write(_capped(corpus, max_words, seed), Format.CONLLU)


def without_empty_forms(corpus: Corpus) -> str:
    """The corpus with `_` as the form of every empty node, since systems are not asked to predict it."""
    return _EMPTY_FORM.sub(r"\1_", write(corpus, Format.CONLLU))


def holds_annotation(corpus: Corpus) -> bool:
    """Whether it has coreference or empty nodes, and so cannot serve as the blind input."""
    return _first_annotated_line(corpus) is not None


def missing_trees(corpus: Corpus) -> tuple[Problem, ...]:
    """A warning if no word of the corpus has a parent."""
    if has_trees(corpus):
        return ()
    message = (
        "Expected dependency trees, found the HEAD column blank. The baseline and the heads of plaintext "
        "and JSON answers depend on them: parse the text first."
    )
    if corpus.rules is not Rules.COREFUD:
        message = (
            "This format has no dependency trees, so there is no baseline. For one, give a parsed input."
        )
    return (Problem(Severity.WARNING, "no-trees", corpus.name, None, message),)


def _sentences(corpus: Corpus) -> list[Sentence]:
    return [sentence for document in corpus.documents for sentence in document.sentences]


def _first_annotated_line(corpus: Corpus) -> int | None:
    for sentence in _sentences(corpus):
        body = sentence.body
        # Looking for the plain words first is many times faster.
        suspect = (
            sentence.empty_nodes
            or "Entity=" in body
            or any(key in body for key in ("Bridge=", "SplitAnte=", "CorefSpan="))
        )
        if suspect and (found := _COREFERENCE.search(body) or _EMPTY_FORM.search(body)):
            return sentence.line + body.count("\n", 0, found.start())
    return None


def _capped(corpus: Corpus, max_words: int, seed: int) -> Corpus:
    sizes = [document.word_count for document in corpus.documents]
    # Python promises the same `random()` in every version, but not the same `shuffle`.
    random = Random(seed)
    chosen, room = [], max_words
    for index in sorted(range(len(sizes)), key=lambda _: random.random()):
        if sizes[index] <= room:
            chosen.append(index)
            room -= sizes[index]
    if not chosen:
        message = (
            f"No whole document fits in {max_words:,} words: the shortest has {min(sizes):,}. Allow more."
        )
        raise refusal("cap-too-small", corpus.name, message)
    first, *rest = (corpus.documents[index] for index in sorted(chosen))
    return replace(corpus, documents=(_with_header(first, corpus.entity_fields), *rest))


def _with_header(document: Document, fields: tuple[str, ...]) -> Document:
    """A file may name its Entity fields only once, in a document that was left out."""
    first, *rest = document.sentences
    if any(comment.startswith("# global.Entity") for comment in first.comments):
        return document
    below = max((n for n, comment in enumerate(first.comments, 1) if "newdoc" in comment[:8]), default=0)
    comments = (*first.comments[:below], f"# global.Entity = {'-'.join(fields)}", *first.comments[below:])
    return replace(document, sentences=(replace(first, comments=comments), *rest))


def _with_trees_of(reparsed: bytes, source: Corpus, kept: Corpus) -> Corpus:
    """The kept documents, with gold's ids and comments, which parsers lose, and the reparsed columns."""
    name = f"{source.name} (reparsed input)"
    alone = read_corpus(reparsed, name)
    if (line := _first_annotated_line(alone)) is not None:
        message = (
            "Expected an input without coreference and empty nodes, found some here. Participants would "
            "see it: remove every empty node and every Entity, Bridge and SplitAnte."
        )
        raise refusal("input-holds-annotation", name, message, line)
    reference = min(kept, source, key=lambda corpus: abs(corpus.word_count - alone.word_count))
    checked = check_answer(reparsed, name, reference, formats=(Format.CONLLU,))
    if checked.corpus is None:
        raise Refused(problem for problem in checked.problems if problem.severity is Severity.ERROR)
    bodies = {
        old.line: new.body for old, new in zip(_sentences(reference), _sentences(checked.corpus), strict=True)
    }
    documents = (
        Document(d.id, tuple(replace(s, body=bodies[s.line], empty_nodes=()) for s in d.sentences), ())
        for d in kept.documents
    )
    return replace(kept, documents=tuple(documents))
