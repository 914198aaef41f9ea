"""From an answer's bytes, in any format, to a corpus that can be scored or a refusal."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from scoring.checking import annotation, size
from scoring.checking.layout import arrange
from scoring.checking.recognition import read_text, recognize_format, report_other_input
from scoring.corpus import heads
from scoring.corpus.collector import collector_paused
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.conllu.reader import build_corpus, split_documents
from scoring.formats.conllu.sentences import read_blocks
from scoring.limits import DEFAULT_LIMITS, Limits
from scoring.problems import Findings, Problem, Refused, Repair, Severity

OtherInputs = Mapping[str, Callable[[], Corpus]]


@dataclass(frozen=True, slots=True)
class CheckedAnswer:
    format: Format | None
    corpus: Corpus | None  # None if refused; else it has the reference's documents, in their order
    problems: tuple[Problem, ...]
    repairs: tuple[Repair, ...] = ()
    touched: float = 0.0  # the share of words that the cleaner touched
    restored: str | None = None  # CoNLL-U, for a plaintext or JSON answer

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
) -> CheckedAnswer:
    """Check an answer against the public input. Bad data never raises: it gives problems and no corpus.

    `others` describes and loads other inputs, to name the one that a mismatched file really answers.
    """
    findings = Findings(name)
    format = None
    try:
        text = read_text(data, name, size.limits_for(size.words_in(reference), limits))
        format = recognize_format(text, name, [Format(accepted) for accepted in formats], findings)
        findings.refuse_on_error()
        with collector_paused():
            if format is not Format.CONLLU:
                return _check_restored(text, format, reference, findings, limits, others)
            corpus = _read(text, reference, findings, limits, others, any_head=move_heads)
            _check_annotation(corpus, findings)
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
    return build_corpus(sections, findings, limits, any_head=any_head)


def _check_annotation(corpus: Corpus, findings: Findings) -> None:
    annotation.check_copies(corpus, findings)
    annotation.check_empty_nodes(corpus, findings)
    annotation.check_zero_parents(corpus, findings)
    annotation.check_coverage(corpus, findings)
    annotation.check_entity_ids(corpus, findings)
    annotation.check_each_document_is_annotated(corpus, findings)
    findings.refuse_on_error()


def _check_restored(
    text: str, format: Format, reference: Corpus, findings: Findings, limits: Limits, others: OtherInputs
) -> CheckedAnswer:
    from scoring.formats.restore import restore

    try:
        restored = restore(text, findings.file, format, reference, limits=limits)
    except Refused:
        if report_other_input(text, reference, others, findings):
            findings.refuse_on_error()
        raise
    # News corpora repeat paragraphs, so the cleaner can recognize a little of the wrong text.
    if restored.touched > 0.5 and report_other_input(text, reference, others, findings):
        findings.refuse_on_error()
    reading = Findings(findings.file)
    corpus = None
    try:
        corpus = _read(restored.conllu, reference, reading, limits, {}, any_head=False)
        corpus = replace(corpus, heads_from=reference)
        annotation.check_empty_nodes(corpus, reading)
        annotation.check_coverage(corpus, reading)
        annotation.check_entity_ids(corpus, reading)
        annotation.check_trees(corpus, reference, reading)
    except Refused:
        pass
    # These lines would be those of the restored file, which its author has not seen.
    about_restored = [replace(problem, line=None) for problem in reading.problems()]
    problems = sorted(
        dict.fromkeys([*findings.problems(), *restored.problems, *about_restored]),
        key=lambda problem: problem.severity is not Severity.ERROR,
    )
    corpus = None if reading.error_count else corpus
    return CheckedAnswer(format, corpus, tuple(problems), restored.repairs, restored.touched, restored.conllu)
