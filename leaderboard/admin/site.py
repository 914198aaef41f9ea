"""The admin site. Rights follow from `access.managed_tasks`, not from stored permissions."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver

from leaderboard import access

# `view_on_site` redirects to any object's address, an invitation's too. Accounts are allauth's job.
UNWANTED = ("view_on_site", "autocomplete", "password_change", "password_change_done")


class OrganizerSite(admin.AdminSite):
    site_header = site_title = settings.SITE_NAME
    index_title = "Your tasks"
    index_template = app_index_template = "admin/home.html"
    enable_nav_sidebar = False
    empty_value_display = "–"

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [url for url in super().get_urls() if getattr(url, "name", "") not in UNWANTED]

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        # The admin's own form would bypass allauth's limits.
        response: HttpResponse = secure_admin_login(lambda _: redirect("admin:index"))(request)
        return response

    def logout(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return redirect("account_logout")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        tasks = access.managed_tasks(request.user).prefetch_related("phases")
        return super().each_context(request) | {"managed_tasks": tasks}


site = OrganizerSite(name="admin")
