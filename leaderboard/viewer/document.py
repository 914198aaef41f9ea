"""One document of a run beside gold, with its mentions marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from django.http import Http404
from django.utils.safestring import SafeString, mark_safe

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Result
from leaderboard.results import recording
from leaderboard.results.ranking import Standing
from leaderboard.storage import corpora
from leaderboard.tables.board import Board
from scoring.analysis.marking import DocumentComparison, Mark, MarkedMention, Token, compare_document
from scoring.corpus.heads import gold_for
from scoring.settings import Setting

# Colour tells entities apart, so mistakes need signs of their own.
SIGNS = {Mark.MISSED: "−", Mark.SPURIOUS: "+", Mark.WRONG_LINK: "≠"}
ABSENCES = {
    "missing": "This run has no answer to {}: the upload held no file for it. It counts 0.",
    "refused": "This run has no answer to {}: its file was refused. It counts 0.",
    "stale": "This run was not scored on the present {}. It awaits rescoring.",
}
_GOLDEN_ANGLE = 137.508


@dataclass(frozen=True, slots=True)
class Reading:
    # Those of the chosen dataset.
    documents: list[str]
    number: int
    comparison: DocumentComparison

    @property
    def sentences(self) -> list[tuple[int, Sequence[Token], Sequence[Token]]]:
        """Numbered from 1, with gold's tokens and the answer's."""
        pairs = zip(self.comparison.gold.sentences, self.comparison.answer.sentences, strict=True)
        return [(number, *pair) for number, pair in enumerate(pairs, 1)]

    @property
    def tally(self) -> list[tuple[Mark, str, int]]:
        gold, answer = self.comparison.gold, self.comparison.answer
        marks = (Mark.CORRECT, Mark.MISSED, Mark.SPURIOUS, Mark.WRONG_LINK)
        return [(m, SIGNS.get(m, ""), (gold if m is Mark.MISSED else answer).count(m)) for m in marks]


def absences(board: Board, result: Result) -> dict[str, str]:
    """Each present dataset, with "" if the result's answer to it can be shown, else a key of ABSENCES."""
    signed = result.signed.get("gold", {})
    # A stale result's gold may be a file that was never meant to be public.
    return {
        name: result.unscored.get(name, "") if signed.get(name) == gold else "stale"
        for name, gold in sorted(board.signature.gold.items())
    }


def can_show(board: Board, standing: Standing) -> bool:
    return "" in absences(board, standing.result).values()


def pick_dataset(board: Board, standing: Standing, asked: str) -> str:
    """The dataset asked for, or else the first that the run answers. Raises Conflict and Invalid."""
    if not can_show(board, standing):
        raise Conflict(
            "This run has no answer to the present data: its figures are published ones, or stale."
        )
    datasets = absences(board, standing.result)
    if asked and asked not in datasets:
        known = ", ".join(datasets)
        raise Invalid(f"There is no dataset {asked[:50]!r}. Choose from: {known}.", field="dataset")
    return asked or next(name for name, absence in datasets.items() if not absence)


def read(board: Board, standing: Standing, dataset: str, number: int) -> Reading:
    """A document of a dataset that the run answers. The first stands in for one that does not exist."""
    result = standing.result
    if not board.sight.gold or absences(board, result).get(dataset) != "":
        raise Http404
    stored = recording.stored_answers(result)[dataset]
    corpus = corpora.load_answer(stored)
    gold, answer = gold_for(corpora.load(stored.gold), corpus).documents, corpus.documents
    number = number if 1 <= number <= len(gold) else 1
    comparison = compare_document(gold[number - 1], answer[number - 1], Setting.parse(board.setting))
    return Reading([document.id for document in gold], number, comparison)


def marked_up(sentence: Sequence[Token]) -> SafeString:
    """Mentions may cross, so they are drawn as brackets around words, not as nested elements."""
    return mark_safe("".join(_pieces(sentence)))


def _pieces(sentence: Sequence[Token]) -> Iterator[str]:
    for token in sentence:
        yield from (_span(mention, "edge", "[") for mention in token.opens)
        word = (
            f'<bdi class="zero" title="A zero">{escape(token.text)}</bdi>'
            if token.is_empty
            else escape(token.text)
        )
        yield _span(token.inside[-1], "words", word) if token.inside else word
        for mention in token.closes:
            sign = f'<span class="sign">{SIGNS[mention.mark]}</span>' if mention.mark in SIGNS else ""
            yield _span(mention, "edge", f"]<sub>{mention.entity}</sub>{sign}")
        going_on = [mention for mention in token.inside if mention not in token.closes]
        yield _span(going_on[-1], "words", " ") if going_on else " "


def _span(mention: MarkedMention, part: str, content: str) -> str:
    return (
        f'<span class="mention {part} {mention.mark}" data-entity="{mention.entity}" '
        f'style="--hue:{mention.entity * _GOLDEN_ANGLE % 360:.0f}" '
        f'title="Entity {mention.entity}: {mention.mark.label.lower()}">{content}</span>'
    )
