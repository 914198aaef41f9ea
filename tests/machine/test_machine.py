"""Random actions on the real site, some from older tabs, while the clock moves.

Each rule asks a naive model whether the action must work, does it for real, and then updates the model.
For a longer search, set COREFBOARD_MACHINE_RUNS, and COREFBOARD_MACHINE_SEED for another one.
"""

import os
from collections import Counter
from copy import copy, deepcopy
from datetime import timedelta
from functools import partial
from unittest.mock import patch

import hypothesis
from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from leaderboard.errors import Declined
from leaderboard.models import Run
from leaderboard.organizing import entrants, phase_rules, post_evaluation
from leaderboard.organizing.gold import changes
from leaderboard.participants import teams
from submissions import intake, joining
from submissions.edition import publishing, rescoring
from submissions.models import Grant
from submissions.queue import worker
from submissions.queue.leases import Hopeless
from submissions.rules import counted_run, deadlines, quotas
from tests.machine.model import DAY, OWNER, TEAMS, TRACKS, Upload
from tests.machine.world import World, score_of

SECOND = timedelta(seconds=1)
VALUES = {
    "visibility": ("public", "own", "blind"),
    "gold_public": (True, False),
    "counted": ("best", "latest", "chosen"),
    "max_daily": (1, 3),
    "max_total": (2, 4, 9),
    "quota_scope": ("team", "system"),
}


