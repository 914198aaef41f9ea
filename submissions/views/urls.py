from django.urls import path

from submissions.views import health, submissions, team, upload

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("healthz/queue", health.queue, name="queue-health"),
    path("tasks/<slug:task>/team/", team.team_page, name="team"),
    path("tasks/<slug:task>/team/leave/", team.leave, name="leave-team"),
    path("tasks/<slug:task>/systems/<int:pk>/delete/", team.delete_system, name="delete-system"),
    path("tasks/<slug:task>/<slug:phase>/submit/", upload.upload, name="submit"),
    path("submissions/<int:pk>/", submissions.detail, name="submission"),
    path("submissions/<int:pk>/upload.zip", submissions.original, name="submission-upload"),
    path(
        "submissions/<int:pk>/restored/<str:dataset>.conllu", submissions.restored, name="submission-restored"
    ),
    path("submissions/<int:pk>/submit/", submissions.submit_checked, name="submit-checked"),
    path("submissions/<int:pk>/choose/", submissions.choose, name="choose"),
]
