"""A step: one button on an object's page, with the page that explains it and the form that does it."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from enum import Enum
from typing import Any, ClassVar, Generic, TypeVar

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import models, transaction
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from leaderboard import preconditions
from leaderboard.admin.links import page_of
from leaderboard.errors import Declined, Unavailable
from leaderboard.participants.accounts import Admitted
from leaderboard.views.forms import Form
from leaderboard.views.guard import Guard
from leaderboard.views.responses import SignedInRequest

M = TypeVar("M", bound=models.Model)


class Group(Enum):
    PREPARE = "Prepare"
    RUN = "Run"
    PEOPLE = "People"
    CLOSE = "Close"
    MORE = "More"


class Step(Form, Generic[M]):
    slug: ClassVar[str]
    label: ClassVar[str]
    group: ClassVar[Group] = Group.MORE
    intro: ClassVar[str] = ""
    page: ClassVar[str] = "admin/steps/form.html"
    # A step that only shows something has no form.
    shows_only: ClassVar[bool] = False
    # It answers with a download, so the browser stays on the form.
    gives_file: ClassVar[bool] = False
    # The form's button, where the label would not do.
    button: ClassVar[str] = ""
    # Shown while a slow step works.
    duration: ClassVar[str] = ""
    # A slow step holds no lock while it works, and neither does one that takes or gives a file.
    slow: ClassVar[bool] = False

    def __init__(self, request: SignedInRequest, subject: M, frame: dict[str, Any]) -> None:
        posted = request.method == "POST"
        super().__init__(request.POST if posted else None, request.FILES if posted else None)
        self.request, self.subject, self.frame = request, subject, frame
        self.actor: User = request.user
        self.guard = Guard(self.data)
        self.seen = self.guard.seen
        self.set_up()

    @classmethod
    def offered(cls, subject: M) -> bool:
        """Whether to show the button. The function behind a step does its own refusing."""
        return True

    @classmethod
    def why_not(cls, subject: M) -> str:
        """What the page says in place of the form while the step is not offered."""
        if getattr(getattr(subject, "phase", subject), "is_published", False):
            return "The results are published and frozen."
        return f"It does not apply to this {subject._meta.verbose_name} as it is now."

    @classmethod
    def advice(cls, subject: M) -> str:
        """Why this is the next thing to do, if it is."""
        return ""

    def set_up(self) -> None:
        """Add the fields that depend on the subject."""

    def details(self) -> dict[str, Any]:
        """More context for `page`."""
        return {}

    def shown(self) -> Mapping[str, object]:
        """What the person relies on, by label. If any of it changes, the step says so and does nothing."""
        return preconditions.state_of(self.subject)

    def effects(self) -> Iterable[str]:
        """What the person must confirm first. The form is valid. `perform` may call `guard.confirm` too."""
        return []

    def attempt(self) -> HttpResponseBase | None:
        """Do it if the page still holds. Otherwise the form or its guard says why not."""
        valid = self.is_valid()
        locked = not (self.slow or self.gives_file or self.is_multipart())
        try:
            with self.guard.asking(), transaction.atomic() if locked else nullcontext():
                if locked:
                    preconditions.hold(self.subject, *self.cleaned_data.values())
                # A script is refused by the function behind the step.
                if self.seen is not None:
                    self.check_page()
                    valid = valid and self.offered(self.subject)
                if valid:
                    self.guard.confirm(self.effects())
                    return self.perform()
        except Unavailable:
            raise
        except Declined as refusal:
            field = refusal.field if refusal.field in self.fields else None
            self.add_error(field, (refusal.beside_field if field else refusal.message).splitlines())
        return None

    def check_page(self) -> None:
        # A download leaves its page open, and changes nothing.
        if not self.gives_file:
            preconditions.check(self.seen, self.shown())

    def perform(self) -> HttpResponseBase:
        """Do it, with the form valid. Raises Declined."""
        raise NotImplementedError

    def done(self, message: str, then: models.Model | str | None = None) -> HttpResponseBase:
        messages.success(self.request, message)
        return redirect(then if isinstance(then, str) else page_of(then or self.subject))

    def show(self, template: str, **context: Any) -> TemplateResponse:
        return TemplateResponse(self.request, template, self.frame | context)

    def show_password_link(self, user: User, path: str, message: str = "") -> HttpResponseBase:
        """On a page of its own: a message would be kept in a cookie."""
        return self.show(
            "admin/steps/password_link.html", person=user, link=self.absolute(path), message=message
        )

    def absolute(self, path: str) -> str:
        return settings.SITE_URL + path if settings.SITE_URL else self.request.build_absolute_uri(path)


class AdmittingStep(Step[M]):
    """It brings a person in by their address, with a new account if they have none."""

    group = Group.PEOPLE
    email = forms.EmailField(label="Email address", max_length=254)
    recognized = forms.BooleanField(
        label="They have told me that they can sign in with this address",
        required=False,
        help_text="Only for someone who has an account. Anyone could have signed up under their address.",
    )

    def welcome(self, person: Admitted, message: str) -> HttpResponseBase:
        if person.password_path:
            return self.show_password_link(person.user, person.password_path, message)
        return self.done(message)
