"""Tasks, and the files that their phases offer."""

from django.http import FileResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from leaderboard import access
from leaderboard.api.base import PublicView
from leaderboard.api.schema import FILE, operation
from leaderboard.models import FactField, Task, Track
from leaderboard.organizing import disclosures
from leaderboard.participants import terms
from leaderboard.storage import files
from leaderboard.views.responses import attachment
from scoring.formats import Format


class TrackSerializer(serializers.ModelSerializer[Track]):
    formats = serializers.ListField(
        child=serializers.CharField(),
        help_text=f"Some of {', '.join(f'`{format}`' for format in Format)}. Each includes its dialects.",
    )

    class Meta:
        model = Track
        fields = ["slug", "name", "description", "formats"]


class FactFieldSerializer(serializers.ModelSerializer[FactField]):
    class Meta:
        model = FactField
        fields = ["slug", "label", "hint"]


class TaskSerializer(serializers.ModelSerializer[Task]):
    tracks = TrackSerializer(many=True)
    fact_fields = FactFieldSerializer(many=True)
    terms_version = serializers.SerializerMethodField(help_text="Null if the task has no terms.")

    def get_terms_version(self, task: Task) -> int | None:
        version = terms.current(task)
        return version.number if version else None

    class Meta:
        model = Task
        fields = [
            *("slug", "title", "description", "terms", "primary", "approval", "max_systems", "archived"),
            *("tracks", "fact_fields", "terms_version"),
        ]


class Tasks(PublicView):
    @operation("tasks_list", "The tasks on this site", TaskSerializer(many=True))
    def get(self, request: Request) -> Response:
        tasks = access.visible_tasks(request.user).prefetch_related("tracks", "fact_fields")
        return self.paginated(TaskSerializer(self.page(tasks), many=True))


class OneTask(PublicView):
    @operation("tasks_read", "A task, its tracks and the fields of its fact sheet", TaskSerializer)
    def get(self, request: Request, task: str) -> Response:
        return Response(TaskSerializer(access.get_task(request.user, task)).data)


class DownloadFile(PublicView):
    @operation("tasks_download", "Fetch one of a phase's downloads", FILE)
    def get(self, request: Request, task: str, phase: str, download: str) -> FileResponse:
        item = access.get_download(request.user, access.get_phase(request.user, task, phase), download)
        file = files.open_blob(item.blob)
        disclosures.downloaded(request.user, item)
        return attachment(file, item.file_name)
