"""Steps that give a phase its baselines."""

from django import forms
from django.http import HttpResponseBase

from leaderboard.admin.fields import file_field, one_of
from leaderboard.admin.phases import GoldStep
from leaderboard.admin.steps import Group
from submissions import intake
from submissions.edition import baselines


class RunBaseline(GoldStep):
    slug, label, group = "run-baseline", "Run the baseline", Group.PREPARE
    intro = (
        "The rule-based baseline becomes a first submission, outside ranks and quotas. It works from the "
        "input's trees alone, and is far weaker than the neural baseline of CRAC."
    )
    slow = True

    def perform(self) -> HttpResponseBase:
        submission = baselines.submit_rule_based(self.subject, actor=self.actor)
        if submission is None:
            return self.done("The baseline is queued. A worker first makes its files, and then scores them.")
        return self.done("The baseline is queued for scoring.", submission.get_absolute_url())


class UploadBaseline(GoldStep):
    slug, label, group = "upload-baseline", "Upload a baseline", Group.PREPARE
    intro = "Any system's output, scored like a team's upload and shown outside ranks and quotas."
    file = file_field("Zip of answers", "One file a dataset.")
    system = forms.CharField(label="Name", max_length=80, help_text="Reuse a name to give it another run.")
    move_heads = forms.BooleanField(label="Derive heads from the input trees", required=False)

    def set_up(self) -> None:
        self.fields["track"] = one_of(self.subject.task.tracks.all(), "Track")
        self.order_fields(["file", "system", "track"])

    def perform(self) -> HttpResponseBase:
        submission = intake.submit_baseline(self.subject, self.actor, intake.Upload(**self.cleaned_data))
        return self.done("The baseline is queued for scoring.", submission.get_absolute_url())
