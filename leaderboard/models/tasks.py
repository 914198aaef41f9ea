"""A shared task and what describes it."""

import uuid

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from leaderboard import bibtex
from leaderboard.models.markdown import MarkdownField
from scoring.formats import Format
from scoring.settings import ALLOWED_SETTINGS, SETTINGS, Rules


class Task(models.Model):
    class Approval(models.TextChoices):
        AUTOMATIC = "automatic", "Teams can submit at once"
        MANUAL = "manual", "An organizer approves each team"

    slug = models.SlugField(unique=True, help_text="The task's name in addresses and commands.")
    title = models.CharField(max_length=200)
    description = MarkdownField(blank=True, help_text="Markdown, shown at the top of the task's page.")
    terms = MarkdownField(blank=True, help_text="Markdown. Each participant accepts these on joining.")
    citation = models.TextField(
        "how to cite",
        blank=True,
        default="",
        validators=[bibtex.validate],
        help_text="BibTeX, or a reference in plain text. Empty: the task's title, year and address.",
    )
    primary = models.CharField(
        "primary setting",
        max_length=20,
        choices=[(setting.name, setting.name) for setting in SETTINGS],
        default="head",
        help_text="Systems are ranked by the macro-averaged CoNLL F1 in this setting.",
    )
    approval = models.CharField(max_length=10, choices=Approval, default=Approval.AUTOMATIC)
    max_systems = models.PositiveSmallIntegerField("systems per team", default=10)
    listed = models.BooleanField(default=True, help_text="Until this is on, only organizers see the task.")
    archived = models.BooleanField(default=False, help_text="An archived task takes no teams or uploads.")
    organizers = models.ManyToManyField(User, blank=True, related_name="organized_tasks")
    # Replaced whenever anything that a table shows changes: the key of caches and ETags.
    revision = models.UUIDField(default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["archived", "-created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.slug])

    @property
    def terms_text(self) -> str:
        """The terms as their versions are compared: a browser changes line breaks and outer spaces."""
        return self.terms.replace("\r\n", "\n").strip()

    def clean(self) -> None:
        for phase in self.phases.all() if self.pk else ():
            if reason := why_not_allowed(self.primary, phase.rules, phase.name):
                raise ValidationError({"primary": reason})


def why_not_allowed(setting: str, rules: Rules, phase_name: str) -> str:
    """Why gold under these rules has no score in a known setting, or "" if it has one."""
    allowed = [each.name for each in ALLOWED_SETTINGS[rules]]
    if setting in allowed or all(setting != each.name for each in SETTINGS):
        return ""
    return (
        f"The setting “{setting}” needs the heads of mentions, and the gold of {phase_name} has none, "
        f"since it is in CoNLL-2012 or JSON. Choose {' or '.join(allowed)}."
    )


class Page(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="pages")
    slug = models.SlugField()
    title = models.CharField(max_length=200)
    body = MarkdownField(help_text="Markdown.")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_page_per_slug")]

    def __str__(self) -> str:
        return self.title


def only_conllu() -> list[str]:
    return [Format.CONLLU.value]


class Track(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="tracks")
    slug = models.SlugField()
    name = models.CharField(max_length=100)
    description = MarkdownField(blank=True, help_text="Markdown.")
    formats = models.JSONField(default=only_conllu, help_text="The answer formats that the track takes.")
    dashed = models.BooleanField(default=False, help_text="Draw its systems with dashed lines, as for LLMs.")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_track_per_slug")]

    def __str__(self) -> str:
        return self.name

    @property
    def accepted_formats(self) -> tuple[Format, ...]:
        return tuple(Format(name) for name in self.formats)


class FactField(models.Model):
    """One question on the systems' fact sheet."""

    class Table(models.TextChoices):
        TECHNIQUES = "techniques"
        MODELS = "models"
        TRAINING = "training"

    task = models.ForeignKey(Task, models.CASCADE, related_name="fact_fields")
    slug = models.SlugField(help_text="Answers are stored under this key: keep it when you reword the label.")
    label = models.CharField(max_length=100)
    hint = models.CharField(max_length=200, blank=True)
    table = models.CharField(max_length=12, choices=Table, help_text="The findings table that shows it.")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_fact_per_slug")]

    def __str__(self) -> str:
        return self.label
