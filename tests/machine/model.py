"""What a phase should show and allow, in plain lists. It shares no code with the site."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

DAY = timedelta(hours=24)
TEAMS = ("Ours", "Theirs")
TRACKS = ("llm", "unconstrained")
OWNER = {"A": "Ours", "B": "Ours", "C": "Theirs"}
ORGANIZER = "organizer"


@dataclass
class Upload:
    pk: int
    system: str
    at: datetime
    # None for a file that must be rejected.
    quality: float | None
    status: str = "queued"
    score: float | None = None
    # Which gold gave that score.
    gold: int = 0
    granted: bool = False
    standing: str = "valid"

    @property
    def team(self):
        return OWNER[self.system]

    @property
    def is_charged(self):
        return self.status in ("queued", "scored")


@dataclass
class Model:
    now: datetime
    closes: datetime
    rules: dict
    tracks: dict
    published: datetime | None = None
    uploads: list = field(default_factory=list)
    # Upload's id by system, time by team, and {id: attempts} by team.
    chosen: dict = field(default_factory=dict)
    extensions: dict = field(default_factory=dict)
    grants: dict = field(default_factory=lambda: {team: {} for team in TEAMS})
    # When each suspended team was suspended.
    suspended: dict = field(default_factory=dict)
    # The guest's team, the team that removed them, and each team's working invitation.
    guest: str | None = None
    guest_tied_to: str | None = None
    links: dict = field(default_factory=dict)
    # Once there is a post-evaluation phase: whether its gold is public.
    later_gold: bool | None = None
    # Which of two golds is in force.
    gold: int = 0

    def having(self, status):
        return [upload for upload in self.uploads if upload.status == status]

    def stale(self):
        return [upload for upload in self.having("scored") if upload.gold != self.gold]

    def counting(self, system):
        runs = [u for u in self.having("scored") if u.system == system and u.standing == "valid"]
        runs.sort(key=lambda run: run.at)
        if self.rules["counted"] == "best":
            return next((run for run in runs if all(run.score >= other.score for other in runs)), None)
        chosen = [
            run for run in runs if self.rules["counted"] == "chosen" and self.chosen.get(system) == run.pk
        ]
        return (chosen or runs or [None])[-1]

    def board(self, reader):
        """(rank, system, track, score, time) for an organizer, a team's member, or with None anyone."""
        runs = sorted(filter(None, map(self.counting, OWNER)), key=lambda run: (-run.score, run.at))
        sees_all = reader == ORGANIZER or self.published or self.rules["visibility"] == "public"
        return [
            (
                1 + sum(other.score > run.score for other in runs) if sees_all else None,
                run.system,
                self.tracks[run.system],
                run.score,
                run.at,
            )
            for run in runs
            if sees_all or (self.rules["visibility"] == "own" and run.team == reader)
        ]

    def deadline(self, team):
        return self.extensions.get(team, self.closes)

    def is_open(self, team):
        return not self.published and self.now <= self.deadline(team)

    def move_deadline(self, closes):
        kept = {} if closes < self.closes else self.extensions
        self.closes, self.extensions = closes, {team: time for team, time in kept.items() if time > closes}

    def can_publish(self):
        return not (self.published or self.having("queued") or self.stale() or any(map(self.is_open, TEAMS)))

    def ordinary_left(self, system, at):
        if self.rules["quota_scope"] == "system":
            sharing = [system]
        else:
            place = OWNER[system], self.tracks[system]
            sharing = [other for other in OWNER if (OWNER[other], self.tracks[other]) == place]
        used = [u for u in self.uploads if u.system in sharing and u.is_charged and not u.granted]
        today = [upload for upload in used if at - upload.at < DAY]
        return max(0, min(self.rules["max_total"] - len(used), self.rules["max_daily"] - len(today)))

    def grants_used(self, team):
        return sum(u.team == team and u.is_charged and u.granted for u in self.uploads)

    def granted_left(self, team):
        return sum(self.grants[team].values()) - self.grants_used(team)

    def used_of(self, team, grant):
        """Attempts are taken from the oldest grant first."""
        slots = [pk for pk, attempts in self.grants[team].items() for _ in range(attempts)]
        return slots[: self.grants_used(team)].count(grant)

    def left(self, system, at):
        return self.ordinary_left(system, at) + self.granted_left(OWNER[system])

    def charge(self, upload, at):
        upload.granted = self.ordinary_left(upload.system, at) == 0
        upload.status = "queued"

    def shows(self, page, about=None):
        """What a person relies on when acting from this page."""
        rules = self.rules
        match page:
            case "deadlines":
                return self.closes, self.published, self.extensions
            case "grants":
                limits = [rules[name] for name in ("max_daily", "max_total", "quota_scope")]
                return limits, self.published, self.grants
            case "team":
                return self.suspended.get(about), self.guest == about
            case "run":
                run = next(upload for upload in self.uploads if upload.pk == about)
                counting = self.counting(run.system)
                return rules["counted"], self.published, run.standing, counting and counting.pk
            case "results":
                terms = [rules[name] for name in ("visibility", "gold_public", "counted")]
                rest = self.closes, self.published, len(self.having("failed")), self.later_gold
                return terms, self.board(ORGANIZER), rest
