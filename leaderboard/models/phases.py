"""A phase, its rules and its data."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone

from leaderboard import bibtex
from leaderboard.models.stored_files import PreparedField, StoredBlobField, StoredTextField
from leaderboard.models.tasks import Task
from leaderboard.times import has_passed
from scoring.settings import Rules

# A phase's address is /tasks/{task}/{phase}/, beside these.
RESERVED_SLUGS = ("team", "pages", "systems")


def validate_phase_slug(slug: str) -> None:
    if slug in RESERVED_SLUGS:
        raise ValidationError(f"“{slug}” is the address of another page; choose another slug.")


def rules_in(measurable: Mapping[str, Any]) -> Rules:
    """The rules that a dataset's `measurable` names. It names only those other than CorefUD's."""
    return Rules(measurable.get("rules", Rules.COREFUD))


class Phase(models.Model):
    class Visibility(models.TextChoices):
        PUBLIC = "public", "Public: everyone sees all scores"
        OWN = "own", "Own: a team sees only its scores"
        BLIND = "blind", "Blind: only organizers see scores until publication"

    class Counted(models.TextChoices):
        BEST = "best", "The best run"
        LATEST = "latest", "The latest run"
        CHOSEN = "chosen", "The run that the team chooses, else the latest"

    class QuotaScope(models.TextChoices):
        TEAM = "team", "Per team and track"
        SYSTEM = "system", "Per system"

    class DataAccess(models.TextChoices):
        """From the widest to the narrowest."""

        PUBLIC = "public", "Public: anyone, without signing in"
        PARTICIPANTS = "participants", "Participants: members of teams who have accepted the terms"
        TEAMS = "teams", "Teams: the same, once their team is approved"

        @property
        def narrowness(self) -> int:
            return list(type(self)).index(self)

    task = models.ForeignKey(Task, models.CASCADE, related_name="phases")
    slug = models.SlugField(validators=[validate_phase_slug])
    name = models.CharField(max_length=100)
    opens = models.DateTimeField(help_text="In UTC.")
    closes = models.DateTimeField(
        null=True, blank=True, help_text="In UTC: 23:59:59 AoE is 11:59:59 the next day. Empty: never."
    )
    visibility = models.CharField(max_length=6, choices=Visibility, default=Visibility.BLIND)
    gold_public = models.BooleanField(
        "gold is public",
        default=False,
        help_text="Whoever gets the data may also download and view gold once the phase opens.",
    )
    data_access = models.CharField(
        "who gets the data", max_length=12, choices=DataAccess, default=DataAccess.PUBLIC
    )
    counted = models.CharField("which run counts", max_length=6, choices=Counted, default=Counted.BEST)
    max_daily = models.PositiveIntegerField(
        "attempts a day", null=True, blank=True, help_text="In any 24 hours. Empty: no limit."
    )
    max_total = models.PositiveIntegerField(
        "attempts in total", null=True, blank=True, help_text="Empty: no limit."
    )
    quota_scope = models.CharField(max_length=6, choices=QuotaScope, default=QuotaScope.TEAM)
    published_at = models.DateTimeField(null=True, editable=False)
    # For a post-evaluation phase: the phase whose data it has.
    source = models.ForeignKey(
        "self", models.RESTRICT, null=True, blank=True, editable=False, related_name="post_evaluations"
    )

    class Meta:
        ordering = ["opens", "id"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_phase_per_slug")]

    def __str__(self) -> str:
        return f"{self.task.slug}: {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.task.slug, self.slug])

    def clean(self) -> None:
        if self.opens and self.closes and self.closes <= self.opens:
            raise ValidationError({"closes": "The phase must close after it opens."})

    @property
    def rules(self) -> Rules:
        """The reference scorer that its gold selects. All datasets of a phase have the same."""
        return rules_in(self.datasets.exclude(gold="").values_list("measurable", flat=True).first() or {})

    @property
    def has_opened(self) -> bool:
        return self.opens <= timezone.now()

    @property
    def is_published(self) -> bool:
        """Published results are public and frozen."""
        return self.published_at is not None

    @property
    def is_withheld(self) -> bool:
        """A post-evaluation phase shows and takes nothing while its source is not published."""
        return self.source is not None and (not self.source.is_published or self.source.is_withheld)

    @property
    def why_withheld(self) -> str:
        if self.source is None or not self.is_withheld:
            return ""
        return f"{self.name} is closed and hidden until the results of {self.source.name} are published."

    @property
    def present_visibility(self) -> str:
        return self.Visibility.BLIND.value if self.is_withheld else self.visibility

    @property
    def present_access(self) -> DataAccess:
        """A post-evaluation phase has its source's data, and so gives it to nobody whom that refuses."""
        own = self.DataAccess(self.data_access)
        return max(own, self.source.present_access, key=lambda each: each.narrowness) if self.source else own

    @property
    def is_restricted(self) -> bool:
        return self.present_access != self.DataAccess.PUBLIC

    @property
    def audience(self) -> str:
        """Who gets the data, to stand in a sentence."""
        return ("anyone", "participants", "approved teams")[self.present_access.narrowness]

    @property
    def state(self) -> str:
        return self.state_until(self.closes)

    def state_until(self, closes: datetime | None) -> str:
        """The state for a team with this deadline."""
        if self.is_published and not self.is_withheld:
            return "published"
        if not self.has_opened:
            return "upcoming"
        return "closed" if self.is_withheld or (closes and has_passed(closes, timezone.now())) else "open"


class Dataset(models.Model):
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=100, help_text="Answer files are found by this name.")
    label = models.CharField(max_length=100, blank=True, help_text="Shown in tables of dataset sizes.")
    language = models.CharField(max_length=20, blank=True, help_text="A language code, such as es.")
    licence = models.TextField(blank=True, default="", help_text="Its name, such as CC BY-NC 4.0, or a link.")
    citation = models.TextField(
        blank=True,
        default="",
        help_text="A reference in plain text, or BibTeX.",
        validators=[bibtex.validate],
    )
    file_name = models.CharField(max_length=255, blank=True, editable=False)
    # Digests of texts in leaderboard.storage.files. Both are empty where only published figures exist.
    gold = StoredTextField(max_length=64, blank=True, editable=False)
    input = StoredTextField(max_length=64, blank=True, editable=False)
    # Gold's sizes, as scoring.analysis.statistics gives them.
    statistics = models.JSONField(default=dict, editable=False)
    # What gold has for the narrower scores: scoring.analysis.measurable.Measurable. Empty without gold.
    # See also `rules_in`.
    measurable = models.JSONField(default=dict, editable=False)
    # What spares requests from reading the texts: see organizing.gold.preparing. Empty until a job has.
    prepared = PreparedField(default=dict, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["phase", "name"], name="one_dataset_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def rules(self) -> Rules:
        return rules_in(self.measurable)


class Download(models.Model):
    """A file for participants, offered once its phase opens."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="downloads")
    slug = models.SlugField()
    title = models.CharField(max_length=200)
    file_name = models.CharField(max_length=255)
    blob = StoredBlobField(max_length=64, editable=False)
    size = models.PositiveBigIntegerField(editable=False)
    holds_gold = models.BooleanField(
        default=False, help_text="Offered only while the phase's gold is public."
    )
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["phase", "slug"], name="one_download_per_slug")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("download", args=[self.phase.task.slug, self.phase.slug, self.slug])
