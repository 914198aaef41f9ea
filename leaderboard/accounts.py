"""Accounts made, recovered and deleted without a mail server."""

import uuid

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.urls import reverse

from leaderboard.access import managed_tasks
from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.models import Task


@transaction.atomic
def get_or_create_account(email: str) -> tuple[User, bool]:
    """The account with this address, and whether it is new. A new one has no password yet."""
    email = email.strip().lower()
    try:
        validate_email(email)
    except ValidationError as error:
        raise Invalid(f"{email!r} is not an email address.", field="email") from error
    if user := User.objects.filter(email__iexact=email).first():
        return user, False
    user = User.objects.create_user(username=email if len(email) <= 150 else uuid.uuid4().hex, email=email)
    # Whoever runs the site vouches for the address.
    EmailAddress.objects.create(user=user, email=email, primary=True, verified=True)
    return user, True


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


def password_path_for_organizer(user: User, *, organizer: User) -> str:
    """Whoever holds the link owns the account, so it must open nothing beyond the organizer's own tasks."""
    tasks = managed_tasks(organizer)
    within_reach = (
        not user.is_staff
        and not managed_tasks(user).exists()
        and user.memberships.exists()
        and not user.memberships.exclude(task__in=tasks).exists()
    )
    if not (organizer.is_superuser or within_reach):
        raise NotAllowed(
            f"{user.email} also has a part in other tasks. Ask the site's operator for the link."
        )
    return password_path(user)


@transaction.atomic
def delete_account(user: User) -> None:
    """Remove the person, their tokens and memberships. Teams, uploads and results stay."""
    for task in user.organized_tasks.filter(archived=False):
        if task.organizers.count() == 1:
            raise Conflict(f"You are the only organizer of {task.title}. Add another, or archive it, first.")
    user.delete()
