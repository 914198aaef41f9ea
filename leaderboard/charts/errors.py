"""What each kind of error costs one run, as bars."""

from leaderboard.charts.chart import Chart, Kind, Series
from leaderboard.tables.errors import RunErrors
from scoring.tables import signing


def gains(found: RunErrors) -> Chart:
    board, standing = found.board, found.standing
    phase, label = board.phase, board.label(standing)
    losses = sorted(found.total.errors.items(), key=lambda item: -item[1].gain)
    points = tuple((place, loss.gain) for place, (_, loss) in enumerate(losses))
    caption = f"The CoNLL F1 ({found.scope}) that {label} regains by mending each kind of error alone."
    only = [*found.datasets] if len(found.datasets) == 1 else []
    return Chart(
        "error-kinds",
        "What each kind of error costs",
        " ".join([caption, *board.group_note, *signing.note([found.signature])]),
        Kind.BARS,
        "Points of CoNLL F1",
        "",
        (Series(label, standing.system.pk, False, points),),
        tuple(kind.label for kind, _ in losses),
        source=f"{phase.task.title}, {phase.name}",
        file_name="-".join(
            [phase.task.slug, phase.slug, f"run-{standing.run.pk}", *only, board.setting, "errors"]
        ),
    )
