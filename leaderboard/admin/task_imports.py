"""The page that takes a task's zip, and follows its import."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from leaderboard.admin.data_changes import RECENT, REFRESH_SECONDS
from leaderboard.admin.fields import file_field
from leaderboard.admin.links import sent_on
from leaderboard.models import TaskImport
from leaderboard.models.ids import is_id
from leaderboard.organizing import task_imports
from leaderboard.views.forms import Form
from leaderboard.views.responses import SignedInRequest, refusal_on


class ImportForm(Form):
    file = file_field("Zip", "From “Export as a zip”, or a zipped folder with a task.toml and its data.")
    slug = forms.SlugField(
        max_length=50,
        required=False,
        help_text="In place of the one in task.toml, if this site has that one.",
    )


def page(request: SignedInRequest, frame: dict[str, Any]) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with refusal_on(form):
            asked = task_imports.ask(**form.cleaned_data, actor=request.user)
            return sent_on(request, redirect(f"{request.path}?import={asked.pk}"))
    own, named = request.user.task_imports.select_related("task"), request.GET.get("import")
    shown = own.filter(pk=named).first() if named and is_id(named) else None
    if named and not shown:
        raise Http404
    context = {
        "title": "Import a task",
        "form": form,
        "asked": shown,
        "others": (own.exclude(pk=shown.pk) if shown else own)[:RECENT],
    }
    response = TemplateResponse(request, "admin/import_task.html", frame | context)
    if shown and shown.status == TaskImport.Status.PREPARING:
        response["Refresh"] = REFRESH_SECONDS
    return response
