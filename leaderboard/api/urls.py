from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from leaderboard.api import account, announcements, explanations, standings, tasks, terms
from leaderboard.api.base import AlwaysJson

TASK = "tasks/<slug:task>/"
PHASE = TASK + "phases/<slug:phase>/"

schema = SpectacularJSONAPIView.as_view(authentication_classes=[], content_negotiation_class=AlwaysJson)
# The split view keeps its script out of the page, as the content security policy demands.
docs = SpectacularSwaggerSplitView.as_view(url_name="api-schema", authentication_classes=[])

urlpatterns = [
    path("schema/", schema, name="api-schema"),
    path("docs/", docs, name="api-docs"),
    path("me/", account.Me.as_view(), name="api-me"),
    path("tokens/", account.Tokens.as_view(), name="api-tokens"),
    path("tokens/<int:id>/", account.Token.as_view(), name="api-token"),
    path("tasks/", tasks.Tasks.as_view(), name="api-tasks"),
    path(TASK, tasks.OneTask.as_view(), name="api-task"),
    path(TASK + "terms/", terms.Terms.as_view(), name="api-terms"),
    path(TASK + "news/", announcements.Announcements.as_view(), name="api-news"),
    path(PHASE + "downloads/<slug:download>/", tasks.DownloadFile.as_view(), name="api-download"),
    path(PHASE + "leaderboard/", standings.Leaderboard.as_view(), name="api-leaderboard"),
    path(PHASE + "runs/<int:run>/errors/", explanations.RunErrors.as_view(), name="api-errors"),
]
