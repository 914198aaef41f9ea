"""A checked answer as a plain file, to keep and to read again without a second check."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields

from scoring.checking.layout import arrange
from scoring.corpus.collector import collector_paused
from scoring.corpus.model import Corpus, Sentence
from scoring.formats.conllu.reader import build_corpus
from scoring.formats.conllu.sentences import read_blocks
from scoring.formats.decoding import decode
from scoring.limits import Limits
from scoring.problems import Findings, refusal

_PLACE = re.compile(r"#\s*(?:newdoc(?![^\W_])|sent_id)")
_HEADER = re.compile(r"#\s*global\.Entity\b")
_INNER_COMMENT = re.compile(r"\n#.*")
# An answer met the limits when it was checked. Lowering them later must not hide it.
_NO_LIMITS = Limits(**{field.name: sys.maxsize for field in fields(Limits)})


def write_checked(answer: Corpus, reference: Corpus) -> bytes:
    """A checked answer as UTF-8 CoNLL-U, with the reference's order, `# newdoc` and `# sent_id` lines.

    The columns stay as they were read, so heads that `move_heads` derived are not written.
    """
    header = f"# global.Entity = {'-'.join(answer.entity_fields)}"
    return b"".join(_sentences(answer, reference, header))


def read_checked(data: bytes, reference: Corpus, *, any_head: bool) -> Corpus:
    """An answer that was once accepted for this reference: from `write_checked`, or as it was sent.

    `any_head` is for an answer whose heads are to be derived. Raises Refused for any other file.
    """
    findings = Findings("the stored answer")
    with collector_paused():
        blocks = read_blocks(decode(data, findings.file, lenient=True), findings, _NO_LIMITS)
        sections = arrange(blocks, reference, findings)
        if sections is None:
            raise refusal("other-input", findings.file, "Expected the words of the input, found others.")
        return build_corpus(sections, findings, _NO_LIMITS, any_head=any_head, rules=reference.rules)


def _sentences(answer: Corpus, reference: Corpus, header: str) -> Iterator[bytes]:
    for document, expected in zip(answer.documents, reference.documents, strict=True):
        pairs = zip(document.sentences, expected.sentences, strict=True)
        for index, (sentence, model) in enumerate(pairs):
            comments = sentence.comments if sentence.comments == model.comments else _placed(sentence, model)
            if index == 0 or "global.Entity" in "".join(comments):
                comments = _with_header(comments, header, first=index == 0)
            body = _INNER_COMMENT.sub("", sentence.body) if "#" in sentence.body else sentence.body
            yield "\n".join([*comments, body, "\n"]).encode()


def _placed(sentence: Sentence, model: Sentence) -> Sequence[str]:
    """The sentence's comments, with the model's ids."""
    own, wanted = (list(filter(_PLACE.match, each.comments)) for each in (sentence, model))
    if own == wanted:
        return sentence.comments
    return [*wanted, *(comment for comment in sentence.comments if not _PLACE.match(comment))]


def _with_header(comments: Sequence[str], header: str, *, first: bool) -> list[str]:
    """Of a file's headers the last applies, so all must agree once documents have changed places."""
    lines = [header if _HEADER.match(comment) else comment for comment in comments]
    if first and header not in lines:
        below = (n for n, line in enumerate(lines, 1) if _PLACE.match(line) and "newdoc" in line)
        lines.insert(max(below, default=0), header)
    return lines
