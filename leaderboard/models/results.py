"""Runs and what scoring them gave."""

from typing import Any

from django.db import models

from leaderboard.models.phases import Phase
from leaderboard.models.stored_files import StoredTextField
from leaderboard.models.teams import System


class Run(models.Model):
    """A system's entry in a phase: a scored submission, or published figures. It has one current result."""

    class Standing(models.TextChoices):
        VALID = "valid"
        WITHDRAWN = "withdrawn"
        DISQUALIFIED = "disqualified"

    phase = models.ForeignKey(Phase, models.PROTECT, related_name="runs")
    system = models.ForeignKey(System, models.PROTECT, related_name="runs")
    submitted_at = models.DateTimeField()
    standing = models.CharField(max_length=12, choices=Standing, default=Standing.VALID)
    standing_reason = models.CharField(max_length=500, blank=True)
    # Disqualified together with its team's other runs, so undoing that reinstates it.
    out_with_team = models.BooleanField(db_default=False, default=False)
    chosen = models.BooleanField(default=False)
    # Empty only inside the transaction that creates the run.
    result = models.OneToOneField("Result", models.SET_NULL, null=True, related_name="current_for")

    class Meta:
        ordering = ["submitted_at", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["phase", "system"], condition=models.Q(chosen=True), name="one_chosen_run"
            )
        ]

    def __str__(self) -> str:
        return f"Run {self.pk} of {self.system}"


class Result(models.Model):
    """One scoring of a run. It never changes: rescoring adds another."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="results")
    # The macro-average, shaped as in `corefboard score --json`. Published figures may have gaps.
    scores = models.JSONField()
    # {dataset: {setting: CoNLL F1}}, so that a leaderboard reads one row a system.
    conll_by_dataset = models.JSONField(default=dict)
    # {dataset: "missing" or "refused"}; these count 0.
    unscored = models.JSONField(default=dict)
    heads_moved = models.BooleanField(default=False)
    # The scorer's version, the settings and the gold files' hashes, and a short digest of all that.
    signed = models.JSONField(default=dict)
    signature = models.CharField(max_length=64, blank=True)
    # What decides whether a later scorer can change this result: see results.staleness. Null: unknown.
    traits = models.JSONField(null=True)
    # Where published figures come from. Empty for a result computed here.
    citation = models.CharField(max_length=300, blank=True)
    # What published figures were scored on, such as "CorefUD 1.1". Empty for the phase's own data.
    other_data = models.CharField(max_length=100, blank=True)
    # Published figures' decimals and differences: see leaderboard.published.stored.
    as_printed = models.JSONField(default=dict)
    # The datasets whose gold has no zero anaphors. The average of that score leaves them out.
    without_zeros = models.JSONField(default=list)
    # {setting: that average}, where `scores` is from release 1, which counted those datasets as 0.
    corrected_zero = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Result {self.pk}"

    @property
    def averages(self) -> dict[str, Any]:
        """`scores` as they are to be shown."""
        corrected = {name: self.scores[name] | {"zero": zero} for name, zero in self.corrected_zero.items()}
        return {**self.scores, **corrected}

    @property
    def has_zero_anaphors(self) -> bool:
        """False if no dataset has any, so that their average means nothing."""
        return not self.without_zeros or len(self.without_zeros) < len(self.conll_by_dataset)


class DatasetResult(models.Model):
    result = models.ForeignKey(Result, models.CASCADE, related_name="datasets")
    # A name, not a key: results outlive a phase's change of data.
    dataset = models.CharField(max_length=100)
    scores = models.JSONField()
    # scoring.metrics.counts.Counts.to_bytes(). Empty for published figures.
    counts = models.BinaryField(default=b"")
    # The digest of the checked CoNLL-U in leaderboard.storage.files.
    answer = StoredTextField(max_length=64, blank=True)
    # The first scorer stored CoNLL-U as it was sent. This is its normal form, once a job has made it.
    normal_answer = StoredTextField(max_length=64, blank=True, db_default="")
    # Whether the answer was restored from plaintext or JSON, with heads derived from the input's trees.
    restored = models.BooleanField(default=False)
    # A digest of everything that decided these scores, for reusing them.
    fingerprint = models.CharField(max_length=64, blank=True)
    # A digest of the entities alone, for finding identical answers.
    annotation = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["dataset"]
        constraints = [models.UniqueConstraint(fields=["result", "dataset"], name="one_result_per_dataset")]

    def __str__(self) -> str:
        return self.dataset


class Analysis(models.Model):
    """The slow analyses of a result, made once in the background."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        FAILED = "failed"

    result = models.OneToOneField(Result, models.CASCADE, related_name="analysis")
    status = models.CharField(max_length=7, choices=Status, default=Status.WAITING)
    # {dataset: scoring.analysis.Analysis.as_dict()}
    datasets = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"Analysis of {self.result}"


class DatasetErrors(models.Model):
    """An analysis's kinds of error on one dataset. They are apart because most tables do not need them."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="errors", db_index=False)
    dataset = models.CharField(max_length=100)
    # {setting: Explanation.as_dict()}, without examples.
    figures = models.JSONField()
    # The same with examples, which quote gold: see leaderboard.storage.explanations.
    with_examples = models.BinaryField()

    class Meta:
        verbose_name_plural = "dataset errors"
        constraints = [models.UniqueConstraint(fields=["analysis", "dataset"], name="one_errors_per_dataset")]

    def __str__(self) -> str:
        return f"Errors in {self.dataset}"
