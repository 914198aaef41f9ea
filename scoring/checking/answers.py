"""From an answer's bytes, in any format, to a corpus that can be scored or a refusal."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from scoring.checking import annotation, size
from scoring.checking.layout import arrange
from scoring.checking.recognition import read_text, recognize_format, report_other_input
from scoring.checking.spans import placed, without_repeats
from scoring.corpus import heads
from scoring.corpus.collector import collector_paused
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.conllu.reader import build_corpus, split_documents
from scoring.formats.conllu.sentences import read_blocks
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
                return CheckedAnswer(format, corpus, findings.problems(), restored=restored)
            if format is not Format.CONLLU:
                return _check_restored(text, format, reference, findings, limits, others, reading)
            corpus = _read(text, reference, findings, limits, others, any_head=move_heads)
            corpus = _checked_annotation(corpus, findings)
            if reference.rules is not Rules.COREFUD:
                return CheckedAnswer(format, corpus, findings.problems())
            if move_heads:
                corpus = heads.move_heads(corpus, reference)
                annotation.check_trees(corpus, reference, findings)
            elif all(problem.code != "missing-heads" for problem in corpus.problems):
                annotation.check_heads(corpus, reference, findings)
            return CheckedAnswer(format, corpus, findings.problems())
    except Refused as refused:
        return CheckedAnswer(format, None, tuple(dict.fromkeys([*refused.problems, *findings.problems()])))


def _read(
    text: str, reference: Corpus, findings: Findings, limits: Limits, others: OtherInputs, *, any_head: bool
) -> Corpus:
    size.check_lines(text, findings.file, reference, limits)
    blocks = read_blocks(text, findings, limits)
    size.check_empty_node_count(blocks, findings.file, reference, limits)
    sections = arrange(blocks, reference, findings)
    if sections is None:
        from scoring.checking.differences import report_differences

        if report_other_input(
            " ".join(block.sentence.spelling for block in blocks), reference, others, findings
        ):
            findings.refuse_on_error()
        sections = split_documents(blocks)
        report_differences(sections, reference, findings)
        if size.is_far_longer(blocks, reference):
            findings.refuse_on_error()
    return build_corpus(sections, findings, limits, any_head=any_head, rules=reference.rules)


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
    corpus = None
    try:
        corpus = _read(restored.conllu, reference, rereading, limits, {}, any_head=False)
        corpus = replace(corpus, heads_from=reference)
        annotation.check_empty_nodes(corpus, rereading)
        annotation.check_coverage(corpus, rereading)
        annotation.check_entity_ids(corpus, rereading)
        if reference.rules is Rules.COREFUD:
            annotation.check_trees(corpus, reference, rereading)
    except Refused:
        pass
    # These lines would be those of the restored file, which its author has not seen.
    about_restored = [replace(problem, line=None) for problem in rereading.problems()]
    problems = sorted(
        dict.fromkeys([*findings.problems(), *restored.problems, *about_restored]),
        key=lambda problem: problem.severity is not Severity.ERROR,
    )
    corpus = None if rereading.error_count else corpus
    return CheckedAnswer(format, corpus, tuple(problems), restored.repairs, restored.touched, restored.conllu)
