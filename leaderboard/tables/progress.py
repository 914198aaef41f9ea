"""How close each track's field is, and how far the best system leads the baseline from edition to edition."""

from statistics import fmean, pstdev

from leaderboard import access
from leaderboard.models import Edition, System, Track
from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from leaderboard.tables import rows
from leaderboard.tables.board import Board
from scoring.settings import joint_signature
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table

_RANKS_HIDDEN = "This needs every system's score, and those are hidden until the results are published."
_EDITION_COLUMNS = (
    Column("edition", "Edition", Style.NAME),
    Column("best", "System", Style.TEXT, group="Best"),
    Column("best score", "Score", group="Best"),
    Column("baseline", "System", Style.TEXT, group="Baseline"),
    Column("baseline score", "Score", group="Baseline"),
    Column("gain", "Computed", digits=1, group="Gain [%]", primary=True),
    Column("quoted gain", "Quoted", digits=1, group="Gain [%]"),
)


def spread(board: Board) -> Table:
    ranked = [standing for standing in board.standings if standing.rank]
    by_track: dict[Track, list[Standing]] = {track: [] for track in board.phase.task.tracks.all()}
    for standing in ranked:
        by_track[standing.system.track].append(standing)

    def row(track: Track, standings: list[Standing]) -> Row:
        scores = [standing.score or 0.0 for standing in standings]
        deviation = pstdev(scores) if len(scores) > 1 else None
        figures = (len(scores), max(scores), min(scores), fmean(scores), deviation)
        return Row(
            (Cell(track.name), *map(Cell, figures)),
            _marks(board, *standings),
            signature=_signature(board, *standings),
        )

    return Table(
        f"The spread of each track's ranked systems in macro-averaged CoNLL F1 ({board.setting_label}). "
        "Baselines are left out. The standard deviation is that of the population: it divides by n.",
        (
            Column("track", "Track", Style.NAME),
            Column("systems", "Systems", digits=0),
            *(Column(key, key.capitalize()) for key in ("best", "worst", "mean")),
            Column("deviation", "Standard deviation", primary=True),
        ),
        (Section(tuple(row(track, standings) for track, standings in by_track.items() if standings)),),
        tuple(rows.sources(ranked, derived="The means and deviations")),
        _why_empty(board, "No system is ranked yet."),
    )


def editions(board: Board) -> Table:
    """The organizers' editions, and then this phase unless it is one of them."""
    phase = board.phase
    listed = list(phase.task.editions.select_related("phase__task"))
    if not any(edition.phase == phase and not edition.best for edition in listed):
        listed.append(Edition(name=f"{phase.task.title}, {phase.name}", phase=phase))
    made, notes = [], []
    for edition in listed:
        source = _source(edition, board)
        pair = _pair(edition, source) if source else None
        if pair or edition.quoted is not None:
            made.append(_edition_row(edition, source, pair))
        elif edition.pk:
            notes.append(f"{edition.name} is left out: {_why_not(edition, source)}.")
        if edition.quoted is not None:
            notes.append(f"Quoted from: {edition.citation.rstrip('.')}.")
        if pair:
            notes += rows.sources(pair, derived="The gains")
    return Table(
        "The best system's gain over the baseline, in per cent of the baseline's score. Scores are each "
        "edition's macro-averaged CoNLL F1 in its primary setting. The data differs between editions.",
        _EDITION_COLUMNS,
        (Section(tuple(made)),),
        tuple(dict.fromkeys(notes)),
        _why_empty(board, "This needs a ranked system and a baseline, or editions that an organizer links."),
    )


def _source(edition: Edition, board: Board) -> Board | None:
    """Of another phase, only what the public sees: this table is shared between readers."""
    phase = edition.phase
    if phase == board.phase:
        return Board.of(board.phase, board.sight) if board.sight.all_scores else None
    if phase and phase.is_published and phase.task.listed:
        return Board.of(phase, access.team_sight(None, phase))
    return None


def _pair(edition: Edition, source: Board) -> tuple[Standing, Standing] | None:
    def best_of(name: str, kind: str) -> Standing | None:
        scored = (standing for standing in source.standings if standing.score)
        return next((s for s in scored if (s.system.name == name if name else s.system.kind == kind)), None)

    best, baseline = best_of(edition.best, System.Kind.ENTRY), best_of(edition.baseline, System.Kind.BASELINE)
    return (best, baseline) if best and baseline else None


def _edition_row(edition: Edition, source: Board | None, pair: tuple[Standing, Standing] | None) -> Row:
    # A quoted figure is no finer than it was printed.
    quoted = Cell(edition.quoted, digits=0 if (edition.quoted or 0.0).is_integer() else None)
    if not source or not pair:
        return Row((Cell(edition.name), *[Cell()] * 5, quoted), (Mark.QUOTED,))
    best, baseline = (standing.score or 0.0 for standing in pair)
    cells = [cell for s in pair for cell in (Cell(source.label(s)), rows.average_cell(source, s))]
    return Row(
        (Cell(edition.name), *cells, Cell(100 * (best / baseline - 1)), quoted),
        _marks(source, *pair),
        signature=_signature(source, *pair),
    )


def _why_not(edition: Edition, source: Board | None) -> str:
    if not source:
        return "it has no published results on this site, and no quoted gain"
    wanted = (f"“{edition.best}”" if edition.best else "a ranked system", f"“{edition.baseline}”")
    return f"its results need both {wanted[0]} and {wanted[1] if edition.baseline else 'a baseline'}"


def _signature(board: Board, *standings: Standing) -> str | None:
    return joint_signature(signature_of(s.result, board.setting) or "" for s in standings) or None


def _marks(board: Board, *standings: Standing) -> tuple[Mark, ...]:
    """What holds for any of the systems behind a row."""
    marks = {mark for standing in standings for mark in rows.marks(board, standing)}
    shown = {Mark.PUBLISHED: Mark.DERIVED} | {m: m for m in (Mark.STALE, Mark.EARLIER, Mark.PARTIAL)}
    return tuple(shown[mark] for mark in shown if mark in marks)


def _why_empty(board: Board, otherwise: str) -> str:
    return otherwise if board.sight.all_scores else _RANKS_HIDDEN
