"""Every address of the site, walked in a blind phase by everyone who must not see its results.

Two checks: no response holds a hidden score, gold or a foreign upload; and none changes when the hidden
scores do, which also catches an order, a rank or a "best" mark.
"""

import io
import json
import re
import zipfile
import zlib
from dataclasses import dataclass
from itertools import product

import pytest
from django.apps import apps
from django.core.cache import caches
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from leaderboard.exports.assets import PLOTLY, asset
from leaderboard.models import DatasetErrors, DatasetResult, Result
from leaderboard.participants import teams, terms, tokens
from leaderboard.results import analyses, revisions
from leaderboard.storage import datasets
from leaderboard.tables.catalog import TABLES
from scoring.formats import Format
from submissions import joining
from submissions.edition import publishing
from submissions.models import Heartbeat, Submission
from submissions.queue import worker
from submissions.rules import deadlines, quotas
from tests.cast import GOLD, answers, client_of, converted, make_phase, scored, zipped
from tests.leaderboard.props import view

# A new route fails the first test until it is listed here, and then the walk fills in its parameters.
ROUTES = """
    announcement news-feed api-news cite cite-bib
    home account revoke-token delete-account join task page create-team invite leave-team add-system system
    delete-system download team submit submission submission-upload submission-restored choose healthz
    submit-checked queue-health leaderboard tables table table-file charts compare compare-file documents
    findings findings-zip outputs-zip static-zip api-phases api-phase api-quotas api-submit api-checks
    api-submissions api-submission api-upload api-restored api-choose api-schema api-docs api-me api-tokens
    api-token api-join api-tasks api-task api-team api-invite api-leave api-systems api-system api-download
    terms api-terms
    api-leaderboard remove-member api-remove-member errors errors-file api-errors system-page
"""
GOLD_MARK, FOREIGN_MARK, OWN_MARK, QUOTE_MARK = "goldmark", "foreignmark", "ownmark", "quotemark"
ERROR_TABLES = ["kinds", "datasets", "upos", "examples"]
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>|\(\?P<(\w+)>[^)]*\)")
# What differs between two identical requests.
NOISE = re.compile(r'(name="(?:csrfmiddlewaretoken|key)" value=|"last_used_at":)"[^"]*"|"[A-Za-z0-9]{64}"')


@dataclass(frozen=True)
class Route:
    pattern: str
    name: str

    @property
    def is_ours(self):
        return not self.pattern.startswith(("admin/", "accounts/"))


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(entry.pattern).removeprefix("^").removesuffix("$")
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, pattern)
        else:
            yield Route(pattern, entry.name)


def marked(members, mark):
    """With the mark in every entity's id, so that any excerpt of the annotation shows it."""
    return {
        name: re.sub(rb"(?<=[=()])(e\d+)(?=[-)\[])", mark.encode() + rb"\1", data)
        for name, data in members.items()
    }


@pytest.fixture
def stage(cast):
    cast.dev.delete()
    phase, gold = cast.blind, marked(GOLD, GOLD_MARK)
    for name in GOLD:
        datasets.store_dataset(phase, name, gold=gold[name], public_input=converted(GOLD[name], blind=True))
    datasets.store_download(phase, "gold", ContentFile(zipped(gold), "g.zip"), title="Gold", holds_gold=True)
    cast.task.pages.create(slug="rules", title="Rules", body="Text")
    cast.task.announcements.create(title="Open", body="Text", status="published", published_at=timezone.now())
    cast.task.announcements.create(title=FOREIGN_MARK, body=FOREIGN_MARK, cause="terms")
    cast.task.announcements.create(
        title=FOREIGN_MARK, body=FOREIGN_MARK, status="withdrawn", published_at=timezone.now()
    )
    scored(phase, cast.alice, marked(answers(0.6), OWN_MARK))
    scored(phase, cast.alice, marked(answers(0.8), OWN_MARK))
    scored(phase, cast.bob, marked(answers(0.7, seed=2), FOREIGN_MARK), note=FOREIGN_MARK)
    scored(phase, cast.bob, answers(0.9, format=Format.TEXT), track="llm", system="LLM", note=FOREIGN_MARK)
    quotas.grant(phase, cast.theirs, 1, actor=cast.organizer, reason=FOREIGN_MARK)
    deadlines.extend(
        phase, phase.closes.replace(year=2096), team=cast.theirs, actor=None, reason=FOREIGN_MARK
    )
    analyses.request(Result.objects.all())
    worker.drain()
    for run in phase.runs.all():
        view(phase, f"run={run.pk}&dataset=en_demo", cast.organizer)
    # It would expire between two walks, and change /healthz.
    Heartbeat.objects.all().delete()
    tokens.issue(cast.bob, FOREIGN_MARK)
    joining.invite(cast.theirs)
    return cast


