"""Whether a phase can open: its data scores, its dates make sense, and nothing gives gold away."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Q
from django.utils import timezone

from leaderboard.models import DataChange, Dataset, Phase, System
from leaderboard.models.tasks import why_not_allowed
from leaderboard.organizing import licensing
from leaderboard.organizing.download_kinds import INPUTS
from leaderboard.organizing.gold import inspection
from leaderboard.organizing.gold.preparing import HEADLESS_GOLD
from leaderboard.organizing.wording import counted
from leaderboard.results import recording
from leaderboard.times import AOE, exact
from scoring.formats import Format
from scoring.settings import Rules


class Level(StrEnum):
    PASSED = "passed"
    WARNING = "warning"
    WAITING = "waiting"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Finding:
    level: Level
    subject: str
    message: str


@dataclass(frozen=True, slots=True)
class Readiness:
    phase: Phase
    findings: tuple[Finding, ...]

    @property
    def is_ready(self) -> bool:
        return all(finding.level in (Level.PASSED, Level.WARNING) for finding in self.findings)

    @property
    def has_errors(self) -> bool:
        return any(finding.level is Level.ERROR for finding in self.findings)

    @property
    def is_waiting(self) -> bool:
        return any(finding.level is Level.WAITING for finding in self.findings)


def check_phase(phase: Phase) -> Readiness:
    """The findings, gravest first. They come from what was stored when the data was prepared."""
    findings = [*_dates(phase), *_rules(phase), *_data(phase), *_changes(phase), *_secrecy(phase)]
    findings += [Finding(Level.WARNING, "Restricted data", gap) for gap in licensing.gaps(phase)]
    return Readiness(phase, tuple(sorted(findings, key=lambda finding: -list(Level).index(finding.level))))


def _dates(phase: Phase) -> Iterator[Finding]:
    if phase.closes is None:
        yield Finding(Level.WARNING, "Dates", f"It opens at {exact(phase.opens)} and has no deadline.")
    elif phase.closes <= phase.opens:
        yield Finding(Level.ERROR, "Dates", "It closes before it opens.")
    elif phase.closes < timezone.now():
        level = Level.WARNING if phase.runs.exclude(system__team=None).exists() else Level.ERROR
        yield Finding(level, "Dates", f"It closed at {exact(phase.closes)}, so nobody can submit.")
    else:
        span = f"It opens at {exact(phase.opens)} and closes at {exact(phase.closes, AOE)}."
        yield Finding(Level.PASSED, "Dates", span)


def _rules(phase: Phase) -> Iterator[Finding]:
    tracks = phase.task.tracks.all()
    if not any(track.formats for track in tracks):
        yield Finding(Level.ERROR, "Tracks", "No track takes uploads. Add one on the task's page.")
    elif phase.rules is not Rules.COREFUD:
        for track in tracks:
            if track.accepted_formats == (Format.CONLLU,):
                message = (
                    f"Gold came in CoNLL-2012 or JSON, and the track {track.name} takes only CoNLL-U. "
                    "Tick more formats on the task's page."
                )
                yield Finding(Level.WARNING, "Tracks", message)
    if 0 in (phase.max_daily, phase.max_total):
        yield Finding(
            Level.ERROR, "Attempts", "A limit of 0 lets nobody submit. Leave it empty for no limit."
        )
    if phase.task.archived:
        yield Finding(Level.ERROR, "Task", "The task is archived, so it takes no uploads.")
    if not phase.task.listed:
        yield Finding(Level.WARNING, "Task", "Only organizers see the task until you list it.")


def _data(phase: Phase) -> Iterator[Finding]:
    datasets = list(phase.datasets.exclude(gold=""))
    if not datasets:
        yield Finding(Level.ERROR, "Data", "There is no gold yet. Upload it.")
        return
    if waiting := inspection.ask_for(phase):
        yield Finding(Level.WAITING, "Data", f"A worker has yet to check {', '.join(waiting)}.")
    faults = {d.name: _fault(d, phase.task.primary) for d in datasets if d.prepared}
    yield from (Finding(Level.ERROR, name, fault) for name, fault in faults.items() if fault)
    if sound := [name for name, fault in faults.items() if not fault]:
        passed = "Gold scores 100 against itself, and the input has its words and no annotation"
        yield Finding(Level.PASSED, counted(len(sound), "dataset"), f"{passed}: {', '.join(sound)}.")
    if headless := [d.name for d in datasets if d.name in sound and d.prepared["lacks_heads"]]:
        yield Finding(Level.WARNING, "Heads", f"{', '.join(headless)}: {HEADLESS_GOLD}")
    yield from _downloads(phase)
    if stale := recording.stale_runs(phase).count():
        yield Finding(
            Level.WARNING, "Results", f"Rescore the phase: it has {counted(stale, 'stale result')}."
        )
    if not phase.runs.filter(system__kind=System.Kind.BASELINE).exists():
        verb = "Running" if phase.rules is Rules.COREFUD else "Uploading"
        yield Finding(Level.WARNING, "Baseline", f"None is scored yet. {verb} one also tries the workers.")


def _fault(dataset: Dataset, primary: str) -> str:
    if fault := str(dataset.prepared["fault"]) or why_not_allowed(primary, dataset.rules, dataset.name):
        return fault
    if round(score := dataset.prepared["against_itself"][primary], 6) != 100:
        return f"Gold scores {score:.2f} against itself, not 100. Has it an entity of several mentions?"
    return ""


def _downloads(phase: Phase) -> Iterator[Finding]:
    offered = set(phase.downloads.filter(holds_gold=False).values_list("slug", flat=True))
    missing = [kind.title.partition(":")[0] for kind in INPUTS if kind.slug not in offered]
    if len(missing) == len(INPUTS):
        yield Finding(Level.ERROR, "Downloads", "Participants have no input to download. Prepare the data.")
    elif missing:
        message = f"Not offered: {', '.join(missing)}. Preparing the data makes every input again."
        yield Finding(Level.WARNING, "Downloads", message)


def _changes(phase: Phase) -> Iterator[Finding]:
    for change in phase.data_changes.filter(status__in=DataChange.OPEN):
        yield Finding(Level.WARNING, "Data", f"“{change}” is not in force yet, so it is not checked here.")


def _secrecy(phase: Phase) -> Iterator[Finding]:
    if phase.visibility == Phase.Visibility.PUBLIC or phase.is_published or phase.source_id:
        return
    if phase.gold_public:
        yield Finding(
            Level.WARNING,
            "Secrecy",
            f"Scores are hidden, but gold is public: {phase.audience} can compute them.",
        )
    own = phase.datasets.exclude(gold="")
    twins = Dataset.objects.filter(Q(gold__in=own.values("gold")) | Q(input__in=own.values("input")))
    for other in phase.task.phases.filter(pk__in=twins.values("phase")).exclude(
        Q(pk=phase.pk) | Q(source=phase)
    ):
        if other.gold_public or other.visibility != Phase.Visibility.BLIND:
            shown = "offers its gold for download" if other.gold_public else "shows scores on it"
            yield Finding(Level.WARNING, "Secrecy", f"{other.name} has the same data, and {shown}.")
