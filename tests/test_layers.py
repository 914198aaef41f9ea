"""import-linter sees imports. Route names, labels, relations, templates and signals reach up without one."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.apps import apps
from django.urls import URLResolver, get_resolver

from leaderboard.admin.steps import Step
from leaderboard.config.urls import site

ROOT = Path(__file__).parent.parent
# Calls whose strings name a route or a step.
ADDRESSING = {"redirect", "reverse", "reverse_lazy", "resolve_url", "page_of", "done"}


def upper_routes(patterns):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from upper_routes(entry.url_patterns)
        elif entry.lookup_str.startswith("submissions."):
            yield entry.name


@pytest.fixture(scope="module")
def above():
    """The names that exist only because `submissions` does: (routes and steps, reverse relations)."""
    routes = set(upper_routes(get_resolver().url_patterns))
    for model in site._registry:
        for step in site.steps(model):
            if step.__module__.startswith("submissions."):
                routes |= {step.slug, f"admin:{model._meta.app_label}_{model._meta.model_name}_{step.slug}"}
    relations = {
        relation.name
        for model in apps.get_app_config("leaderboard").get_models()
        for relation in model._meta.related_objects
        if relation.related_model._meta.app_label == "submissions"
    }
    return routes, relations


def names_a_label(text):
    """A dotted path, a model's label, an admin route or a template of `submissions`."""
    return re.search(r"(?<![a-z/])submissions($|[_/]|\.\w)", text) and " " not in text


def reaches_in_code(source, routes, relations):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(attr=name) if name in relations:
                yield name
            case ast.keyword(arg=str(name)) if relations & set(name.split("__")):
                yield name
            case ast.Constant(value=str(text)) if names_a_label(text) or relations & set(text.split("__")):
                yield text
            case ast.Call(func=ast.Name(id="Signal") | ast.Attribute(attr="Signal")):
                yield "Signal"
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in ADDRESSING:
                yield from routes & {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}


def reaches_in_template(source, routes, relations):
    for tag in re.findall(r"\{[%{].*?[%}]\}", source):
        yield from routes.intersection(re.findall(r"""\burl ["'](.*?)["']""", tag))
        yield from relations.intersection(re.findall(r"\.(\w+)", tag))
        yield from filter(names_a_label, re.findall(r"""["'](.*?)["']""", tag))


def lower_templates():
    return [
        path for path in ROOT.glob("templates/**/*.*") if ROOT / "templates/submissions" not in path.parents
    ]


def test_only_the_configuration_knows_of_submissions(above):
    modules = [path for path in ROOT.glob("leaderboard/**/*.py") if path.parent.name != "config"]
    found = {
        str(path.relative_to(ROOT)): list(reaches(path.read_text("utf-8"), *above))
        for reaches, paths in [(reaches_in_code, modules), (reaches_in_template, lower_templates())]
        for path in paths
    }
    assert {"leaderboard/access.py", "templates/base.html"} <= found.keys()
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("reaches", "planted"),
    [
        (reaches_in_code, 'redirect("team", task)'),
        (reaches_in_code, 'urls.reverse(viewname="api-submit")'),
        (reaches_in_code, 'page_of(phase, "rescore")'),
        (reaches_in_code, 'name = "admin:submissions_submission_changelist"'),
        (reaches_in_code, 'apps.get_model("submissions.Job")'),
        (reaches_in_code, 'apps.get_model("submissions", "Job")'),
        (reaches_in_code, 'render(request, "submissions/upload.html")'),
        (reaches_in_code, "phase.grants.all()"),
        (reaches_in_code, "runs.filter(submission__is_check=False)"),
        (reaches_in_code, 'runs.select_related("submission__user")'),
        (reaches_in_code, "wanted = Signal()"),
        (reaches_in_template, "{% url 'submit' task.slug phase.slug %}"),
        (reaches_in_template, "{% url 'admin:leaderboard_task_overview' task.pk %}"),
        (reaches_in_template, "{% url 'admin:submissions_submission_changelist' %}"),
        (reaches_in_template, "{% for each in original.extensions.all %}"),
        (reaches_in_template, '{% include "submissions/quotas.html" %}'),
    ],
)
def test_each_way_of_reaching_up_is_noticed(above, reaches, planted):
    assert list(reaches(planted, *above))


def test_every_slot_is_filled_and_every_filling_has_its_slot(settings):
    pages = "".join(path.read_text("utf-8") for path in lower_templates())
    fillings = {path.stem for path in (ROOT / "templates" / settings.SLOTS_FOLDER).iterdir()}
    assert set(re.findall(r'\{% slot "(\w+)"', pages)) == fillings


def test_the_assembled_admin_is_sound_and_lists_every_step():
    def descendants(step):
        for child in step.__subclasses__():
            yield child
            yield from descendants(child)

    assert site.check(None) == []
    listed = {step for model in site._registry for step in site.steps(model)}
    public = {step for step in descendants(Step) if not step.__name__.startswith("_")}
    assert {step for step in public if hasattr(step, "slug")} == listed


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import django; django.setup(); import leaderboard.config.urls", "scipy"),
        ("import submissions.queue.child, submissions.examining.answers", "leaderboard.models"),
    ],
)
def test_long_lived_processes_load_no_large_package_that_they_may_never_use(code, unwanted):
    program = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert unwanted not in loaded.stdout.split()