def ids_for(route, cast):
    """The ids of everything that the route could be about."""
    if route.pattern.startswith("admin/"):
        model = apps.get_model(*route.pattern.split("/")[1:3])
    else:
        label = next(label for word, label in MODELS.items() if word in route.pattern)
        model = apps.get_model(label)
    return list(model.objects.values_list("pk", flat=True)) or [1]


MODELS = {
    "members/": "leaderboard.Membership",
    "news/": "leaderboard.Announcement",
    "tokens/": "leaderboard.ApiToken",
    "systems/": "leaderboard.System",
    "submissions/": "submissions.Submission",
}


def addresses(cast):
    values = {
        "task": ["demo"],
        "phase": ["eval"],
        "slug": ["gold", "rules"],
        "download": ["gold"],
        "dataset": ["en_demo"],
        "code": [cast.theirs.invitation.code],
        "extension": ["csv", "tex", "json"],
        "app_label": ["leaderboard", "submissions", "auth"],
        "url": ["other"],
        "key": ["x"],
        "uidb36": ["1"],
    }
    first, *_, last = cast.blind.runs.values_list("pk", flat=True)
    values["run"] = [first, last]
    files = {"compare-file": ["differences", "documents"], "errors-file": ERROR_TABLES}
    queries = {
        "leaderboard": ["", "?track=llm", "?setting=exact"],
        "api-leaderboard": ["", "?track=llm", "?setting=exact"],
        "compare": ["", f"?a={first}&b={last}"],
        "compare-file": [f"?a={first}&b={last}"],
        "errors": ["", f"?run={first}", f"?run={last}&dataset=en_demo"],
        "errors-file": [f"?run={first}", f"?run={last}"],
        "documents": ["", f"?run={first}&dataset=en_demo", f"?run={last}&dataset=en_demo&document=1"],
    }
    for route in routes():
        names = [plain or named for plain, named in PARAMETER.findall(route.pattern)]
        values["name"] = files.get(route.name, list(TABLES))
        choices = [ids_for(route, cast) if n in ("pk", "id", "object_id") else values[n] for n in names]
        for chosen, query in product(product(*choices), queries.get(route.name, [""])):
            path = PARAMETER.sub("{}", route.pattern).format(*chosen)
            yield f"/{path}{query}"


