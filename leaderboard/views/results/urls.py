"""The pages below /tasks/{task}/{phase}/."""

from django.urls import path

from leaderboard.views import tasks

urlpatterns = [path("", tasks.home, name="leaderboard")]
