"""One document of a run beside gold, with its mentions marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from django.http import Http404
from django.utils.safestring import SafeString, mark_safe

from leaderboard import corpora
from leaderboard.errors import Conflict
from leaderboard.ranking import Standing
from leaderboard.tables.board import Board
from scoring.analysis.errors import DocumentComparison, Mark, MarkedMention, Token, compare_document
from scoring.settings import Setting

# Colour tells entities apart, so mistakes need signs of their own.
SIGNS = {Mark.MISSED: "−", Mark.SPURIOUS: "+", Mark.WRONG_LINK: "≠"}
_GOLDEN_ANGLE = 137.508


@dataclass(frozen=True, slots=True)
class Reading:
    # Those that the run answers, and the documents of the chosen one.
    datasets: list[str]
    dataset: str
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


def read(board: Board, standing: Standing, dataset: str, number: int) -> Reading:
    """The run's first dataset stands in for one that it lacks, and the first document likewise."""
    if not board.sight.gold:
        raise Http404
    result, present = standing.result, board.signature.gold
    # A stale result's gold may be a file that was never meant to be public.
    answers = {
        name: answer
        for name, answer in result.datasets.exclude(answer="").values_list("dataset", "answer")
        if result.signed["gold"][name] == present.get(name)
    }
    if not answers:
        raise Conflict(
            "This run has no answer to the present data: its figures are published ones, or stale."
        )
    dataset = dataset if dataset in answers else next(iter(answers))
    gold = corpora.load(present[dataset]).documents
    answer = corpora.load_answer(
        answers[dataset], input_digest=result.signed["input"][dataset], move_heads=result.heads_moved
    ).documents
    number = number if 1 <= number <= len(gold) else 1
    comparison = compare_document(gold[number - 1], answer[number - 1], Setting.parse(board.setting))
    return Reading(list(answers), dataset, [document.id for document in gold], number, comparison)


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
