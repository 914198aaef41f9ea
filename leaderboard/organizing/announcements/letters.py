"""Mailing an announcement: `letter` is what an organizer previews, and `send` queues exactly that."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit, preconditions
from leaderboard.errors import Conflict
from leaderboard.mail import notices, outbox
from leaderboard.models import Announcement, Mail, Team
from leaderboard.organizing.wording import counted


@dataclass(frozen=True, slots=True)
class Audience:
    """The members of one team."""

    team: Team
    recipients: list[User]
    mailed_before: list[User]


@dataclass(frozen=True, slots=True)
class Letter:
    subject: str
    body: str
    audiences: list[Audience]

    @property
    def count(self) -> int:
        return sum(len(audience.recipients) for audience in self.audiences)

    def in_words(self) -> list[str]:
        """All that would leave the site. Consent holds for exactly this."""
        addresses = [user.email for audience in self.audiences for user in audience.recipients]
        return [f"Subject: {self.subject}", self.body, *(f"To: {address}" for address in sorted(addresses))]


def why_not(announcement: Announcement) -> str:
    if not settings.MAIL_ENABLED:
        return "This site sends no mail."
    if not announcement.is_published:
        return "Only a published announcement can be mailed."
    if not announcement.task.listed:
        return "The task is unlisted, so teams could not open the link in the mail. List it first."
    return ""


def letter(announcement: Announcement, teams: Collection[Team]) -> Letter:
    """To those members of the teams who have not been mailed this announcement."""
    if reason := why_not(announcement):
        raise Conflict(reason)
    before = set(announcement.mailed_to.all())
    audiences = []
    for team in teams:
        people = notices.members(team).order_by("email")
        new, old = (
            [user for user in people if user not in before],
            [user for user in people if user in before],
        )
        audiences.append(Audience(team, new, old))
    subject = f"{announcement.task.title}: {announcement.title}"
    # A link such as [rules](/tasks/crac/) leads nowhere from a mailbox.
    body = re.sub(r"(?<=\]\()(?=/(?!/))", settings.SITE_URL, announcement.body)
    made = Letter(*notices.framed(subject, body, announcement.get_absolute_url()), audiences)
    if made.count:
        return made
    if any(audience.mailed_before for audience in audiences):
        raise Conflict("Everyone in these teams has been mailed this already, and nobody gets it twice.")
    raise Conflict("There is nobody to tell by mail.")


@transaction.atomic
def send(announcement: Announcement, previewed: Letter, *, actor: User | None) -> None:
    preconditions.hold(announcement)
    if letter(announcement, [each.team for each in previewed.audiences]).in_words() != previewed.in_words():
        raise Conflict("The text or the recipients have changed since the preview. Preview it again.")
    task, text = announcement.task, {"subject": previewed.subject, "body": previewed.body}
    told = [audience for audience in previewed.audiences if audience.recipients]
    for audience in told:
        for user in audience.recipients:
            to = {"team": audience.team, "user": user, "address": user.email}
            outbox.add(Mail(task=task, announcement=announcement, **to, **text))
        announcement.mailed_to.add(*audience.recipients)
    summary = (
        f"The announcement “{announcement}” was queued as {counted(previewed.count, 'message')} "
        f"to {counted(len(told), 'team')}."
    )
    changes = [audit.Change(f"Recipients in {each.team}", None, each.recipients) for each in told]
    audit.record(task, actor, "mail-announcement", summary, about=announcement, changes=changes)
