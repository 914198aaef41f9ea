"""The buttons on a phase's page that concern its data."""

from typing import Any

from django import forms
from django.http import HttpResponseBase

from leaderboard import published
from leaderboard.admin.fields import file_field, one_of
from leaderboard.admin.steps import Group, Step, step_of
from leaderboard.models import Phase
from leaderboard.organizing import downloads, gold, readiness
from leaderboard.organizing.gold_files import Cap


def has_gold(phase: Phase) -> bool:
    return phase.datasets.exclude(gold="").exists()


class UnpublishedStep(Step[Phase]):
    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published


class GoldStep(Step[Phase]):
    """For an unpublished phase that has its gold."""

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and has_gold(subject)


class _Deriving(Step[Phase]):
    duration = "Each dataset takes a few seconds, so twenty take about a minute."
    reparsed = file_field(
        "Reparsed input (optional)",
        "A zip of the same words with a parser's tags and trees, and no coreference or empty nodes. "
        "Without it, participants get gold's own trees, or the reparsed input that you gave before.",
        required=False,
        accept=".zip,.conllu,.gz,.xz,.bz2",
    )
    max_words = forms.IntegerField(
        label="Cap in words (optional)",
        min_value=1,
        required=False,
        help_text="Keep random whole documents, up to this many words a dataset. CRAC 2025 used 25000.",
    )
    seed = forms.IntegerField(
        initial=0, required=False, help_text="The same seed chooses the same documents."
    )
    new_words = forms.BooleanField(
        label="The text has changed",
        required=False,
        help_text="Allow other words or documents than now. Earlier answers and reparsed input stop fitting.",
    )

    def set_up(self) -> None:
        if not has_gold(self.subject):
            del self.fields["new_words"]
        self.order_fields(["file"])

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        cap = Cap(data["max_words"], data["seed"] or 0)
        return {"reparsed": data["reparsed"], "cap": cap, "new_words": data.get("new_words", False)}

    def report(self, outcome: gold.Outcome) -> HttpResponseBase:
        if outcome.warnings:
            return self.show("admin/steps/warnings.html", outcome=outcome)
        return self.done(f"{outcome.summary} The downloads are up to date.")


@step_of(Phase)
class UploadGold(_Deriving, UnpublishedStep):
    slug, label, group = "gold", "Upload gold", Group.PREPARE
    intro = (
        "Each CoNLL-U file becomes a dataset, named by its file name up to “-corefud”. To correct some "
        "datasets, upload just those. The blind input and the starting points are made for you, which takes "
        "a few seconds a dataset. If any file has an error, nothing changes."
    )
    file = file_field("Gold", "A zip of CoNLL-U files, or one such file.", accept=".zip,.conllu,.gz,.xz,.bz2")

    @classmethod
    def advice(cls, subject: Phase) -> str:
        return "" if subject.datasets.exists() else "Upload the phase's gold files."

    def perform(self) -> HttpResponseBase:
        file = self.cleaned_data["file"]
        return self.report(gold.upload_gold(self.subject, file, **self.options(), actor=self.actor))


@step_of(Phase)
class PrepareData(_Deriving, GoldStep):
    slug, label, group = "prepare", "Prepare the data", Group.PREPARE
    intro = (
        "This drops the forms of gold's empty nodes, as CRAC does, and makes the input in three formats and "
        "the starting points again. A cap removes documents from the stored gold: keep your own full copy."
    )

    def perform(self) -> HttpResponseBase:
        return self.report(gold.prepare_data(self.subject, **self.options(), actor=self.actor))


@step_of(Phase)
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


@step_of(Phase)
class CheckReadiness(UnpublishedStep):
    slug, label, group = "readiness", "Check readiness", Group.PREPARE
    page, shows_only = "admin/steps/readiness.html", True

    @classmethod
    def advice(cls, subject: Phase) -> str:
        unseen = has_gold(subject) and not subject.task.listed
        return "Check that the phase is ready, then list the task on its page." if unseen else ""

    def details(self) -> dict[str, Any]:
        return {"reports": [readiness.check_phase(self.subject)]}


@step_of(Phase)
class ImportPublished(UnpublishedStep):
    slug, label = "import-published", "Import published figures"
    intro = "Scores from a paper appear beside the runs as reference rows, with their source."
    file = file_field(
        "CSV file",
        "A “system” column, then percentages under settings (head, partial, exact) or under datasets' names, "
        "as in a leaderboard's own CSV. Add a “track” column, or all new systems go to one track.",
        accept=".csv,.tsv,.txt",
    )
    citation = forms.CharField(max_length=300, help_text="Where the figures were published.")

    def perform(self) -> HttpResponseBase:
        file, citation = self.cleaned_data["file"], self.cleaned_data["citation"]
        imported = published.import_sheet(
            self.subject, file.read(), file.name, citation=citation, actor=self.actor
        )
        return self.done(f"Imported the {imported}.")


@step_of(Phase)
class RemoveDataset(GoldStep):
    slug, label = "remove-dataset", "Remove a dataset"
    intro = "It leaves the downloads. Results that include it become stale, until you rescore."

    def set_up(self) -> None:
        self.fields["dataset"] = one_of(self.subject.datasets.exclude(gold=""), "Dataset")

    def perform(self) -> HttpResponseBase:
        gold.remove_dataset(self.cleaned_data["dataset"], actor=self.actor)
        return self.done(f"{self.cleaned_data['dataset']} was removed.")


@step_of(Phase)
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
