"""One answer file, checked and counted. This runs in a job process, and touches no database."""

import hashlib
from dataclasses import dataclass, replace
from functools import partial

from django.conf import settings

from leaderboard.storage import corpora, files
from leaderboard.storage.normal_form import write_checked
from leaderboard.storage.scored import Scored, annotation_digest
from scoring.checking.answers import check_answer
from scoring.checking.gold import about_gold_heads
from scoring.corpus.collector import collector_paused
from scoring.formats import Format
from scoring.metrics.evaluate import count
from scoring.settings import SCORER_VERSION
from submissions.examining.archive import StoredZip, opened
from submissions.verdicts import State, Verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Assignment:
    dataset: str
    archive: StoredZip
    file: str
    file_hash: str
    input: str
    # Empty when the file is only to be checked, which then cannot depend on gold.
    gold: str
    formats: tuple[Format, ...]
    move_heads: bool
    # Other public inputs, by description, to recognize a file that belongs elsewhere.
    others: dict[str, str]

    @property
    def fingerprint(self) -> str:
        terms = (self.file, self.file_hash, self.input, self.gold, self.formats, self.move_heads)
        return hashlib.sha256(repr((*terms, SCORER_VERSION, settings.VERSION)).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Examined:
    verdict: Verdict
    scored: Scored | None = None


@collector_paused()
def examine(assignment: Assignment) -> Examined:
    reference = corpora.load(assignment.input)
    checked = check_answer(
        opened(assignment.archive).read(assignment.file),
        assignment.file,
        reference,
        formats=assignment.formats,
        move_heads=assignment.move_heads,
        limits=assignment.archive.limits,
        others={name: partial(corpora.load, digest) for name, digest in assignment.others.items()},
    )
    verdict = Verdict(
        dataset=assignment.dataset,
        state=State.REFUSED if checked.corpus is None else State.ACCEPTED,
        file=assignment.file,
        format=checked.format or "",
        problems=checked.problems,
        repairs=checked.repairs,
        touched=checked.touched,
        restored=files.put_text(checked.restored.encode()) if checked.restored else "",
        blind=any(problem.code == "blind-input" for problem in checked.problems),
    )
    if checked.corpus is None or not assignment.gold:
        return Examined(verdict)
    gold = corpora.load_for_counting(assignment.gold)
    counts = count(gold, checked.corpus)
    if not checked.heads_derived:
        # Only the team can have gold's missing heads derived, by asking for its own to be.
        verdict = replace(verdict, problems=(*verdict.problems, *about_gold_heads(gold, heads_derived=False)))
    answer = verdict.restored or files.put_text(write_checked(checked.corpus, reference))
    entities = annotation_digest(checked.corpus)
    scored = Scored(counts.to_bytes(), answer, assignment.fingerprint, entities, bool(verdict.restored))
    return Examined(verdict, scored)
