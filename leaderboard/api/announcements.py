"""A task's news."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from leaderboard import access
from leaderboard.api.base import PublicView
from leaderboard.api.schema import operation
from leaderboard.models import Announcement


class AnnouncementSerializer(serializers.ModelSerializer[Announcement]):
    body = serializers.CharField(help_text="Markdown.")
    edited_at = serializers.DateTimeField(
        source="revised_at", allow_null=True, help_text="Its last edit since it was published."
    )

    class Meta:
        model = Announcement
        fields = ["id", "title", "body", "published_at", "edited_at"]


class Announcements(PublicView):
    @operation("tasks_news", "A task's announcements, the newest first", AnnouncementSerializer(many=True))
    def get(self, request: Request, task: str) -> Response:
        published = access.get_task(request.user, task).announcements.published()
        return self.paginated(AnnouncementSerializer(self.page(published), many=True))
