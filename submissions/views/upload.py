"""The upload page."""

import uuid
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from leaderboard import access
from leaderboard.models import Phase, Run, Team
from leaderboard.models.ids import is_id
from leaderboard.participants import systems
from leaderboard.preconditions import Seen
from leaderboard.storage import files
from leaderboard.times import received_at
from leaderboard.views.forms import Form
from leaderboard.views.guard import Guard
from leaderboard.views.responses import SignedInRequest, refusal_on
from scoring.formats import Format
from scoring.settings import Rules
from submissions import intake
from submissions.intake import bases, pages, repeats
from submissions.models import Submission
from submissions.rules import deadlines, quotas
from submissions.views.system_field import known_systems

LISTED_BASES = 50


class UploadForm(Form):
    file = forms.FileField(
        label="Zip of answers",
        help_text="Choose the file, or drop it anywhere on this page.",
        allow_empty_file=True,
        widget=forms.FileInput(attrs={"accept": ".zip,application/zip"}),
    )
    system = forms.CharField(
        max_length=80,
        required=False,
        help_text="One of your systems, or the name of a new one.",
        widget=forms.TextInput(attrs={"list": "systems", "autocomplete": "off"}),
    )
    track = forms.ChoiceField()
    # No ChoiceField: for an id that is not listed, intake says why it cannot be a base.
    base = forms.IntegerField(
        required=False,
        help_text="Optional. Datasets that your zip lacks are taken from this submission.",
        widget=forms.Select,
    )
    note = forms.CharField(
        max_length=200, required=False, help_text="Optional. Your team and the organizers see it."
    )
    move_heads = forms.BooleanField(
        label="Derive heads from the input trees",
        required=False,
        help_text="For CoNLL-U from a system that predicts spans only. The result records it.",
    )
    partial = forms.BooleanField(
        label="Score what is there",
        required=False,
        help_text="Missing or refused datasets then count 0, and the attempt is used.",
    )
    # Makes a double click or a resent form one submission.
    key = forms.CharField(widget=forms.HiddenInput, max_length=32, required=False)

    def __init__(self, data: Any, uploaded: Any, team: Team, *, has_heads: bool = True) -> None:
        last = team.submissions.exclude(system=None).select_related("system__track").first()
        system = last.system if last else team.systems.first()
        initial = {"system": system.name, "track": system.track.slug} if system else {}
        super().__init__(data, uploaded, initial=initial | {"key": uuid.uuid4().hex})
        self.team = team
        if not has_heads:
            self.fields["move_heads"].widget = forms.HiddenInput()
        self.tracks = {track.slug: track for track in team.task.tracks.all()}
        choices = [
            (slug, f"{track.name} ({', '.join(f.label for f in track.accepted_formats)})")
            for slug, track in self.tracks.items()
        ]
        undecided = [("", "Choose…")] if len(choices) > 1 else []
        self.fields["track"] = forms.ChoiceField(choices=undecided + choices)

    def offer_bases(self, phase: Phase, asked: str) -> None:
        """`asked` is the id in a “Use as base” link. That submission's choices become the form's."""
        scored = bases.candidates(phase, self.team).defer("report_data")
        listed = list(scored[:LISTED_BASES])
        if is_id(asked) and (base := scored.filter(pk=asked).first()):
            assert base.system
            listed += [] if base in listed else [base]
            self.initial.update(
                base=base.pk,
                system=base.system.name,
                track=base.system.track.slug,
                move_heads=base.move_heads,
            )
        choices = [("", "None: the zip has every dataset"), *((each.pk, _label(each)) for each in listed)]
        self.fields["base"].widget = forms.Select(choices=choices) if listed else forms.HiddenInput()

    @property
    def is_check(self) -> bool:
        return "check" in self.data

    def clean_system(self) -> str:
        name: str = self.cleaned_data["system"]
        if not name and not self.is_check:
            raise forms.ValidationError("Name the system that made these answers.")
        return name

    def upload(self) -> intake.Upload:
        data = self.cleaned_data
        # The Back button brings an old key back, so it stands for this very upload only.
        terms = [self.is_check, *(data[name] for name in ("track", "system", "partial", "move_heads"))]
        terms += [data["base"]] if data["base"] else []
        blob = files.digest_of(data["file"])
        content = uuid.uuid5(
            uuid.NAMESPACE_OID, ascii([*terms, blob, repeats.times_given_back(self.team, blob)])
        )
        return intake.Upload(
            file=data["file"],
            track=self.tracks[data["track"]],
            system=data["system"],
            partial=data["partial"],
            move_heads=data["move_heads"],
            note=data["note"],
            base=data["base"],
            idempotency_key=f"{data['key']}-{content.hex}" if data["key"] else "",
        )


def _label(base: Submission) -> str:
    assert base.system
    assert base.run
    standing = "" if base.run.standing == Run.Standing.VALID else base.run.standing
    parts = (str(base), f"{base.system.name} ({base.system.track})", standing, base.note or base.file_name)
    return " · ".join(filter(None, parts))


def _take(request: SignedInRequest, phase: Phase, form: UploadForm, seen: Seen | None) -> str:
    """Check or submit, and give the address of its page."""
    upload, at = form.upload(), received_at(request)
    if not form.is_check:
        return intake.submit(
            phase, request.user, upload, at=at, seen=seen, asks_about_twin=True, asks_about_warnings=True
        ).get_absolute_url()
    page = intake.check(phase, request.user, upload, at=at, seen=seen).get_absolute_url()
    # A check belongs to no system, but its page offers to submit it for the one that was typed.
    if known := systems.find(phase.task, form.team, upload.system):
        return f"{page}?for={known.pk}"
    return f"{page}?{urlencode({'system': upload.system})}" if upload.system else page


@login_required
def upload(request: SignedInRequest, task: str, phase: str) -> HttpResponse:
    found = access.get_phase(request.user, task, phase)
    team = access.team_of(request.user, found.task)
    if team is None:
        return redirect("create-team", task)
    has_heads = found.rules is Rules.COREFUD
    form = UploadForm(request.POST or None, request.FILES or None, team, has_heads=has_heads)
    form.offer_bases(found, request.GET.get("base", ""))
    guard = Guard(request.POST)
    if form.is_valid():
        with refusal_on(form), guard.asking():
            return redirect(_take(request, found, form, guard.seen))
    sight = access.sight(request.user, found)
    context = {
        "task": found.task,
        "phase": found,
        "team": team,
        "form": form,
        "guard": guard.shows(pages.shown(team)),
        "systems": known_systems(team),
        "closed": deadlines.why_closed(found, team),
        "closes": deadlines.deadline(found, team),
        "quotas": quotas.quotas(found, team),
        "datasets": found.datasets.all() if sight.data else (),
        "formats": [f for f in Format if any(f.is_among(t.accepted_formats) for t in form.tracks.values())],
        "has_heads": has_heads,
        "samples": [d for d in found.downloads.filter(slug__startswith="sample") if sight.allows(d)],
    }
    return render(request, "submissions/upload.html", context)
