"""Saying where the words of a CoNLL-U answer differ from the input's."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from scoring.corpus.model import Corpus, Document, Sentence
from scoring.formats.conllu.reader import Section
from scoring.problems import Findings, quote

_KEEP = "Keep the input's words as they are; only empty nodes may be added."
_ENOUGH_ERRORS = 200


class _Expected(NamedTuple):
    document: Document
    number: int  # from 1, in its document
    sentence: Sentence


def report_differences(sections: Sequence[Section], reference: Corpus, findings: Findings) -> None:
    """Adds at least one error."""
    expected = [_Expected(d, n, s) for d in reference.documents for n, s in enumerate(d.sentences, 1)]
    found = [block.sentence for section in _in_input_order(sections, reference) for block in section.blocks]
    whole = {section.blocks[0].sentence.line: section for section in sections}
    if cut := _cut_sentence(expected, found):
        _report_cut(cut, "in", found[-1], findings)
    elif _related([e.sentence for e in expected], found):
        for missing, extra, at in _unequal_runs(expected, found):
            if findings.error_count > _ENOUGH_ERRORS:
                break
            if missing and extra and _report_changes(missing, extra, findings):
                continue
            _report_missing(missing, found, at, at == len(found) and missing[-1:] == expected[-1:], findings)
            _report_extra(extra, whole, findings)
    if not findings.error_count:
        findings.error(
            "wrong-text",
            None,
            f"Expected the text that starts with {_text(expected[0].sentence)}, found another, which starts "
            f"with {_text(found[0])}. See that this file answers this dataset and this phase.",
        )


def _cut_sentence(expected: Sequence[_Expected], found: Sequence[Sentence]) -> _Expected | None:
    """The sentence in whose middle the answer stops, if all is well until there."""
    if len(found) > len(expected) or any(
        e.sentence.spelling != s.spelling for e, s in zip(expected, found[:-1], strict=False)
    ):
        return None
    last = expected[len(found) - 1]
    return last if last.sentence.spelling.startswith(found[-1].spelling + "\t") else None


def _report_cut(cut: _Expected, where: str, last: Sentence, findings: Findings) -> None:
    findings.error(
        "cut-off",
        last.line_of(""),
        f"The file ends {where} sentence {cut.number} of {quote(cut.document.id)}, {_text(cut.sentence)}. "
        "Write it again in full.",
    )


def _text(sentence: Sentence) -> str:
    return quote(sentence.spelling.replace("\t", " "))


def _in_input_order(sections: Sequence[Section], reference: Corpus) -> list[Section]:
    """So that another order of documents does not hide the real fault."""
    by_start = {d.sentences[0].spelling: index for index, d in enumerate(reference.documents)}
    by_id = {document.id: index for index, document in enumerate(reference.documents)}
    places: list[int] = []
    for section in sections:
        first = section.blocks[0]
        place = by_id.get(
            unicodedata.normalize("NFC", first.newdoc or ""), by_start.get(first.sentence.spelling)
        )
        places.append(place if place is not None else places[-1] if places else -1)
    return [sections[index] for index in sorted(range(len(sections)), key=places.__getitem__)]


def _related(expected: Sequence[Sentence], found: Sequence[Sentence]) -> bool:
    """Whether the answer is the input with faults, even in every sentence, and not some other text."""
    shared = Counter(s.spelling for s in expected) & Counter(s.spelling for s in found)
    return shared.total() > min(len(expected), len(found)) / 5 or _similar(expected[:1], found[:1])


def _similar(expected: Sequence[Sentence], found: Sequence[Sentence]) -> bool:
    one, other = (
        "".join(s.spelling for s in side)[:2000].replace("\t", "").lower() for side in (expected, found)
    )
    return Indel.normalized_similarity(one, other) > 0.6


def _unequal_runs(
    expected: list[_Expected], found: list[Sentence]
) -> Iterator[tuple[list[_Expected], list[Sentence], int]]:
    """Stretches of the input and of the answer that differ, and where the latter starts."""
    steps = Levenshtein.opcodes([e.sentence.spelling for e in expected], [s.spelling for s in found])
    for is_equal, group in groupby(steps, lambda step: step.tag == "equal"):
        if not is_equal:
            run = list(group)
            first, last = run[0], run[-1]
            yield (
                expected[first.src_start : last.src_end],
                found[first.dest_start : last.dest_end],
                first.dest_start,
            )


def _report_changes(expected: list[_Expected], found: list[Sentence], findings: Findings) -> bool:
    """Report sentences that are there but altered. False if these are different sentences altogether."""
    originals = [e.sentence for e in expected]
    if "\t".join(s.spelling for s in originals) == "\t".join(s.spelling for s in found):
        findings.error(
            "sentence-split",
            found[0].line,
            f"Expected a sentence of {originals[0].word_count} words, found one of {found[0].word_count}: "
            f"{_text(found[0])}. Keep the input's sentence breaks.",
        )
        return True
    if len(originals) != len(found) and not _similar(originals[:1], found[:1]):
        return False
    for original, sentence in zip(originals, found, strict=False):
        if findings.error_count > _ENOUGH_ERRORS:
            break
        if min(original.word_count, sentence.word_count) < 4 or _similar([original], [sentence]):
            _report_words(original, sentence, findings)
        else:
            message = f"Expected the sentence {_text(original)}, found {_text(sentence)}. {_KEEP}"
            findings.error("changed-sentence", sentence.line, message)
    _report_missing(expected[len(found) :], found, len(found) - 1, False, findings)
    _report_extra(found[len(expected) :], {}, findings)
    return True


def _report_words(original: Sentence, sentence: Sentence, findings: Findings) -> None:
    expected, found = original.spelling.split("\t"), sentence.spelling.split("\t")
    for edit in islice(Levenshtein.editops(expected, found), Findings.SHOWN_PER_CODE):
        tag, i, j = edit.tag, edit.src_pos, edit.dest_pos
        line = sentence.line_of(str(j + 1))
        if tag == "replace":
            message = f"Expected the word {quote(expected[i])}, found {quote(found[j])}."
            if _is_misread_utf8(expected[i], found[j]):
                message += " The input was read in another encoding than UTF-8."
            findings.error("changed-word", line, f"{message} {_KEEP}")
        elif tag == "delete":
            message = f"Word {i + 1} of this sentence, {quote(expected[i])}, is missing. {_KEEP}"
            findings.error("missing-word", line, message)
        else:
            findings.error("extra-word", line, f"The word {quote(found[j])} is not in the input. {_KEEP}")


def _is_misread_utf8(expected: str, found: str) -> bool:
    return any(expected.encode().decode(encoding, "replace") == found for encoding in ("cp1252", "latin-1"))


def _report_missing(
    missing: list[_Expected], found: list[Sentence], at: int, is_end: bool, findings: Findings
) -> None:
    line = found[min(at, len(found) - 1)].line
    if missing and is_end and missing[0].number > 1:
        _report_cut(missing[0], "before", found[-1], findings)
        return
    for _, group in groupby(missing, lambda e: id(e.document)):
        run = list(group)
        document, number, sentence = run[0]
        if len(run) == len(document.sentences):
            message = f"The document {quote(document.id)} is missing. Include it, even without any mention."
            findings.error("missing-document", None, message)
        else:
            more = f", and so are the next {len(run) - 1:,}" if len(run) > 1 else ""
            message = f"Sentence {number} of {quote(document.id)}, {_text(sentence)}, is missing here{more}."
            findings.error("missing-sentence", line, f"{message} Keep every sentence, in the input's order.")


def _report_extra(extra: list[Sentence], documents: dict[int, Section], findings: Findings) -> None:
    at = 0
    while at < len(extra):
        sentence = extra[at]
        section = documents.get(sentence.line)
        if section and len(section.blocks) <= len(extra) - at:
            message = f"The document {quote(section.id)} is not in the input, or is here twice. Remove it."
            findings.error("extra-document", sentence.line, message)
            at += len(section.blocks)
        else:
            message = (
                f"The input has no sentence {_text(sentence)} at this place. Remove it, or move it back."
            )
            findings.error("extra-sentence", sentence.line, message)
            at += 1