class Site(RuleBasedStateMachine):
    """Hypothesis picks the rules. Their details come from one seeded generator, which spreads them evenly."""

    def __init__(self, world, model, tabs, outcomes):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.world, self.tabs, self.outcomes = world, tabs, outcomes
        self.model = world.model = deepcopy(model)
        self.by = {"actor": world.organizer, "reason": "A reason"}
        self.codes, self.turn = [], 0

    @initialize(random=st.randoms(use_true_random=True))
    def start(self, random):
        self.pick, self.chance = random.choice, lambda share: random.random() < share

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def act(self, name, allowed, action, *, page=None, tells=(), logged=True):
        """Do `action(seen)`, perhaps from an older tab of `page`. True if it worked, as it then must."""
        seen = self.tabs.seen.get(page) if self.chance(0.4) else None
        stale = seen is not None and self.tabs.model.shows(*page) != self.model.shows(*page)
        entries, told = self.world.traces()
        try:
            self.made = action(seen)
        except Declined as refusal:
            assert stale or not allowed, f"{name} was refused: {refusal}"
            assert self.world.traces() == (entries, told)
            self.outcomes.add((name, "stale" if allowed else "refused"))
            return False
        assert allowed, f"{name} must be refused"
        assert not stale, f"{name} worked from a page that no longer holds"
        entries_now, told_now = self.world.traces()
        assert entries_now > entries or not logged
        assert {team for team in TEAMS if told_now[team] > told[team]} == set(tells)
        self.outcomes.add((name, "done"))
        return True

    @invariant()
    def the_site_equals_the_model(self):
        assert self.world.observed() == self.world.expected()
        assert all(self.model.granted_left(team) >= 0 for team in TEAMS)
        self.world.check_secrets(self.turn)
        self.turn += 1
        # Longer than a double click.
        self.model.now += 10 * SECOND

    @rule()
    def open_tabs(self):
        self.tabs = self.world.open_tabs()

    @rule()
    def wait(self):
        self.model.now += self.pick([DAY / 24, DAY / 2, DAY])

    @rule()
    def upload(self):
        model, system, quality = self.model, self.pick(list(OWNER)), self.pick([0.5, 0.8, 1.0, None])
        team, asks = OWNER[system], self.chance(0.5)
        if self.chance(0.2):
            edge = self.pick([model.deadline(team), model.uploads[-1].at + DAY])
            model.now = max(model.now, edge + self.pick([-1, 0, 1]) * SECOND)
        track, seen = model.tracks[system], None
        if self.chance(0.3):
            track, seen = self.tabs.model.tracks[system], self.tabs.seen["upload", team]
        allowed = model.is_open(team) and team not in model.suspended and model.left(system, model.now) > 0
        if self.act(
            "upload",
            allowed and track == model.tracks[system],
            lambda _: self.world.submit(system, quality, track, seen=seen, asks_about_twin=asks),
            logged=False,
        ):
            twin = any(u.team == team and u.quality == quality and u.is_charged for u in model.uploads)
            model.uploads.append(Upload(self.made.pk, system, model.now, quality, "held"))
            if not (asks and twin):
                model.charge(model.uploads[-1], model.now)
            if self.chance(0.7):
                self.work(fails=self.chance(0.25))

    @rule()
    def upload_several(self):
        for _ in range(3):
            self.upload()
            self.the_site_equals_the_model()

    def work(self, *, fails=False):
        if fails:
            with patch("submissions.examining.pipeline.process", side_effect=Hopeless("The disk broke")):
                worker.drain()
        worker.drain()
        for upload in self.model.having("queued"):
            upload.status = "failed" if fails else "rejected" if upload.quality is None else "scored"
        self.score([upload for upload in self.model.having("scored") if upload.score is None])

    def score(self, uploads):
        for upload in uploads:
            upload.gold, upload.score = self.model.gold, score_of(upload.quality, self.model.gold)

    @rule()
    def confirm_or_retry(self):
        model = self.model
        self.work()
        for upload in model.having("held") + model.having("failed"):
            row, captain = self.world.submission(upload), self.world.captains[upload.team]
            held = upload.status == "held"
            at = upload.at if held else model.now
            barred = model.published or (held and upload.team in model.suspended)
            if self.act(
                "confirm" if held else "retry",
                not barred and model.left(upload.system, at) > 0,
                lambda _, row=row, held=held, captain=captain: (
                    intake.confirm(row, captain) if held else intake.retry(row, actor=self.world.organizer)
                ),
                logged=not held,
            ):
                model.charge(upload, at)

    @rule()
    def choose(self):
        model, run = self.model, self.pick(self.model.having("scored"))
        own = self.chance(0.6)
        actor = self.world.captains[run.team] if own else self.world.organizer
        allowed = model.rules["counted"] == "chosen" and run.standing == "valid" and not model.published
        is_new = model.chosen.get(run.system) != run.pk
        if self.act(
            "choose",
            allowed and (model.is_open(run.team) or not own),
            lambda seen: counted_run.choose(self.world.submission(run), actor=actor, seen=seen),
            page=("run", run.pk),
            tells=[run.team] if is_new and not own else [],
            logged=is_new,
        ):
            model.chosen[run.system] = run.pk

    @rule()
    def judge(self):
        run, standing = self.pick(self.model.having("scored")), self.pick(list(Run.Standing))
        if self.act(
            "judge",
            not self.model.published and (run.standing == "valid") != (standing == "valid"),
            lambda seen: counted_run.set_standing(self.world.submission(run), standing, seen=seen, **self.by),
            page=("run", run.pk),
            tells=[run.team],
        ):
            run.standing = standing.value

    @rule()
    def grant(self):
        model, team, attempts = self.model, self.pick(TEAMS), self.pick([1, 2, 10])
        page = {"page": ("grants", None), "tells": [team]}
        if not model.grants[team] or self.chance(0.3):
            row = self.world.team(team)
            if self.act(
                "grant",
                not model.published,
                lambda seen: quotas.grant(self.world.phase, row, attempts, seen=seen, **self.by),
                **page,
            ):
                model.grants[team][self.made.pk] = attempts
            return
        pk, revoked = self.pick(list(model.grants[team])), self.chance(0.5)
        used = model.used_of(team, pk)
        size = used if revoked else attempts
        if self.act(
            "change a grant",
            not model.published and used <= size != model.grants[team][pk],
            lambda seen: quotas.change_grant(
                Grant.objects.get(pk=pk), None if revoked else size, seen=seen, **self.by
            ),
            **page,
        ):
            model.grants[team][pk] = size

    @rule()
    def extend(self):
        model, phase, team = self.model, self.world.phase, self.pick([*TEAMS, *TEAMS, None])
        row, page = team and self.world.team(team), {"page": ("deadlines", None)}
        if team in model.extensions and self.chance(0.4):
            if self.act(
                "revoke",
                not model.published,
                lambda seen: deadlines.revoke(phase, row, seen=seen, **self.by),
                tells=[team],
                **page,
            ):
                del model.extensions[team]
            return
        closes = max(model.now, model.closes) + self.pick([-DAY / 24, DAY, 4 * DAY])
        if self.act(
            "extend",
            not model.published and model.closes < closes >= model.now and closes != model.deadline(team),
            lambda seen: deadlines.extend(phase, closes, team=row, seen=seen, **self.by),
            tells=[team] if team else TEAMS,
            **page,
        ):
            if team:
                model.extensions[team] = closes
            else:
                model.move_deadline(closes)

    @rule()
    def move_the_deadline(self):
        closes = self.model.now + self.pick([-DAY / 24, DAY, 2 * DAY, 5 * DAY])
        if self.act(
            "move the deadline",
            not self.model.published,
            lambda _: phase_rules.change(self.world.phase, {"closes": closes}, actor=self.world.organizer),
            tells=TEAMS if closes != self.model.closes else [],
            logged=False,
        ):
            self.model.move_deadline(closes)

    @rule()
    def edit_a_rule(self):
        """In the admin's form, which sends every field as the older tab shows it."""
        rules, name = self.model.rules, self.pick(list(VALUES))
        shown = self.tabs.model.rules[name]
        value = self.pick([each for each in VALUES[name] if each != shown])
        if self.tabs.rules is None:
            return
        tab = copy(self.tabs.rules)
        typed = {True: "on", False: None}[value] if name == "gold_public" else value
        if tab.send(**{name: typed}).status_code == 200 and tab.guard.effects:
            assert self.world.observed() == self.world.expected()
            tab.go_ahead()
        if not self.model.published and rules[name] == shown:
            rules[name] = value

    @rule()
    def suspend_or_approve(self):
        model, team = self.model, self.pick(TEAMS)
        row, approved = self.world.team(team), self.chance(0.9 if team in model.suspended else 0.5)
        assert not teams.approve_if_waiting(row, actor=self.world.organizer)
        is_new = approved == (team in model.suspended)
        worked = self.act(
            "suspend or approve",
            True,
            lambda seen: teams.set_approved(row, approved, seen=seen, **self.by),
            page=("team", team),
            tells=[team] if is_new else [],
            logged=is_new,
        )
        if worked and is_new and not model.suspended.pop(team, None):
            model.suspended[team] = model.now

    @rule()
    def move_a_system(self):
        model, system, track = self.model, self.pick(list(OWNER)), self.pick(TRACKS)
        row = self.world.task.tracks.get(slug=track)
        if self.act(
            "move a system",
            not model.published and track != model.tracks[system],
            lambda _: entrants.move_system(self.world.system(system), row, **self.by),
            tells=[OWNER[system]],
        ):
            model.tracks[system] = track

    @rule()
    def change_gold(self):
        """The other gold is uploaded, or restored from the history. Scores stay until they are rescored."""
        model, world = self.model, self.world
        self.work()
        ask = partial(world.upload_gold, 1 - model.gold)
        if model.gold and self.chance(0.5):
            ask = partial(changes.restore, world.phase.earlier_data.latest("pk"), actor=world.organizer)
        if self.act("change gold", not model.published, lambda _: world.change_gold(ask)):
            model.gold = 1 - model.gold
        if self.chance(0.6):
            self.the_site_equals_the_model()
            self.rescore()

    @rule()
    def rescore(self):
        model, by = self.model, {"actor": self.world.organizer}
        self.work()
        allowed = not model.published and model.stale()
        if not self.act("rescore", allowed, lambda _: rescoring.start(self.world.phase, **by)):
            return
        begun = self.made
        self.act("switch", False, lambda _: rescoring.apply(begun, **by))
        worker.drain()
        self.the_site_equals_the_model()
        if self.chance(0.2):
            self.act("discard", True, lambda _: rescoring.discard(begun, **by))
        else:
            self.act("switch", True, lambda _: rescoring.apply(begun, **by), tells=TEAMS)
            self.score(model.stale())
        self.act("switch", False, lambda _: rescoring.apply(begun, **by))

    @rule()
    def publish_or_unpublish(self):
        model, world, page = self.model, self.world, {"page": ("results", None), "tells": TEAMS}
        if model.published:
            if self.act(
                "unpublish", True, lambda s: publishing.unpublish(world.phase, seen=s, **self.by), **page
            ):
                model.published = None
            return
        if self.chance(0.6):
            self.work()
            model.now = max(model.now, self.pick([model.closes, max(map(model.deadline, TEAMS))]) + SECOND)
        if self.act(
            "publish",
            model.can_publish(),
            lambda seen: publishing.publish(world.phase, actor=world.organizer, seen=seen),
            **page,
        ):
            model.published = model.now
            if model.later_gold is None and not model.suspended:
                later = post_evaluation.open_after(world.phase, slug="post", name="Post", actor=None)
                world.submit("C", 1.0, model.tracks["C"], phase=later)
                worker.drain()
                model.later_gold = model.rules["gold_public"]

    @rule()
    def come_or_go(self):
        """Both teams have used attempts, so both bind their members."""
        model, world, guest = self.model, self.world, self.world.guest
        team = model.guest or self.pick(TEAMS)
        row, captain = world.team(team), world.captains[team]
        if model.guest:
            self.act("leave", False, lambda _: joining.leave_team(row, guest))
            self.act("remove", True, lambda _: joining.remove_member(row, guest, by=captain), tells=[team])
            model.guest, model.guest_tied_to, model.links[team] = None, team, None
        elif not self.codes or self.chance(0.7):
            model.links[team] = joining.invite(row, by=captain).code, model.now + 7 * DAY
            self.codes.append((team, model.links[team]))
        team, link = self.codes[-1] if self.chance(0.7) else self.pick(self.codes)
        allowed = model.links[team] == link and model.now < link[1] and model.guest_tied_to in (None, team)
        if self.act("join", allowed, lambda _: joining.join(link[0], guest, accepts_terms=True)):
            model.guest, model.guest_tied_to = team, None

    @rule()
    def do_and_undo(self):
        """The model stays as it is, so the invariant finds whatever the two acts leave behind."""
        model, world, by, organizer = self.model, self.world, self.by, self.world.organizer
        if model.published:
            return
        name, system = self.pick(TEAMS), self.pick(list(OWNER))
        team, before = world.team(name), world.observed()
        for run in filter(None, [model.counting(system)]):
            for standing in (
                self.pick([Run.Standing.WITHDRAWN, Run.Standing.DISQUALIFIED]),
                Run.Standing.VALID,
            ):
                counted_run.set_standing(world.submission(run), standing, **by)
        granted = quotas.change_grant(quotas.grant(world.phase, team, 10, **by), None, **by)
        model.grants[name][granted.pk] = 0
        if name not in model.extensions:
            deadlines.extend(world.phase, max(model.now, model.closes) + DAY, team=team, **by)
            deadlines.revoke(world.phase, team, **by)
        for track in sorted(TRACKS, key=lambda track: track == model.tracks[system]):
            entrants.move_system(world.system(system), world.task.tracks.get(slug=track), **by)
        if name not in model.suspended:
            teams.set_approved(team, False, **by)
            teams.set_approved(team, True, **by)
        for field, values in VALUES.items():
            for value in (self.pick(values), model.rules[field]):
                phase_rules.change(world.phase, {field: value}, actor=organizer)
        if model.can_publish():
            publishing.publish(world.phase, actor=organizer)
            publishing.unpublish(world.phase, **by)
        assert world.observed() == before


def test_the_site_follows_a_naive_model(cast, settings, monkeypatch):
    settings.MAIL_ENABLED, settings.UPLOADS_PER_HOUR, settings.SESSION_COOKIE_AGE = True, 10**6, 10**9
    world, outcomes = World(cast, monkeypatch), set()
    model, tabs = world.model, world.open_tabs()
    limits = hypothesis.settings(
        max_examples=int(os.environ.get("COREFBOARD_MACHINE_RUNS", 8)),
        stateful_step_count=40,
        deadline=None,
        database=None,
        # Shrinking replays hundreds of runs, and one of 40 steps can be read as it is.
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    seeded = hypothesis.seed(int(os.environ.get("COREFBOARD_MACHINE_SEED", 1)))
    run_state_machine_as_test(seeded(lambda: Site(world, model, tabs, outcomes)), settings=limits)
    # A search in which nearly all is refused, or nothing is, would pass and prove little.
    kinds = Counter(outcome for _, outcome in outcomes)
    assert kinds["done"] >= 10 and kinds["refused"] >= 5 and kinds["stale"] >= 3, sorted(outcomes)
    assert {("change gold", "done"), ("switch", "done"), ("publish", "done")} <= outcomes
