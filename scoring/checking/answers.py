"""From an answer's bytes, in any format, to a corpus that can be scored or a refusal."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from scoring.checking import annotation, headwords, size
from scoring.checking.layout import arrange
from scoring.checking.recognition import read_text, recognize_format, report_other_input
from scoring.checking.spans import as_spans, placed, without_repeats
from scoring.corpus import heads
from scoring.corpus.collector import collector_paused
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.conllu import stanza
from scoring.formats.conllu.reader import Section, build_corpus, split_documents
from scoring.formats.conllu.sentences import Block, read_blocks
from scoring.formats.conllu.writer import write_annotation
from scoring.limits import DEFAULT_LIMITS, Limits
from scoring.problems import Findings, Problem, Refused, Repair, Severity
from scoring.reading import AS_WRITTEN, Reading
from scoring.settings import Rules

OtherInputs = Mapping[str, Callable[[], Corpus]]


@dataclass(frozen=True, slots=True)
class CheckedAnswer:
    format: Format | None
    corpus: Corpus | None  # None if refused; else it has the reference's documents, in their order
    problems: tuple[Problem, ...]
    repairs: tuple[Repair, ...] = ()
    touched: float = 0.0  # the share of words that the cleaner touched
    restored: str | None = None  # CoNLL-U, for an answer in another format

    @property
    def heads_derived(self) -> bool:
        """Whether its heads come from the input's trees. Gold's missing heads then do too."""
        return self.corpus is not None and self.corpus.heads_from is not None


def check_answer(
    data: bytes,
    name: str,
    reference: Corpus,
    *,
    formats: Collection[Format] = tuple(Format),
    move_heads: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    others: OtherInputs = MappingProxyType({}),
    reading: Reading = AS_WRITTEN,
    restoring: bool = True,
) -> CheckedAnswer:
    """Check an answer against the public input. Bad data never raises: it gives problems and no corpus.

    `others` describes and loads other inputs, to name the one that a mismatched file really answers.
    Without `restoring`, the result may lack `restored`, which takes time to write.
    """
    findings = Findings(name)
    format = None
    try:
        text = read_text(data, name, size.limits_for(size.words_in(reference), limits))
        format = recognize_format(text, name, [Format(accepted) for accepted in formats], findings)
        findings.refuse_on_error()
        with collector_paused():
            reader = format.traits.read_spans
            if reader and (documents := reader(text, findings, reading, limits, reference)) is not None:
                corpus = _checked_annotation(placed(documents, reference, findings, limits), findings)
                restored = write_annotation(corpus) if restoring else None
                checked = CheckedAnswer(format, corpus, findings.problems(), restored=restored)
            elif format is Format.STANZA:
                checked = _check_stanza(text, reference, findings, limits, others, restoring)
            elif format is not Format.CONLLU:
                checked = _check_restored(text, format, reference, findings, limits, others, reading)
            else:
                checked = _check_conllu(text, reference, findings, limits, others, move_heads, reading)
            return _with_lengths_checked(checked, reading)
    except Refused as refused:
        return CheckedAnswer(format, None, tuple(dict.fromkeys([*refused.problems, *findings.problems()])))


def _check_conllu(
    text: str,
    reference: Corpus,
    findings: Findings,
    limits: Limits,
    others: OtherInputs,
    move_heads: bool,
    reading: Reading,
) -> CheckedAnswer:
    blocks = _blocks(text, reference, findings, limits)
    sections, restored = arrange(blocks, reference, findings), None
    if sections is None and _pairs_by_position(blocks, reference):
        corpus = placed(as_spans(blocks, reference, findings, limits), reference, findings, limits)
        corpus = _checked_annotation(corpus, findings)
        restored = write_annotation(corpus)
    else:
        sections = sections or _mismatched(blocks, reference, findings, others)
        any_head = move_heads or reading.heads_only
        corpus = build_corpus(sections, findings, limits, any_head=any_head, rules=reference.rules)
        corpus = _checked_annotation(corpus, findings)
    if stanza.has_chains(text):
        message = (
            "The file has both Entity and Stanza's coref_chains, and only Entity is scored. If the chains "
            "are your answer, run Stanza on the blind input."
        )
        findings.warn("ignored-entity", None, message)
    if reference.rules is not Rules.COREFUD:
        return CheckedAnswer(Format.CONLLU, corpus, findings.problems(), restored=restored)
    if move_heads:
        corpus = heads.move_heads(corpus, reference)
        annotation.check_trees(corpus, reference, findings)
    elif reading.heads_only:
        corpus = replace(heads.fill_heads(corpus, reference), heads_from=reference)
    elif all(problem.code != "missing-heads" for problem in corpus.problems):
        annotation.check_heads(corpus, reference, findings)
    return CheckedAnswer(Format.CONLLU, corpus, findings.problems())


def _check_stanza(
    text: str, reference: Corpus, findings: Findings, limits: Limits, others: OtherInputs, restoring: bool
) -> CheckedAnswer:
    size.check_lines(text, findings.file, reference, limits)
    text = stanza.with_entities(text, findings, limits, size.words_in(reference))
    blocks = _blocks(text, reference, findings, limits)
    sections = arrange(blocks, reference, findings) or _mismatched(blocks, reference, findings, others)
    corpus = build_corpus(sections, findings, limits, any_head=True, rules=reference.rules)
    corpus = heads.move_heads(_checked_annotation(corpus, findings), reference)
    annotation.check_trees(corpus, reference, findings)
    problems = tuple(problem for problem in findings.problems() if problem.code not in stanza.UNWRITTEN)
    restored = write_annotation(_placed_like(corpus, reference)) if restoring else None
    return CheckedAnswer(Format.STANZA, corpus, problems, restored=restored)


def _placed_like(answer: Corpus, reference: Corpus) -> Corpus:
    """With the reference's comments, which name its documents and sentences."""
    documents = []
    for document, model in zip(answer.documents, reference.documents, strict=True):
        pairs = zip(document.sentences, model.sentences, strict=True)
        sentences = tuple(replace(own, id=other.id, comments=other.comments) for own, other in pairs)
        documents.append(replace(document, sentences=sentences))
    return replace(answer, documents=tuple(documents))


