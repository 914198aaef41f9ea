from django.urls import include, path

from leaderboard.views import accounts, announcements, citing, systems, tasks
from leaderboard.views.terms import terms_page

urlpatterns = [
    path("", tasks.home, name="home"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/<int:pk>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("cite/<slug:task>/", citing.page, name="cite"),
    path("cite/<slug:task>.bib", citing.bib, name="cite-bib"),
    path("tasks/<slug:task>/", tasks.task_home, name="task"),
    # Below "team", which no phase can have as its slug.
    path("tasks/<slug:task>/team/terms/", terms_page, name="terms"),
    # Not news/ itself, which may be a phase.
    path("tasks/<slug:task>/news.atom", announcements.feed, name="news-feed"),
    path("tasks/<slug:task>/news/<int:pk>/", announcements.announcement, name="announcement"),
    path("tasks/<slug:task>/systems/<int:pk>/results/", systems.system_page, name="system-page"),
    path("tasks/<slug:task>/pages/<slug:slug>/", tasks.page, name="page"),
    path("tasks/<slug:task>/<slug:phase>/downloads/<slug:slug>/", tasks.download, name="download"),
    path("tasks/<slug:task>/<slug:phase>/", include("leaderboard.views.results.urls")),
]
