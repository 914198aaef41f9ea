"""The pages below /tasks/{task}/{phase}/."""

from django.urls import path

from leaderboard.views.results import documents, errors, exploring, exports, tables

urlpatterns = [
    path("", tables.leaderboard, name="leaderboard"),
    path("tables/", tables.index, name="tables"),
    path("tables/<slug:name>/", tables.table, name="table"),
    path("tables/<slug:name>.<slug:extension>", tables.table_file, name="table-file"),
    path("charts/", exploring.charts, name="charts"),
    path("compare/", exploring.compare, name="compare"),
    path("compare/<slug:name>.<slug:extension>", exploring.compare_file, name="compare-file"),
    path("errors/", errors.run_page, name="errors"),
    path("errors/<slug:name>.<slug:extension>", errors.run_file, name="errors-file"),
    path("documents/", documents.documents, name="documents"),
    path("findings/", exports.overview, name="findings"),
    path("findings.zip", exports.findings, name="findings-zip"),
    path("outputs.zip", exports.outputs, name="outputs-zip"),
    path("static.zip", exports.static_copy, name="static-zip"),
]
