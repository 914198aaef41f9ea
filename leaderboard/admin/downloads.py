"""Steps that change the files that a phase offers."""

from django import forms
from django.http import HttpResponseBase

from leaderboard.admin.fields import one_of
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase
from leaderboard.organizing import downloads


class AddDownload(Step[Phase]):
    slug, label, group = "add-download", "Add a download", Group.PREPARE
    intro = "Offer training data or any other file. Anyone can download it once the phase opens."
    file = forms.FileField(widget=forms.FileInput)
    title = forms.CharField(
        max_length=200, initial="Training data", help_text="A download of the same title is replaced."
    )
    holds_gold = forms.BooleanField(
        label="It holds this phase's gold",
        required=False,
        help_text="It is then offered only while gold is public. Leave this off for training data.",
    )

    def perform(self) -> HttpResponseBase:
        download = downloads.add_download(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(f"“{download}” is among the downloads.")


class RemoveDownload(Step[Phase]):
    slug, label = "remove-download", "Remove a download"
    intro = "One that the site made comes back whenever the phase's data changes."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.downloads.exists()

    def set_up(self) -> None:
        self.fields["download"] = one_of(self.subject.downloads.all(), "Download")

    def perform(self) -> HttpResponseBase:
        downloads.remove_download(self.cleaned_data["download"], actor=self.actor)
        return self.done("The download was removed.")
