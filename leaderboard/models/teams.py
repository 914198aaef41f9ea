"""Teams, their members and their systems."""

import secrets

from django.contrib.auth.models import User
from django.core.validators import RegexValidator, URLValidator
from django.db import models

from leaderboard.models.tasks import Task, Track

# Control characters and direction overrides would garble the tables around a name.
one_plain_line = RegexValidator(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]",
    "Use one line of text, with no control characters.",
    inverse_match=True,
)


class Team(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", "awaiting approval"
        APPROVED = "approved", "approved"
        SUSPENDED = "suspended", "suspended"

    task = models.ForeignKey(Task, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=80, validators=[one_plain_line])
    affiliation = models.CharField(max_length=200, blank=True, validators=[one_plain_line])
    approved = models.BooleanField(default=False, help_text="Only an approved team can upload.")
    suspended = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            # The databases fold letter case differently, so `teams.check_name_is_free` does the rest.
            models.UniqueConstraint(fields=["task", "name"], name="one_team_per_exact_name"),
            models.CheckConstraint(
                condition=~models.Q(approved=True, suspended=True), name="suspended_is_not_approved"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def status(self) -> Status:
        if self.suspended:
            return self.Status.SUSPENDED
        return self.Status.APPROVED if self.approved else self.Status.WAITING


class Membership(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    # Repeats the team's task, so that the database can hold "one team per person and task".
    task = models.ForeignKey(Task, models.CASCADE, related_name="memberships")
    joined_at = models.DateTimeField(auto_now_add=True)
    # Empty for a member whom an organizer added.
    accepted_terms_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "task"], name="one_team_per_person")]

    def __str__(self) -> str:
        return f"{self.user.email} in {self.team}"


def new_code() -> str:
    return secrets.token_urlsafe(24)


class Invitation(models.Model):
    """A team's current link for joining it."""

    team = models.OneToOneField(Team, models.CASCADE, related_name="invitation")
    code = models.CharField(max_length=64, unique=True, default=new_code)
    expires_at = models.DateTimeField()
    # Those who opened the link before they could sign in. Signing in, in any browser, leads back to it.
    invitees = models.ManyToManyField(User, related_name="invitations")

    def __str__(self) -> str:
        return f"Invitation to {self.team}"


class FormerMember(models.Model):
    """Someone who went from a team that binds its members: it removed them, or they deleted the account."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="former_members")
    # Empty once the account is deleted.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="former_memberships")
    # Keyed hashes of a deleted account's addresses. The key is here because backups omit the site's secret.
    fingerprints = models.JSONField(default=list)
    key = models.CharField(max_length=64, default=new_code)
    # Where a new account with one of those addresses takes part.
    returned_as = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="earlier")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Former member of {self.team}"


class System(models.Model):
    class Kind(models.TextChoices):
        ENTRY = "entry"
        BASELINE = "baseline"
        REFERENCE = "reference"

    task = models.ForeignKey(Task, models.CASCADE, related_name="systems")
    track = models.ForeignKey(Track, models.RESTRICT, related_name="systems")
    # Baselines and published figures have no team.
    team = models.ForeignKey(Team, models.RESTRICT, null=True, blank=True, related_name="systems")
    name = models.CharField(max_length=80, validators=[one_plain_line])
    kind = models.CharField(
        max_length=9, choices=Kind, default=Kind.ENTRY, help_text="Only entries are ranked."
    )
    url = models.URLField(
        "paper or code", max_length=500, blank=True, validators=[URLValidator(["http", "https"])]
    )
    # Answers by FactField.slug.
    facts = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["team", "name"], name="one_system_per_name"),
            models.UniqueConstraint(
                fields=["task", "name"], condition=models.Q(team=None), name="one_teamless_system_per_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name
