from django.urls import path

from submissions.views import health, leaving, submissions, systems, teams, upload

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("healthz/queue", health.queue, name="queue-health"),
    path("tasks/<slug:task>/team/", teams.team_page, name="team"),
    path("tasks/<slug:task>/team/leave/", leaving.leave, name="leave-team"),
    path("tasks/<slug:task>/team/members/<int:pk>/remove/", leaving.remove_member, name="remove-member"),
    path("account/delete/", leaving.delete_account, name="delete-account"),
    path("join/<slug:code>/", teams.join, name="join"),
    path("tasks/<slug:task>/team/create/", teams.create, name="create-team"),
    path("tasks/<slug:task>/team/invite/", teams.invite, name="invite"),
    path("tasks/<slug:task>/systems/add/", systems.add, name="add-system"),
    path("tasks/<slug:task>/systems/<int:pk>/", systems.edit, name="system"),
    path("tasks/<slug:task>/systems/<int:pk>/delete/", systems.delete, name="delete-system"),
    path("tasks/<slug:task>/<slug:phase>/submit/", upload.upload, name="submit"),
    path("submissions/<int:pk>/", submissions.detail, name="submission"),
    path("submissions/<int:pk>/upload.zip", submissions.original, name="submission-upload"),
    path(
        "submissions/<int:pk>/restored/<str:dataset>.conllu", submissions.restored, name="submission-restored"
    ),
    path("submissions/<int:pk>/submit/", submissions.submit_checked, name="submit-checked"),
    path("submissions/<int:pk>/choose/", submissions.choose, name="choose"),
]
