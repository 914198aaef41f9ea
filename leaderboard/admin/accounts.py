"""Accounts, for superusers only. Groups and stored permissions mean nothing here, so they have no page."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase

from leaderboard import audit
from leaderboard.admin import edits
from leaderboard.admin.base import M, SteppedAdmin, actor_of
from leaderboard.admin.links import Link, page_of
from leaderboard.admin.steps import Group, Step
from leaderboard.participants import accounts


class OperatorAdmin(SteppedAdmin[M]):
    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        rows = super().get_queryset(request)
        return rows if request.user.is_superuser else rows.none()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        edits.record(None, actor_of(request), form.instance, edits.of(form))


class UserAdmin(OperatorAdmin[User]):
    summary_template = "admin/parts/user.html"
    fields = ["is_active", "is_staff", "is_superuser"]
    list_display = ["email", "is_active", "is_staff", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_staff", "is_superuser"]
    search_fields = ["email"]
    ordering = ["email"]

    def crumbs(self, row: User) -> list[Link]:
        return [Link(row.email or row.username, page_of(row))]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        # Nobody locks themselves out.
        return self.fields if obj == request.user else []


class EmailAddressAdmin(OperatorAdmin[EmailAddress]):
    fields = ["verified"]
    list_display = ["email", "primary", "verified"]
    list_filter = ["verified"]
    search_fields = ["email"]


class SocialAccountAdmin(OperatorAdmin[SocialAccount]):
    list_display = fields = readonly_fields = ("user", "provider", "uid")
    search_fields = ["user__email", "uid"]
    when_empty = "Nobody has signed in with ORCID or GitHub."


class PasswordLink(Step[User]):
    slug, label, group = "password-link", "Make a password link", Group.PEOPLE
    intro = "Whoever holds the link can set this account's password."

    def perform(self) -> HttpResponseBase:
        summary = f"A password link was made for {audit.name_of(self.subject)}."
        audit.record(None, self.actor, "password-link", summary, about=self.subject)
        return self.show_password_link(self.subject, accounts.password_path(self.subject))
