"""What an organizer allows one team beyond a phase's rules."""

from django.core.validators import MinValueValidator
from django.db import models

from leaderboard.models import Phase, Team
from submissions.models.submissions import Submission


class Grant(models.Model):
    """Extra attempts, for any of the team's systems, used once the ordinary ones have run out.

    Revoking it leaves the attempts that were used, which may be none.
    """

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="grants")
    team = models.ForeignKey(Team, models.CASCADE, related_name="grants")
    attempts = models.PositiveSmallIntegerField(default=1, validators=[MinValueValidator(1)])
    reason = models.CharField(max_length=500)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.attempts} more for {self.team}"

    @property
    def used(self) -> int:
        """How many of its attempts are in use. A team's oldest grant is used first."""
        ours = {"phase": self.phase_id, "team": self.team_id}
        spent = Submission.objects.filter(**ours, uses_grant=True, status__in=Submission.CHARGED).count()
        older = sum(Grant.objects.filter(**ours, pk__lt=self.pk).values_list("attempts", flat=True))
        return min(self.attempts, max(0, spent - older))


class Extension(models.Model):
    """A later deadline for one team."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="extensions")
    team = models.ForeignKey(Team, models.CASCADE, related_name="extensions")
    closes = models.DateTimeField(help_text="In UTC.")
    reason = models.CharField(max_length=500)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["phase", "team"], name="one_extension_per_team")]

    def __str__(self) -> str:
        return f"Extension for {self.team}"
