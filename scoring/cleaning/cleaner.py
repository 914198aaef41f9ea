"""The cleaner's steps, in order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from scoring.cleaning.align.leftovers import report_layout, report_missing_words, report_unused_tokens
from scoring.cleaning.align.loops import without_loops
from scoring.cleaning.align.words import align
from scoring.cleaning.bounds import Bound, check_coverage, check_cut, check_uncut
from scoring.cleaning.mentions import MentionBuilder, kept_zeros
from scoring.cleaning.partners import number_mentions
from scoring.cleaning.placement import Placement
from scoring.cleaning.punctuation import place_glued_tags
from scoring.cleaning.repairs import Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Written
from scoring.cleaning.unread import refuse_unread
from scoring.corpus.collector import collector_paused
from scoring.corpus.flat import FlatDocument
from scoring.corpus.model import Corpus
from scoring.limits import DEFAULT_LIMITS, Limits
from scoring.problems import Problem, Refused, Repair, quote, refusal
from scoring.reading import AS_WRITTEN, Reading

# No answer is this many times longer than its input, even with a loop as long as a line may be.
_GROWTH = 50

Reader = Callable[[str, Source, Log, Limits], Written]


class Readable(Protocol):
    """A row of the table of formats."""

    read: Reader


@dataclass(frozen=True, slots=True)
class Cleaned:
    documents: tuple[FlatDocument, ...]  # the input's, in its order
    problems: tuple[Problem, ...]
    repairs: tuple[Repair, ...]
    touched: float  # the share of words, from 0 to 1


def clean(
    text: str,
    name: str,
    format: Readable,
    reference: Corpus,
    *,
    limits: Limits = DEFAULT_LIMITS,
    reading: Reading = AS_WRITTEN,
) -> Cleaned:
    """Repair an answer, seeing only the reference's words and their UPOS. Raises Refused."""
    with collector_paused():
        source, log = Source.of(reference), Log(name, reading)
        _check_size(text, name, source, limits)
        written = format.read(text, source, log, limits)
        check_uncut(written, name, source, limits)
        written, added = without_loops(written, source, log)
        check_cut(written, name, source, limits)
        alignment = align(written, source)
        if not alignment.links:
            raise _unrecognized(text, name, written, source)
        if not written.objects:
            number_mentions(written)
        placed = Placement(written, source, alignment, log)
        place_glued_tags(placed, source, log)
        report_layout(written, source, alignment, log)
        added += report_unused_tokens(written, source, alignment, log)
        report_missing_words(written, source, placed.token_of, log)
        Bound.ZEROS.check(kept_zeros(placed, limits), name, source, limits)
        builder = MentionBuilder(written, source, placed, log, limits)
        documents = tuple(map(builder.document, range(len(source.documents))))
        check_coverage(documents, name, source, limits)
        if not written.objects and not any(token.tags for token in written.every_token()):
            refuse_unread(written, source, alignment, log)
    repairs = log.close()
    touched = (len(log.touched) + added) / (len(source.words) + added)
    return Cleaned(documents, log.findings.problems(), repairs, touched)


def _check_size(text: str, name: str, source: Source, limits: Limits) -> None:
    if not text or text.isspace():
        raise refusal("empty-file", name, "Expected an answer, found an empty file. Write it again.")
    size = source.size
    if len(text) > limits.max_line_length + _GROWTH * size:
        message = f"Expected about {size:,} characters of text, found {len(text):,}."
        remedy = "See that this is the right file, and that the model did not loop."
        raise refusal("too-large", name, f"{message} {remedy}")


def _unrecognized(text: str, name: str, written: Written, source: Source) -> Refused:
    if written.objects and not written.tokens:
        return refusal(
            "not-documents",
            name,
            "Expected a JSON list of objects with `doc_id`, `tokens` and `clusters_token_offsets`, found no "
            f"tokens in {quote(text.lstrip())}. `corefboard convert` writes an example of the format.",
        )
    found = written.excerpt(range(len(written.tokens))) or text.lstrip()
    first = source.excerpt(source.documents[0])
    return refusal(
        "no-document",
        name,
        f"Expected the input's documents, the first of which begins {quote(first)}, but none is "
        f"recognizable in {quote(found)}. See that the file is for this dataset and phase.",
    )
