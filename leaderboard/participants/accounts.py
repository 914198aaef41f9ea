"""Accounts made and recovered without a mail server.

Without mail, anyone can sign up under any address. An address is *verified* only by mail or by the operator,
and an account gains nothing on the strength of one that is not.
"""

import uuid
from dataclasses import dataclass
from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.urls import reverse

from leaderboard import audit
from leaderboard.access import managed_tasks
from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.models import Membership, Task
from leaderboard.participants import teams
from leaderboard.times import exact

MAX_EMAIL_LENGTH = 254
# An account and a membership this close in time were made by one step.
_ONE_STEP = timedelta(seconds=10)


@dataclass(frozen=True, slots=True)
class Admitted:
    user: User
    # Only for an account made just now: any other is already someone's.
    password_path: str


def find_account(email: str) -> User | None:
    """By an address in lower case."""
    owners = User.objects.filter(emailaddress__email=email, emailaddress__verified=True)
    return owners.first() or User.objects.filter(email__iexact=email).first()


@transaction.atomic
def get_or_create_account(email: str, *, verified: bool = True) -> tuple[User, bool]:
    """The account with this address, and whether it is new. A new one has no password yet."""
    email = _address(email)
    if user := find_account(email):
        return user, False
    # Someone who has changed their address keeps the old one as their username.
    is_free = len(email) <= 150 and not User.objects.filter(username=email).exists()
    user = User.objects.create_user(username=email if is_free else uuid.uuid4().hex, email=email)
    EmailAddress.objects.create(user=user, email=email, primary=True, verified=verified)
    return user, True


def admit(email: str, *, recognized: bool) -> Admitted:
    """The account that an organizer adds. `recognized`: the person has told them that it is theirs."""
    # Not verified, since the organizer could use the link themselves.
    user, is_new = get_or_create_account(email, verified=False)
    if not (is_new or recognized or _is_verified(user, email)):
        raise Conflict(
            f"An account for {user.email} was made on {exact(user.date_joined)}, and the site has not "
            "checked whose it is. Ask the person whether they can sign in to it. If so, tick this box.",
            field="recognized",
        )
    return Admitted(user, password_path(user) if is_new else "")


@transaction.atomic
def appoint_organizer(email: str, task: Task | None = None) -> User:
    """The operator's act. Whoever held an unverified account is shut out, until a link sets its password."""
    user, _ = get_or_create_account(email)
    if not _is_verified(user, email):
        user.set_unusable_password()
        user.save(update_fields=["password"])
        user.api_tokens.all().delete()
        teams.revoke_invitations_seen_by(user)
        SocialAccount.objects.filter(user=user).delete()
        EmailAddress.objects.filter(user=user).delete()
        EmailAddress.objects.create(user=user, email=_address(email), primary=True, verified=True)
        summary = f"The unconfirmed account {user.email} lost its password, tokens and other addresses."
        audit.record(None, None, "take-over", summary, about=user)
    if not (task.organizers.contains(user) if task else user.is_staff):
        summary = f"{user.email} became an organizer, by a command."
        audit.record(task, None, "add-organizer", summary, about=user)
    make_organizer(user, task)
    return user


def make_organizer(user: User, task: Task | None = None) -> None:
    """Let a person into the admin, where they manage their own tasks."""
    user.is_staff = True
    user.save(update_fields=["is_staff"])
    if task:
        task.organizers.add(user)


def password_path(user: User) -> str:
    """The path of a page, good for one use within three days, that sets the account's password."""
    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(user), "key": key})


def password_path_for_member(membership: Membership, *, actor: User) -> str:
    """Whoever holds the link owns the account, so it must open nothing beyond the actor's own tasks."""
    user = membership.user
    if not actor.is_superuser:
        organizes = user.is_staff or managed_tasks(user).exists()
        if organizes or user.memberships.exclude(task__in=managed_tasks(actor)).exists():
            raise NotAllowed(
                f"{user.email} also has a part in other tasks. Ask the site's operator for the link."
            )
        # Anyone can be added to a team by address, so that alone must not hand their account over.
        joined_freely = membership.accepted_terms_at is not None
        if not joined_freely and membership.joined_at - user.date_joined >= _ONE_STEP:
            raise NotAllowed(f"{user.email} had an account before being added. Ask the site's operator.")
    summary = f"A password link was made for {user.email}."
    audit.record(membership.task, actor, "password-link", summary, about=membership.team)
    return password_path(user)


def why_indispensable(user: User) -> str:
    """Why the account cannot be deleted. Empty if it can."""
    for task in user.organized_tasks.filter(archived=False):
        if task.organizers.count() == 1:
            return f"{user.email} is the only organizer of {task.title}. Add another, or archive it, first."
    return ""


def _address(text: str) -> str:
    email = text.strip().lower()
    if len(email) > MAX_EMAIL_LENGTH:
        raise Invalid(f"An email address has at most {MAX_EMAIL_LENGTH} characters.", field="email")
    try:
        validate_email(email)
    except ValidationError as error:
        raise Invalid(f"{email!r} is not an email address.", field="email") from error
    return email


def _is_verified(user: User, email: str) -> bool:
    return bool(EmailAddress.objects.filter(user=user, email=_address(email), verified=True).exists())
