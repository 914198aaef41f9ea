"""One dataset, checked and prepared: its public texts are stored, and all that later requests need noted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from django.conf import settings

from leaderboard.organizing.download_kinds import SPAN_KINDS
from leaderboard.organizing.gold.sources import Source
from leaderboard.storage import files
from leaderboard.storage.measures import measures
from leaderboard.storage.scored import annotation_digest
from scoring.checking.answers import CheckedAnswer, check_answer
from scoring.corpus.collector import collector_paused
from scoring.corpus.heads import lacks_heads
from scoring.corpus.model import Corpus
from scoring.formats import Format, plain_name
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from scoring.formats.decoding import decode
from scoring.formats.gold import read_gold
from scoring.formats.losses import losses
from scoring.formats.recognition import format_of
from scoring.metrics.evaluate import count
from scoring.preparation import blinded, holds_annotation, missing_trees, public_texts, without_empty_forms
from scoring.problems import Problem, Refused, refusal
from scoring.settings import Rules

HEADLESS_GOLD = (
    "Gold has mentions of several words that name no head. For plaintext and JSON answers, and uploads that "
    "have their heads derived, these heads come from the input's trees. For any other CoNLL-U answer the "
    "first word counts as gold's head, which can cost many points under head and partial match. Write heads "
    "into gold, or tell participants to have heads derived."
)


@dataclass(frozen=True, slots=True)
class Cap:
    """Keep randomly chosen whole documents, up to `max_words` words a dataset."""

    max_words: int | None = None
    seed: int = 0


NO_CAP = Cap()


@dataclass(frozen=True, slots=True)
class Order:
    source: Source
    cap: Cap = NO_CAP
    drop_forms: bool = False
    # The digests of the gold and the input that it replaces.
    old: tuple[str, str] | None = None
    has_runs: bool = False
    # Whether the text may change, although a reparsed input or scored answers then stop fitting.
    new_words: bool = False


@dataclass(frozen=True, slots=True)
class Made:
    name: str
    # Values of a Dataset's fields. Empty if there are errors.
    fields: dict[str, Any] = field(default_factory=dict)
    words_before_cap: int = 0
    warnings: tuple[Problem, ...] = ()
    errors: tuple[Problem, ...] = ()


def prepare_dataset(order: Order) -> Made:
    """Check gold as an answer is checked, and derive the public files."""
    try:
        with collector_paused():
            return _prepare(order)
    except Refused as refused:
        return Made(order.source.name, errors=tuple(refused.problems))


def inspect_dataset(gold: str, public_input: str) -> dict[str, Any]:
    """The values of `statistics`, `measurable` and `prepared` for texts that are stored already."""
    data = files.read_text(gold)
    try:
        with collector_paused():
            corpus, public = _read(data, "Gold"), _read(files.read_text(public_input), "The input")
            return _described(corpus, public, _checked(data, "Gold", public))
    except Refused as refused:
        return {"prepared": {"fault": f"It cannot be read. {refused}"}}


def _prepare(order: Order) -> Made:
    source = order.source
    sent = files.read_text(source.gold)
    data, as_sent = _as_conllu(sent, source.path)
    whole = _read(data, source.path)
    checked = _checked(data, source.path, whole)
    if checked.corpus is None:
        raise Refused(checked.problems)
    # The lines of a converted file are not the organizer's.
    own = [*checked.problems, *whole.problems] if data is sent else as_sent
    kept, blind = _blinded(whole, order)
    if order.old and order.old[1] != sha256(blind).hexdigest():
        blind = _succeeding(order, kept, blind, *order.old)
    public = _read(blind, source.path)
    warnings = _for_organizers([*own, *missing_trees(public)])
    if order.drop_forms or order.cap.max_words:
        data = without_empty_forms(kept).encode()
        kept = _read(data, source.path)
    # An input made from the whole of gold has gold's words, and these have just been checked.
    if kept is not whole or source.reparsed or order.old:
        checked = _checked(data, "Gold", public)
    plain = decode(data, source.path).encode()
    file_name = plain_name(re.split(r"[/\\]", source.path)[-1])
    fields = {
        "file_name": file_name if Format.CONLLU.fits(file_name) else f"{file_name.rpartition('.')[0]}.conllu",
        "gold": source.gold if kept is whole and plain == sent else files.put_text(plain),
        "input": files.put_text(blind),
    }
    return Made(source.name, fields | _described(kept, public, checked), whole.word_count, warnings)


def _as_conllu(data: bytes, name: str) -> tuple[bytes, tuple[Problem, ...]]:
    """Gold in the one form that is stored, which names its rules, and the warnings of a conversion."""
    if format_of(decode(data, name), name) is Format.CONLLU:
        return data, ()
    gold = read_gold(data, name, limits=settings.FILE_LIMITS)
    return write(gold, Format.CONLLU).encode(), gold.problems


def _read(data: bytes, name: str) -> Corpus:
    return read_corpus(data, name, limits=settings.FILE_LIMITS)


def _checked(data: bytes, name: str, reference: Corpus) -> CheckedAnswer:
    return check_answer(data, name, reference, formats=(Format.CONLLU,), limits=settings.FILE_LIMITS)


def _blinded(whole: Corpus, order: Order) -> tuple[Corpus, bytes]:
    source, cap = order.source, order.cap
    reparsed = files.read_text(source.reparsed) if source.reparsed else None
    try:
        kept, blind = blinded(whole, max_words=cap.max_words, seed=cap.seed, reparsed=reparsed)
    except Refused as refused:
        # `blinded` knows only gold's name.
        named = f"{source.reparsed_path} (the input)"
        problems = (p if p.file == source.path else replace(p, file=named) for p in refused.problems)
        raise Refused(problems) from None
    return kept, blind.encode()


def _succeeding(order: Order, gold: Corpus, blind: bytes, old_gold: str, old_input: str) -> bytes:
    """The input of a replaced dataset, without losing its reparsed trees or its answers by accident."""
    lost = []
    old_text = files.read_text(old_input)
    old = _read(old_text, "the present input")
    if not order.source.reparsed and _is_reparsed(old_gold, old_text):
        try:
            blind = blinded(gold, reparsed=_same_documents(old, gold))[1].encode()
        except Refused:
            lost.append("its reparsed input would give way to gold's own trees")
    if order.has_runs and _checked(blind, "input.conllu", old).corpus is None:
        lost.append("the answers already scored would no longer fit, and would count 0 when rescored")
    if lost and not order.new_words:
        message = (
            f"The words or documents differ from those of {order.source.name}, so {', and '.join(lost)}. "
            "If you capped it before, give the same cap and seed. Else tick “The text has changed”."
        )
        raise refusal("other-words", order.source.path, message)
    return blind


def _is_reparsed(gold: str, public_input: bytes) -> bool:
    """Whether the input has other tags and trees than gold."""
    derived = write(_read(files.read_text(gold), "the present gold"), Format.CONLLU, blind=True, zeros=False)
    return derived.encode() != public_input


def _same_documents(old_input: Corpus, gold: Corpus) -> bytes:
    """The stored input, less the documents that a cap has just left out."""
    wanted = {document.id for document in gold.documents}
    kept = tuple(document for document in old_input.documents if document.id in wanted)
    return write(replace(old_input, documents=kept or old_input.documents), Format.CONLLU).encode()


def _described(gold: Corpus, public: Corpus, as_answer: CheckedAnswer) -> dict[str, Any]:
    """`as_answer` is gold after the path of an uploaded answer."""
    texts = {part: text.encode() for part, text in public_texts(public).items() if text}
    if gold.rules is not Rules.COREFUD:
        # Such gold has no zeros to predict.
        texts.pop("baseline_zeros", None)
        for kind, format in SPAN_KINDS.items():
            corpus = gold if kind.holds_gold else public
            # Columns cannot hold all that JSON can, and gold that is not whole would mislead.
            if not losses(corpus, format, blind=not kind.holds_gold, zeros=False, heads=False):
                texts[kind.part] = write(corpus, format, blind=not kind.holds_gold).encode()
    baseline = annotation_digest(_read(texts["baseline"], "the baseline")) if "baseline" in texts else ""
    fault, scores = "", {}
    if holds_annotation(public):
        fault = "The input holds coreference or empty nodes. Upload gold again."
    elif as_answer.corpus is None:
        fault = f"Gold and the input do not fit. {Refused(as_answer.problems)}"
    else:
        scores = count(gold, as_answer.corpus).scores()
    prepared = {
        "texts": {part: files.put_text(text) for part, text in texts.items()},
        "baseline_annotation": baseline,
        "lacks_heads": gold.rules is Rules.COREFUD and lacks_heads(gold),
        "fault": fault,
        "against_itself": {setting: figures.conll for setting, figures in scores.items()},
    }
    # Heads can be taken only from an input that has gold's words.
    return {**measures(gold, gold if fault else public), "prepared": prepared}


def _for_organizers(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """The reader's own advice on heads is about answers."""
    reworded = (replace(p, message=HEADLESS_GOLD) if p.code == "missing-heads" else p for p in problems)
    return tuple(dict.fromkeys(reworded))
