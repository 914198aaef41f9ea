"""The outbox: what became of each message, and trying it again."""

from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.html import format_html

from leaderboard.admin.filters import TaskFilter, TeamFilter
from leaderboard.admin.records import RecordAdmin
from leaderboard.admin.steps import Group, Step
from leaderboard.errors import Conflict
from leaderboard.mail import outbox
from leaderboard.models import Mail
from leaderboard.organizing.wording import counted
from leaderboard.times import exact

NO_MAIL = "This site sends no mail, so nothing can be tried again."
NOT_AGAIN = (
    "Mail that was sent, is being sent, or failed and is about an account is not tried again. "
    "Nor is that of a withdrawn announcement."
)


class OutboxAdmin(RecordAdmin[Mail]):
    summary_template = "admin/parts/mail.html"
    list_display = ["subject", "address", "team", "queued", "outcome"]
    fields = readonly_fields = ("subject", "address", "team", "queued", "tries", "outcome")
    list_filter = ["status", TaskFilter, TeamFilter]
    list_select_related = ["team"]
    search_fields = ["address", "subject", "team__name"]
    actions = ["retry"]
    when_empty = "No mail is here."

    @admin.display(ordering="created_at")
    def queued(self, mail: Mail) -> str:
        return exact(mail.created_at)

    @admin.display(ordering="status")
    def outcome(self, mail: Mail) -> str:
        detail = {
            Mail.Status.WAITING: f"Next try at {exact(mail.due_at)}. {mail.error}",
            Mail.Status.SENT: f"The mail server accepted it at {exact(mail.due_at)}.",
            Mail.Status.FAILED: mail.error,
        }.get(Mail.Status(mail.status), "")
        return format_html('<span class="badge {0}">{0}</span> {1}', mail.status, detail)

    @admin.action(description="Try the selected mail again")
    def retry(self, request: HttpRequest, rows: QuerySet[Mail]) -> None:
        if not settings.MAIL_ENABLED:
            messages.error(request, NO_MAIL)
            return
        selected = rows.count()
        if count := outbox.retry(rows):
            messages.success(request, f"Queued again: {counted(count, 'message')}.")
        if count < selected:
            messages.warning(request, NOT_AGAIN)


class Retry(Step[Mail]):
    slug, label, group = "retry", "Try again", Group.RUN
    intro = "The message goes to the same address, with the text that it had then."

    @classmethod
    def offered(cls, subject: Mail) -> bool:
        return settings.MAIL_ENABLED and outbox.retriable(Mail.objects.filter(pk=subject.pk)).exists()

    def perform(self) -> HttpResponseBase:
        if not settings.MAIL_ENABLED:
            raise Conflict(NO_MAIL)
        if not outbox.retry(Mail.objects.filter(pk=self.subject.pk)):
            raise Conflict(NOT_AGAIN)
        return self.done("It is queued again.")
