"""Steps that change the files that a phase offers."""

from django import forms
from django.http import HttpResponseBase

from leaderboard.admin.data_changes import ChangingStep
from leaderboard.admin.fields import one_of
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase
from leaderboard.organizing import downloads
from leaderboard.organizing.gold import changes

USUAL_TITLE = "Training data"


class AddDownload(ChangingStep):
    slug, label, group = "add-download", "Add a download", Group.PREPARE
    intro = (
        "Offer training data or any other file. Whoever gets the phase's data gets it too, so the site "
        "first searches it for the task's secret gold."
    )
    file = forms.FileField(widget=forms.FileInput)
    title = forms.CharField(
        max_length=200, help_text="To replace a download, give its title. You are asked first."
    )
    holds_gold = forms.BooleanField(
        label="It holds this phase's gold",
        required=False,
        help_text="It is then offered only while gold is public. Leave this off for training data.",
    )

    def set_up(self) -> None:
        if not self.subject.downloads.filter(title=USUAL_TITLE).exists():
            self.initial["title"] = USUAL_TITLE

    def perform(self) -> HttpResponseBase:
        return self.follow(changes.add_download(self.subject, **self.cleaned_data, actor=self.actor))


class RemoveDownload(Step[Phase]):
    slug, label = "remove-download", "Remove a download"
    intro = "One that the site made comes back whenever the phase's data changes."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.downloads.exists()

    def set_up(self) -> None:
        self.fields["download"] = one_of(self.subject.downloads.all(), "Download")

    def shown(self) -> dict[str, object]:
        return {d.title: f"{d.file_name}, version {d.blob[:8]}" for d in self.subject.downloads.all()}

    def effects(self) -> list[str]:
        download = self.cleaned_data["download"]
        made = download.slug in downloads.GENERATED
        way_back = (
            "“Prepare the data” makes it again" if made else "To offer it again, you need your own copy"
        )
        return [f"Nobody can download “{download}” ({download.file_name}) any more. {way_back}."]

    def perform(self) -> HttpResponseBase:
        downloads.remove_download(self.cleaned_data["download"], actor=self.actor)
        return self.done("The download was removed.")
