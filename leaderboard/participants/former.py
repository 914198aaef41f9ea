"""People who went from a team that binds its members, and knowing them again under a new account."""

import hmac

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.db.models import QuerySet

from leaderboard.models import FormerMember, Task, Team


def of(user: User, task: Task) -> QuerySet[FormerMember]:
    """The teams of the task that removed this account."""
    return user.former_memberships.filter(team__task=task).select_related("team")


def keep_trace(user: User, team: Team) -> None:
    """Keep keyed hashes of the addresses of an account that is about to be deleted."""
    trace = of(user, team.task).filter(team=team).first() or FormerMember(team=team)
    trace.user, trace.fingerprints = None, _fingerprints(_identities(user), trace.key)
    trace.save()


def deleted(task: Task) -> QuerySet[FormerMember]:
    return FormerMember.objects.filter(team__task=task, user=None)


def traces_of(user: User, task: Task) -> list[FormerMember]:
    """What deleted accounts with one of this account's addresses left in the task."""
    traces = list(deleted(task).select_related("team"))
    identities = _identities(user) if traces else set()
    return [trace for trace in traces if set(trace.fingerprints) & set(_fingerprints(identities, trace.key))]


def returned(task: Task) -> QuerySet[FormerMember]:
    """Those who deleted their account and are in another team with a new one."""
    traces = FormerMember.objects.filter(team__task=task).exclude(returned_as=None)
    return traces.select_related("team", "returned_as__team", "returned_as__user")


def _identities(user: User) -> set[str]:
    """Its mailboxes, `ann+2@example.org` being `ann@example.org`, and its ORCID and GitHub ids."""
    addresses = {user.email, *EmailAddress.objects.filter(user=user).values_list("email", flat=True)} - {""}
    parts = (address.casefold().rpartition("@") for address in addresses)
    mailboxes = {f"{local.partition('+')[0]}@{domain}" for local, _, domain in parts}
    return mailboxes | {f"{login.provider}:{login.uid}" for login in SocialAccount.objects.filter(user=user)}


def _fingerprints(identities: set[str], key: str) -> list[str]:
    return sorted(hmac.digest(key.encode(), identity.encode(), "sha256").hex() for identity in identities)
