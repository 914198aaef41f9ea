"""The traits of an upload, by which `results.staleness` tells whether a later scorer affects it."""

from pathlib import PurePosixPath

from scoring.problems import Severity
from submissions.verdicts import Report, State


def traits_of(report: Report) -> list[str]:
    ignored = [PurePosixPath(name.casefold()) for name in report.ignored]
    traits = set()
    for verdict in report.verdicts:
        if verdict.format:
            traits.add(f"format:{verdict.format}")
        if verdict.state is State.REFUSED:
            traits |= {f"refused:{p.code}" for p in verdict.problems if p.severity is Severity.ERROR}
        elif verdict.state is State.MISSING:
            name = verdict.dataset.casefold()
            traits |= {f"missing:{path.suffix}" for path in ignored if path.name.startswith(name)}
    return sorted(traits)
