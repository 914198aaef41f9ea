"""Saving a row's page: under its lock, only what the person changed, and after they have read the effects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import models, transaction
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

from leaderboard import preconditions
from leaderboard.admin.links import page_of
from leaderboard.errors import Declined, Unavailable
from leaderboard.views.guard import Guard
from leaderboard.views.merging import Merge, name_of_row, shown_by

M = TypeVar("M", bound=models.Model)


@dataclass
class Saving:
    """One request's state, between the hooks that Django calls."""

    guard: Guard = field(default_factory=Guard)
    effects: list[str] = field(default_factory=list)
    # Said once the edit is saved.
    notes: list[str] = field(default_factory=list)
    # The form is only shown again, with this refusal if there is one.
    held: bool = False
    refusal: Declined | None = None


def saving_of(request: HttpRequest) -> Saving:
    saving: Saving = vars(request).setdefault("saving", Saving())
    return saving


class ChangingAdmin(admin.ModelAdmin[M]):
    def effects(self, stored: M, edited: M) -> Iterable[str]:
        """What the person must confirm before `edited` is saved. An inline has `effects` for its rows."""
        return []

    def frozen(self, row: M) -> str:
        """Why the row's page cannot be saved for now, if it cannot."""
        return ""

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> M:
        found = super().get_object(request, object_id, from_field)
        if found is None:
            raise Http404
        return found

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        arguments = (request, object_id, form_url, extra_context)
        if request.method != "POST" or object_id is None:
            return super().changeform_view(*arguments)
        saving = saving_of(request)
        with transaction.atomic():
            row = self.get_object(request, unquote(object_id))
            preconditions.hold(row)
            saving.guard = Guard(request.POST)
            if reason := self.frozen(row):
                self.message_user(request, f"Nothing was saved. {reason}", "error")
                if typed := self._merge(request, row, saving.guard).own:
                    self.message_user(request, f"You had entered: {'; '.join(typed)}.", "info")
                return redirect(page_of(row))
            merge = self._merge(request, row, saving.guard)
            request.POST = merge.data  # type: ignore[assignment]
            saving.guard.changes = merge.conflicts and merge.conflicts + merge.kept
            saving.guard.kept = [] if merge.conflicts else merge.kept
            if not merge.conflicts:
                try:
                    # Django saves inside a transaction of its own, which a refusal rolls back.
                    with saving.guard.asking():
                        return super().changeform_view(*arguments)
                except Unavailable:
                    raise
                except Declined as refusal:
                    saving.refusal = refusal
            saving.held = True
            return super().changeform_view(*arguments)

    def _merge(self, request: HttpRequest, row: M, guard: Guard) -> Merge:
        form = (
            self.form(instance=row) if self.frozen(row) else self.get_form(request, row, True)(instance=row)
        )
        formsets = [formset(instance=row) for formset, _ in self.get_formsets_with_inlines(request, row)]
        return Merge(request.POST, guard.seen, form, formsets)

    def get_form(
        self, request: HttpRequest, obj: M | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        saving = saving_of(request)

        class Held(form):  # type: ignore[misc]
            def is_valid(self) -> bool:
                if super().is_valid() and (refusal := saving.refusal):
                    name = refusal.field if refusal.field in self.fields else None
                    self.add_error(name, refusal.beside_field if name else refusal.message)
                return False

        return Held if saving.held else form

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> M:
        edited: M = super().save_form(request, form, change)
        if change:
            stored = self.get_object(request, str(edited.pk))
            # A form drops a time's microseconds, which is no edit.
            for name in form.fields.keys() - form.changed_data:
                setattr(edited, name, getattr(stored, name))
            saving_of(request).effects += self.effects(stored, edited)
        return edited

    def save_model(self, request: HttpRequest, obj: M, form: BaseForm, change: bool) -> None:
        obj.save(update_fields=form.changed_data)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        saving = saving_of(request)
        for formset in formsets:
            for row in formset.initial_forms:
                if hasattr(row, "effects") and row.has_changed():
                    stored = formset.model.objects.get(pk=row.instance.pk)
                    saving.effects += row.effects(
                        stored, None if row in formset.deleted_forms else row.instance
                    )
        saving.guard.confirm(saving.effects)
        super().save_related(request, form, formsets, change)

    def response_change(self, request: HttpRequest, obj: M) -> HttpResponse:
        saving = saving_of(request)
        self.message_user(request, "Saved.", "success")
        for note in filter(None, [saving.guard.meanwhile, *saving.notes]):
            self.message_user(request, note, "warning")
        return redirect(page_of(obj))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        form, inlines = context["adminform"].form, context["inline_admin_formsets"]
        formsets = [inline.formset for inline in inlines]
        guard = saving_of(request).guard
        if context["original"] and self.has_change_permission(request, context["original"]):
            guard.shows(shown_by(form, formsets))
        for inline in inlines:
            # A section with an error or an unsaved change stands open.
            if inline.formset.is_bound and (
                inline.formset.total_error_count() or inline.formset.has_changed()
            ):
                inline.classes = ""
        context |= {"guard": guard, "faults": list(_faults(form, formsets))}
        return super().render_change_form(request, context, *args, **kwargs)


def _faults(form: BaseForm, formsets: Iterable[Any] = (), where: str = "") -> Iterator[str]:
    """Every error with its place, also those of fields that the page does not show."""
    for name, errors in form.errors.items():
        label = "" if name == NON_FIELD_ERRORS else f"{capfirst(form[name].label)}: "
        yield from (f"{where}{label}{error}" for error in errors)
    for formset in formsets:
        yield from formset.non_form_errors()
        for row in formset.forms:
            if row.errors and not row.data.get(row.add_prefix("DELETE")):
                yield from _faults(row, where=f"{name_of_row(row)}, ")
