"""An announcement's page, and the steps that write, publish, mail and withdraw it."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponseBase

from leaderboard.admin.base import TaskPartAdmin
from leaderboard.admin.fields import LinesField, reason_field
from leaderboard.admin.filters import TaskFilter
from leaderboard.admin.links import Link, list_of
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Announcement, Mail, Task
from leaderboard.organizing.announcements import changes, letters
from leaderboard.organizing.wording import counted
from leaderboard.times import exact


class AnnouncementAdmin(TaskPartAdmin[Announcement]):
    summary_template = "admin/parts/announcement.html"
    fieldsets = [("Edit", {"fields": ["title", "body"]})]
    list_display = ["title", "task", "status", "date"]
    list_filter = [TaskFilter, "status"]
    list_select_related = ["task"]
    search_fields = ["title", "body"]
    when_empty = "No announcement yet. Write one on a task's page."

    @admin.display(ordering="published_at")
    def date(self, announcement: Announcement) -> str | None:
        return exact(announcement.published_at) if announcement.published_at else None

    def crumbs(self, row: Announcement) -> list[Link]:
        task, own = super().crumbs(row)
        return [task, Link("Announcements", list_of(Announcement, task=row.task_id)), own]

    def links(self, row: Announcement) -> list[Link]:
        public = [Link("Public page", row.get_absolute_url())] if row.is_published else []
        outbox = [Link("Outbox", list_of(Mail, task=row.task_id))] if row.outbox.exists() else []
        return [*public, *outbox, *super().links(row)]

    def effects(self, stored: Announcement, edited: Announcement) -> Iterable[str]:
        if stored.is_published and (stored.title, stored.body) != (edited.title, edited.body):
            yield "It is published: readers see the new words at once, marked as edited."
            if stored.mailed_to.exists():
                yield "Mail that is queued or sent keeps the old words, and nobody is mailed again."

    def save_model(self, request: HttpRequest, obj: Announcement, form: Any, change: bool) -> None:
        changes.edit(obj, form.changed_data)


class Write(Step[Task]):
    slug, label, group = "announce", "Write an announcement", Group.RUN
    intro = "It begins as a draft, which only organizers see. Then you can publish it, and mail it to teams."
    button = "Save the draft"

    def set_up(self) -> None:
        self.fields |= forms.fields_for_model(
            Announcement, ["title", "body"], field_classes={"body": LinesField}
        )

    def shown(self) -> Mapping[str, object]:
        return {}

    def perform(self) -> HttpResponseBase:
        draft = changes.write(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("The draft is saved.", draft)


class AnnouncementStep(Step[Announcement]):
    group = Group.RUN
    page = "admin/steps/announcement.html"

    @classmethod
    def why_not(cls, subject: Announcement) -> str:
        return f"It is {'a draft' if subject.status == Announcement.Status.DRAFT else subject.status}."


class Publish(AnnouncementStep):
    slug, label = "publish", "Publish"
    intro = "Anyone who sees the task can then read this on its page and in its feed. It sends no mail."

    @classmethod
    def offered(cls, subject: Announcement) -> bool:
        return not subject.is_published

    @classmethod
    def advice(cls, subject: Announcement) -> str:
        is_ready = subject.status == Announcement.Status.DRAFT and not subject.outdated
        return "Only organizers see this draft. Publish it when it is ready." if is_ready else ""

    def effects(self) -> Iterable[str]:
        if self.subject.outdated:
            yield "What this draft tells of has changed again since it was edited, so it may be wrong."

    def perform(self) -> HttpResponseBase:
        changes.publish(self.subject, actor=self.actor)
        hidden = "" if self.subject.task.listed else " Only organizers see it until the task is listed."
        return self.done(f"It is published.{hidden}")


class MailToTeams(AnnouncementStep):
    slug, label = "mail", "Mail to teams"
    page = "admin/steps/mail_announcement.html"
    intro = "Each member gets a message of their own. Nobody gets the same announcement twice."
    button = "Preview"

    @classmethod
    def offered(cls, subject: Announcement) -> bool:
        return not letters.why_not(subject)

    @classmethod
    def why_not(cls, subject: Announcement) -> str:
        return letters.why_not(subject)

    def set_up(self) -> None:
        teams = forms.ModelMultipleChoiceField(
            self.subject.task.teams.all(),
            label="Only these teams",
            help_text="Tick none to mail all teams. The announcement itself is public either way.",
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
        teams.label_from_instance = lambda team: f"{team}{'' if team.approved else f' ({team.status.label})'}"  # type: ignore[method-assign, assignment]
        self.fields["teams"] = teams
        self.letter: letters.Letter | None = None
        # Mail cannot be taken back, so a request without a snapshot is asked too.
        self.guard.seen = self.seen or {}

    def effects(self) -> Iterable[str]:
        self.letter = letters.letter(
            self.subject, self.cleaned_data["teams"] or self.subject.task.teams.all()
        )
        return self.letter.in_words()

    def perform(self) -> HttpResponseBase:
        assert self.letter
        letters.send(self.subject, self.letter, actor=self.actor)
        return self.done(f"Queued: {counted(self.letter.count, 'message')}.")


class Withdraw(AnnouncementStep):
    slug, label = "withdraw", "Withdraw"
    intro = (
        "It leaves the task's page, the feed and the API, and its mail that still waits is stopped. "
        "Sent mail and feed readers' copies stay. You can publish it again."
    )
    reason = reason_field()

    @classmethod
    def offered(cls, subject: Announcement) -> bool:
        return subject.is_published

    def perform(self) -> HttpResponseBase:
        stopped = changes.withdraw(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(
            "It is withdrawn." + (f" That stopped {counted(stopped, 'message')}." if stopped else "")
        )


class Discard(AnnouncementStep):
    slug, label = "discard", "Discard the draft"
    intro = "The audit log keeps its text."

    @classmethod
    def offered(cls, subject: Announcement) -> bool:
        return subject.status == Announcement.Status.DRAFT

    def perform(self) -> HttpResponseBase:
        changes.discard(self.subject, actor=self.actor)
        return self.done("The draft was discarded.", self.subject.task)