def text_of(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"\n".join(
                archive.read(name) for name in archive.namelist() if not name.endswith((".js", ".html"))
            )
    return NOISE.sub("", content.decode(errors="replace"))


def walk(cast, user):
    client, seen = client_of(user), {}
    for address in addresses(cast):
        response = client.get(address)
        assert response.status_code < 500, address
        seen[address] = (response.status_code, response.headers.get("Location"), text_of(response))
    return seen


def secrets_of(cast):
    """Each run's scores as a table, or JSON with more digits, would print them."""
    figures = [s["conll"] for result in Result.objects.all() for s in result.scores.values()]
    printed = {text for figure in figures for text in (f"{figure:.2f}", f"{figure:.6f}"[:5])}
    return re.compile(rf"(?<![\d.:])({'|'.join(map(re.escape, printed))})|{GOLD_MARK}")


def reverse_the_scores(cast):
    results = list(Result.objects.order_by("pk"))
    rows = [list(result.datasets.all()) for result in results]
    for result, own, other, others in zip(results, rows, reversed(results), reversed(rows), strict=True):
        Result.objects.filter(pk=result.pk).update(
            scores=other.scores, conll_by_dataset=other.conll_by_dataset
        )
        for row, swapped in zip(own, others, strict=True):
            DatasetResult.objects.filter(pk=row.pk).update(scores=swapped.scores, counts=swapped.counts)
    kept = [list(DatasetErrors.objects.filter(analysis__result=r).order_by("dataset")) for r in results]
    for own, others in zip(kept, reversed(kept), strict=True):
        for row, swapped in zip(own, others, strict=True):
            same = DatasetErrors.objects.filter(pk=row.pk)
            same.update(figures=swapped.figures, with_examples=swapped.with_examples)
    revisions.touch(cast.task.pk)


def test_every_route_is_covered_by_the_walk():
    assert sorted(route.name for route in routes() if route.is_ours) == sorted(ROUTES.split())


def test_nobody_but_its_organizer_learns_anything_of_a_blind_phase(stage):
    secrets = secrets_of(stage)
    # First the organizer, which proves that the walk finds what is there, and fills every cache with it.
    organizers = "".join(text for *_, text in walk(stage, stage.organizer).values())
    assert len({match[0] for match in secrets.finditer(organizers)}) > 10
    assert all(mark in organizers for mark in (GOLD_MARK, FOREIGN_MARK, OWN_MARK))

    readers = [None, stage.stranger, stage.ann, stage.other_organizer]
    before = {reader: walk(stage, reader) for reader in readers}
    for reader, seen in before.items():
        foreign = [FOREIGN_MARK] if reader == stage.ann else [FOREIGN_MARK, OWN_MARK]
        for address, (status, _, text) in seen.items():
            assert not secrets.search(text), (reader, address)
            assert not any(mark in text for mark in foreign), (reader, address)
            if "/restored/" in address:
                assert status != 200, (reader, address)

    reverse_the_scores(stage)
    for reader in readers:
        after = walk(stage, reader)
        assert [address for address in after if after[address] != before[reader][address]] == [], reader


def test_where_teams_see_their_own_scores_the_others_change_nothing(stage):
    stage.blind.visibility = "own"
    stage.blind.save()
    before = walk(stage, stage.ann)
    ours, theirs = (Result.objects.filter(run__system__team=team) for team in (stage.ours, stage.theirs))
    assert f"{ours.last().scores['head']['conll']:.2f}" in before["/tasks/demo/eval/"][2]
    for donor in ours:
        theirs.update(scores=donor.scores, conll_by_dataset=donor.conll_by_dataset)
        revisions.touch(stage.task.pk)
        after = walk(stage, stage.ann)
        assert [address for address in after if after[address] != before[address]] == []
    assert not any(GOLD_MARK in text or FOREIGN_MARK in text for *_, text in before.values())


@pytest.mark.parametrize("published", [False, True])
def test_with_scores_but_no_gold_nothing_follows_the_counts_or_examples_of_errors(stage, published):
    """Publication opens gold's statistics, and so the counts. Examples wait for gold itself."""
    stage.blind.visibility, stage.blind.published_at = "public", timezone.now() if published else None
    stage.blind.save()
    before = walk(stage, stage.ann)
    for row in DatasetErrors.objects.all():
        whole = json.loads(zlib.decompress(row.with_examples))
        for found in (*whole.values(), *row.figures.values()):
            for loss in found["errors"].values():
                if not published:
                    loss.update(count=loss["count"] + 1, upos={"INTJ": loss["count"] + 1})
                for example in loss["examples"]:
                    example["excerpts"][0]["parts"][1] = QUOTE_MARK
        row.with_examples = zlib.compress(json.dumps(whole).encode())
        row.save()
    revisions.touch(stage.task.pk)
    after = walk(stage, stage.ann)
    assert "Missing mention" in after["/tasks/demo/eval/errors/"][2]
    assert [address for address in after if after[address] != before[address]] == []
    shown = client_of(stage.organizer).get("/tasks/demo/eval/errors/").text
    assert QUOTE_MARK in shown and ("INTJ" in shown) != published


def test_a_post_evaluation_phase_shows_nothing_while_its_source_is_blind_again(stage):
    # The phase that the walk visits becomes the public post-evaluation of another.
    source = make_phase(stage.task, "source", published_at=timezone.now())
    stage.blind.source, stage.blind.visibility, stage.blind.gold_public = source, "public", True
    stage.blind.save()
    secrets = secrets_of(stage)
    # This also fills the caches.
    public = "".join(text for *_, text in walk(stage, None).values())
    assert GOLD_MARK in public and len({match[0] for match in secrets.finditer(public)}) > 10

    publishing.unpublish(source, actor=None, reason="An error")
    before = {reader: walk(stage, reader) for reader in (None, stage.ann)}
    reverse_the_scores(stage)
    for reader, seen in before.items():
        assert [address for address, (*_, text) in seen.items() if secrets.search(text)] == [], reader
        after = walk(stage, reader)
        assert [address for address in after if after[address] != seen[address]] == [], reader


def test_no_word_of_restricted_data_reaches_those_who_may_not_read_it(stage):
    """All else is as open as it can be: published scores and public gold."""
    rows = [line.split("\t") for data in GOLD.values() for line in data.decode().splitlines()]
    names = {row[1] for row in rows if row[3:4] == ["PROPN"] and len(row[1]) > 3}
    spellings = names | {json.dumps(name).strip('"') for name in names}
    words = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, spellings))})(?!\w)|{GOLD_MARK}")
    # Its messages and repairs quote the input.
    faulty = {
        name: words.sub(r"\g<0>x", data.decode(), 5).encode()
        for name, data in answers(format=Format.TEXT).items()
    }
    quoting = scored(stage.blind, stage.alice, faulty, track="llm", system="Text", partial=True)
    analyses.request(Result.objects.all())
    worker.drain()
    stage.task.terms = "Research only."
    stage.task.save()
    stage.blind.data_access, stage.blind.gold_public, stage.blind.published_at = "teams", True, timezone.now()
    stage.blind.save()
    for member in (stage.alice, stage.bob):
        terms.accept(stage.task, member, version=1)
    teams.set_approved(stage.theirs, False, actor=None)

    # First someone who may, which fills the caches and proves that the walk finds the text.
    found = [address for address, (*_, text) in walk(stage, stage.alice).items() if words.search(text)]
    places = ["/downloads/", "/documents/", "/errors/?", "examples.csv", "/runs/", "/restored/", "upload.zip"]
    assert [each for each in places if not any(each in address for address in found)] == []
    assert {f"/api/v1/submissions/{quoting.pk}/", f"/submissions/{quoting.pk}/"} <= set(found)
    for reader in (None, stage.stranger, stage.ann, stage.bob):
        own = [f"/submissions/{each.pk}/upload" for each in Submission.objects.filter(user=reader)]
        leaks = [address for address, (*_, text) in walk(stage, reader).items() if words.search(text)]
        assert [address for address in leaks if not any(each in address for each in own)] == [], reader

    # These are passed on, whoever made them.
    for pack in ("findings", "static"):
        content = client_of(stage.organizer).get(f"/tasks/demo/eval/{pack}.zip").getvalue()
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            texts = {name: archive.read(name).decode() for name in archive.namelist()}
        assert [name for name, text in texts.items() if words.search(text.replace(asset(PLOTLY), ""))] == []


def test_no_outsider_changes_anything_by_posting(stage):
    def state():
        models = [m for m in apps.get_models() if m._meta.app_label in ("leaderboard", "submissions")]
        return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}

    before = state()
    # Joining by a valid link is theirs to do, and so is everything about their own account and task.
    own = ("/join/", "/accounts/", "/admin/logout", f"/admin/leaderboard/task/{stage.other_task.pk}/")
    for reader in (None, stage.stranger, stage.other_organizer):
        client = client_of(reader)
        with transaction.atomic():
            for address in addresses(stage):
                if not address.startswith(own) and "/tables/" not in address:
                    assert client.post(address, {"reason": "x"}).status_code < 500, address
        assert state() == before, reader
        caches["rates"].clear()
