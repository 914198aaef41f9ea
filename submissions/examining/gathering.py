"""Finding each dataset's file: in the upload's own zip, or else in the zips of its base."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.conf import settings
from django.core.files import File

from leaderboard.storage import files
from scoring.inputs.file_names import misnamed
from submissions.examining.archive import StoredZip, survey
from submissions.models import Submission
from submissions.queue import processes
from submissions.queue.leases import Hopeless, Lease
from submissions.verdicts import Report, State, Verdict


@dataclass(frozen=True, slots=True)
class Source:
    """Where a dataset's file is, and its first verdict. The hash is empty unless it waits to be examined."""

    archive: StoredZip
    file_hash: str
    verdict: Verdict

    def label(self, examined: Verdict) -> Verdict:
        """The verdict as this upload's: one that is reused tells where an earlier upload found the file."""
        problems = tuple(problem for problem in examined.problems if problem.code != "misnamed-file")
        return replace(
            examined, carried_from=self.verdict.carried_from, problems=(*problems, *self.verdict.problems)
        )


def gather(
    submission: Submission, words: Mapping[str, int | None], lease: Lease
) -> tuple[Report, dict[str, Source]]:
    """A first report, and the source of each dataset that has a file. `words` is by dataset.

    A dataset that the zip has is never taken from the base, even if its file is refused.
    """
    report, own = _survey(submission.blob, submission.file_name, words, lease, "the upload")
    if report.problems or not submission.lenders:
        return report, own
    lent: dict[str, Source] = {}
    for lender in submission.lenders:
        if not (lacking := {name: count for name, count in words.items() if name not in lent}):
            break
        title = f"submission {lender['submission']}"
        theirs, found = _survey(lender["blob"], lender["file_name"], lacking, lease, title)
        if theirs.problems:
            cause = theirs.problems[0]
            message = f"The zip of {title}, on which this upload builds, is now refused. {cause.message}"
            return Report(problems=(replace(cause, message=message),)), {}
        lent |= {name: _carried(each, lender["submission"], report) for name, each in found.items()}
    sources = lent | own
    verdicts = (
        sources[verdict.dataset].verdict if verdict.dataset in sources else _in_neither(verdict)
        for verdict in report.verdicts
    )
    same = all(name in lent and "" != each.file_hash == lent[name].file_hash for name, each in own.items())
    return replace(report, verdicts=tuple(verdicts), same_as_base=same), sources


def _carried(source: Source, lender: int, own: Report) -> Source:
    problems = (*source.verdict.problems, *misnamed(source.verdict.dataset, own.ignored))
    return replace(source, verdict=replace(source.verdict, carried_from=lender, problems=problems))


def _in_neither(missing: Verdict) -> Verdict:
    (problem,) = missing.problems
    return replace(
        missing, problems=(replace(problem, message=f"{problem.message} The base has none either."),)
    )


def _survey(
    blob: str, name: str, words: Mapping[str, int | None], lease: Lease, title: str
) -> tuple[Report, dict[str, Source]]:
    archive = StoredZip(blob, name, settings.FILE_LIMITS)

    def attempt(blame: bool) -> tuple[Report, dict[str, str]]:
        child = processes.child(0)
        return next(lease.wait([child.later(lambda: child.call(survey, archive, words, blame))]))

    # On a thread, so that the lease is renewed while a large file is fetched.
    list(lease.wait([processes.child(0).later(_check_copy, blob, title)]))
    try:
        report, hashes = attempt(blame=False)
    except MemoryError:
        # A new process takes over. The zip is to blame only if the cap has room for any file within the
        # limits, of which reading makes a few copies.
        report, hashes = attempt(blame=8 * archive.limits.max_file_bytes <= settings.JOB_MEMORY_BYTES)
    found = (verdict for verdict in report.verdicts if verdict.state is not State.MISSING)
    return report, {v.dataset: Source(archive, hashes.get(v.dataset, ""), v) for v in found}


def _check_copy(blob: str, title: str) -> None:
    """Or else the team would be told that it sent a damaged zip."""
    with files.open_blob(blob) as file:
        if files.digest_of(File(file)) != blob:
            raise Hopeless(f"The site's copy of {title} is damaged")
