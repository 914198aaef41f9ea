"""A list in the admin as CSV: all of its pages, with the reader's filters, search and order."""

from collections.abc import Iterable
from typing import Any, ClassVar

from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import content_disposition_header

from leaderboard import audit
from leaderboard.admin.base import M, TaskPartAdmin
from leaderboard.errors import Invalid
from scoring.tables.render.data import rows_to_csv

BATCH = 500


class CsvListAdmin(TaskPartAdmin[M]):
    csv_name: ClassVar[str]
    csv_headings: ClassVar[tuple[str, ...]]

    def csv_rows(self, rows: QuerySet[M]) -> Iterable[Iterable[object]]:
        """Values in the order of the headings, of the kinds that `audit.as_text` writes."""
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.csv_view)
        return [path("csv/", view, name=self._route()), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        address = reverse(f"admin:{self._route()}", query=request.GET)
        return super().changelist_view(request, {"csv_url": address} | (extra_context or {}))

    def csv_view(self, request: HttpRequest) -> HttpResponse:
        try:
            rows = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            raise Invalid("The list's filters are damaged. Open the list again.") from None
        text = rows_to_csv(self.csv_headings, (map(audit.as_text, row) for row in self.csv_rows(rows)))
        disposition = str(content_disposition_header(True, f"{self.csv_name}.csv"))
        return HttpResponse(text, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})

    def _route(self) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_csv"
