from django.contrib.auth.models import User
from django.db import models

from leaderboard.models.teams import one_plain_line


class ApiToken(models.Model):
    """Only a token's hash is kept, so it can be shown just once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    label = models.CharField(max_length=80, validators=[one_plain_line])
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.label
