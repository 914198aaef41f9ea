"""Steps that change a phase's gold, and the data that is made from it."""

from typing import Any

from django import forms
from django.http import HttpResponseBase

from leaderboard.admin.fields import file_field, one_of
from leaderboard.admin.phases import GoldStep, UnpublishedStep, has_gold
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase
from leaderboard.organizing import gold
from leaderboard.organizing.gold_files import Cap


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


class PrepareData(_Deriving, GoldStep):
    slug, label, group = "prepare", "Prepare the data", Group.PREPARE
    intro = (
        "This drops the forms of gold's empty nodes, as CRAC does, and makes the input in three formats and "
        "the starting points again. A cap removes documents from the stored gold: keep your own full copy."
    )

    def perform(self) -> HttpResponseBase:
        return self.report(gold.prepare_data(self.subject, **self.options(), actor=self.actor))


class RemoveDataset(GoldStep):
    slug, label = "remove-dataset", "Remove a dataset"
    intro = "It leaves the downloads. Results that include it become stale, until you rescore."

    def set_up(self) -> None:
        self.fields["dataset"] = one_of(self.subject.datasets.exclude(gold=""), "Dataset")

    def perform(self) -> HttpResponseBase:
        gold.remove_dataset(self.cleaned_data["dataset"], actor=self.actor)
        return self.done(f"{self.cleaned_data['dataset']} was removed.")