def _with_lengths_checked(checked: CheckedAnswer, reading: Reading) -> CheckedAnswer:
    """Apply `heads_only`, or say that it seems to apply. Raises Refused."""
    if (corpus := checked.corpus) is None:
        return checked
    findings = Findings(corpus.name)
    if not reading.heads_only:
        headwords.check_lengths(corpus, findings)
    elif (cut := headwords.as_heads(corpus, findings)) is not corpus:
        checked = replace(checked, corpus=cut, restored=write_annotation(cut))
    return replace(checked, problems=(*checked.problems, *findings.problems()))


def _blocks(text: str, reference: Corpus, findings: Findings, limits: Limits) -> list[Block]:
    size.check_lines(text, findings.file, reference, limits)
    blocks = read_blocks(text, findings, limits)
    size.check_empty_node_count(blocks, findings.file, reference, limits)
    return blocks


def _pairs_by_position(blocks: Sequence[Block], reference: Corpus) -> bool:
    """Gold that is not CoNLL-U may have other sentences or none, and may mask its words."""
    if reference.rules is Rules.COREFUD:
        return False
    return sum(block.sentence.word_count for block in blocks) == reference.word_count


def _mismatched(
    blocks: Sequence[Block], reference: Corpus, findings: Findings, others: OtherInputs
) -> list[Section]:
    """The file's own documents, with errors that say how they differ from the input. Raises Refused."""
    from scoring.checking.differences import report_differences

    if report_other_input(" ".join(block.sentence.spelling for block in blocks), reference, others, findings):
        findings.refuse_on_error()
    sections = split_documents(blocks)
    report_differences(sections, reference, findings)
    if size.is_far_longer(blocks, reference):
        findings.refuse_on_error()
    return sections


def _checked_annotation(corpus: Corpus, findings: Findings) -> Corpus:
    if corpus.rules is Rules.COREFUD:
        annotation.check_copies(corpus, findings)
    else:
        corpus = without_repeats(corpus, findings)
    annotation.check_empty_nodes(corpus, findings)
    annotation.check_zero_parents(corpus, findings)
    annotation.check_coverage(corpus, findings)
    annotation.check_entity_ids(corpus, findings)
    annotation.check_each_document_is_annotated(corpus, findings)
    findings.refuse_on_error()
    return corpus


def _check_restored(
    text: str,
    format: Format,
    reference: Corpus,
    findings: Findings,
    limits: Limits,
    others: OtherInputs,
    reading: Reading,
) -> CheckedAnswer:
    from scoring.formats.restore import restore

    try:
        restored = restore(text, findings.file, format, reference, limits=limits, reading=reading)
    except Refused:
        if report_other_input(text, reference, others, findings):
            findings.refuse_on_error()
        raise
    # News corpora repeat paragraphs, so the cleaner can recognize a little of the wrong text.
    if restored.touched > 0.5 and report_other_input(text, reference, others, findings):
        findings.refuse_on_error()
    rereading = Findings(findings.file)
    corpus = restored.corpus
    annotation.check_empty_nodes(corpus, rereading)
    annotation.check_coverage(corpus, rereading)
    annotation.check_entity_ids(corpus, rereading)
    if reference.rules is Rules.COREFUD:
        annotation.check_trees(corpus, reference, rereading)
    # These lines would be those of the restored file, which its author has not seen.
    about_restored = [replace(problem, line=None) for problem in rereading.problems()]
    problems = sorted(
        dict.fromkeys([*findings.problems(), *restored.problems, *about_restored]),
        key=lambda problem: problem.severity is not Severity.ERROR,
    )
    accepted = None if rereading.error_count else corpus
    return CheckedAnswer(
        format, accepted, tuple(problems), restored.repairs, restored.touched, restored.conllu
    )
