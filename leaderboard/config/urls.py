from django.urls import include, path
from django.utils.module_loading import import_string

from leaderboard.admin.contents import CONTENTS
from leaderboard.admin.site import OrganizerSite

site = OrganizerSite(CONTENTS, import_string("submissions.admin.contents.CONTENTS"))

urlpatterns = [
    path("admin/", site.urls),
    path("accounts/", include("allauth.urls")),
    path("api/v1/", include("submissions.api.urls")),
    path("api/v1/", include("leaderboard.api.urls")),
    path("", include("submissions.views.urls")),
    path("", include("leaderboard.views.urls")),
]

handler400 = "leaderboard.views.errors.bad_request"
handler403 = "leaderboard.views.errors.forbidden"
handler404 = "leaderboard.views.errors.not_found"
handler500 = "leaderboard.views.errors.server_error"
