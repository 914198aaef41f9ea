from django.urls import path

from leaderboard.api.urls import PHASE, TASK
from submissions.api import phases, submissions, systems, teams, uploads

ONE = "submissions/<int:id>/"

urlpatterns = [
    path("join/", teams.Join.as_view(), name="api-join"),
    path(TASK + "team/", teams.OwnTeam.as_view(), name="api-team"),
    path(TASK + "team/invitation/", teams.Invite.as_view(), name="api-invite"),
    path(TASK + "team/leave/", teams.Leave.as_view(), name="api-leave"),
    path(TASK + "team/remove/", teams.Remove.as_view(), name="api-remove-member"),
    path(TASK + "systems/", systems.Systems.as_view(), name="api-systems"),
    path(TASK + "systems/<int:id>/", systems.OneSystem.as_view(), name="api-system"),
    path(TASK + "phases/", phases.Phases.as_view(), name="api-phases"),
    path(PHASE, phases.OnePhase.as_view(), name="api-phase"),
    path(PHASE + "quotas/", phases.Quotas.as_view(), name="api-quotas"),
    path(PHASE + "submissions/", uploads.Submissions.as_view(), name="api-submit"),
    path(PHASE + "checks/", uploads.Checks.as_view(), name="api-checks"),
    path("submissions/", submissions.AllSubmissions.as_view(), name="api-submissions"),
    path(ONE, submissions.OneSubmission.as_view(), name="api-submission"),
    path(ONE + "upload/", submissions.Original.as_view(), name="api-upload"),
    path(ONE + "restored/<str:dataset>/", submissions.Restored.as_view(), name="api-restored"),
    path(ONE + "choose/", submissions.Choose.as_view(), name="api-choose"),
]
