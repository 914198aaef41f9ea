"""Steps that change a phase's gold, and the data that is made from it."""

from typing import Any

from django import forms
from django.http import HttpResponseBase

from leaderboard.admin.data_changes import ChangingStep
from leaderboard.admin.fields import file_field, one_of
from leaderboard.admin.phases import GoldStep, UnpublishedStep, has_gold
from leaderboard.admin.steps import Group, Step
from leaderboard.models import EarlierData, Phase
from leaderboard.organizing.gold import changes, contents, effects
from leaderboard.organizing.gold.preparing import Cap
from leaderboard.times import exact


class _ChangingGold(ChangingStep):
    page = "admin/steps/gold.html"

    def shown(self) -> dict[str, object]:
        return {
            f"Gold of {d.name}": f"{d.statistics.get('words', 0):,} words, version {d.gold[:6]}{d.input[:2]}"
            for d in self.subject.datasets.exclude(gold="")
        }

    def details(self) -> dict[str, Any]:
        return {"under_way": changes.under_way(self.subject)}


class _Deriving(_ChangingGold):
    duration = "The file is on its way to the site."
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


class UploadGold(_Deriving, UnpublishedStep):
    slug, label, group = "gold", "Upload gold", Group.PREPARE
    intro = (
        "Each gold file becomes a dataset, named by its file name up to “-corefud”. To correct some "
        "datasets, upload just those. The blind input and the starting points are made in the background, "
        "and the present data stays until all of it is ready. If any file has an error, nothing changes."
    )
    file = file_field(
        "Gold",
        "A zip of files in CoNLL-U, CoNLL-2012 or JSON Lines, or one such file. The last two are scored by "
        "the CoNLL-2012 reference scorer's rules, and only their words, sentences and coreference are kept.",
        # No list of extensions can hold OntoNotes' `.v4_gold_conll` and its like.
        accept="",
    )

    @classmethod
    def advice(cls, subject: Phase) -> str:
        return (
            ""
            if subject.datasets.exists() or changes.under_way(subject)
            else "Upload the phase's gold files."
        )

    def perform(self) -> HttpResponseBase:
        file = self.cleaned_data["file"]
        return self.follow(changes.upload_gold(self.subject, file, **self.options(), actor=self.actor))


class PrepareData(_Deriving, GoldStep):
    slug, label, group = "prepare", "Prepare the data", Group.PREPARE
    intro = (
        "This drops the forms of gold's empty nodes, as CRAC does, and makes the input in each format and "
        "the starting points again. If a cap drops documents, you see how many before it takes effect."
    )

    def perform(self) -> HttpResponseBase:
        return self.follow(changes.prepare_data(self.subject, **self.options(), actor=self.actor))


class RemoveDataset(_ChangingGold, GoldStep):
    slug, label = "remove-dataset", "Remove a dataset"
    intro = "It leaves the downloads, and results that include it become stale. You see the effect first."

    def set_up(self) -> None:
        self.fields["dataset"] = one_of(self.subject.datasets.exclude(gold=""), "Dataset")

    def perform(self) -> HttpResponseBase:
        return self.follow(changes.remove_dataset(self.cleaned_data["dataset"], actor=self.actor))


class RestoreGold(_ChangingGold):
    slug, label = "restore-gold", "Restore earlier gold"
    page = "admin/steps/earlier_gold.html"
    intro = (
        f"The site keeps the last {contents.KEPT} versions of the data. Restoring one brings back its "
        "downloads. Scores stay as they are, and those from other data are stale. You see the effect first."
    )

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and subject.earlier_data.exists()

    def set_up(self) -> None:
        self.versions = self.subject.earlier_data.all()
        self.fields["version"] = one_of(self.versions, "Version", text=_version_name)

    def details(self) -> dict[str, Any]:
        present = contents.contents_of(self.subject)["datasets"]
        versions = [
            (_version_name(earlier), earlier, effects.differences(present, earlier.contents["datasets"]))
            for earlier in self.versions
        ]
        return super().details() | {"versions": versions}

    def perform(self) -> HttpResponseBase:
        return self.follow(changes.restore(self.cleaned_data["version"], actor=self.actor))


class ForgetGold(Step[Phase]):
    slug, label = "forget-gold", "Delete earlier gold"
    intro = "The version can no longer be restored. Its files are deleted once no result needs them."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.earlier_data.exists()

    def set_up(self) -> None:
        self.fields["version"] = one_of(self.subject.earlier_data.all(), "Version", text=_version_name)

    def perform(self) -> HttpResponseBase:
        changes.forget(self.cleaned_data["version"], actor=self.actor)
        return self.done("The version was deleted from the history.")


def _version_name(earlier: EarlierData) -> str:
    return f"Version {earlier.pk}, in force at {exact(earlier.until)}"
