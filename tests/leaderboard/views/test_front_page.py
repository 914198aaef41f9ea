import re
from datetime import UTC, datetime, timedelta

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from leaderboard import times
from leaderboard.published import install_crac_2025
from leaderboard.tables import front
from submissions.rules import deadlines
from tests.cast import GOLD, client_of, make_phase
from tests.leaderboard.props import add_run

WORDS = {n[:7]: sum(line.split(b"\t")[0].isdigit() for line in d.splitlines()) for n, d in GOLD.items()}


def read(address="/tasks/demo/", user=None):
    response = client_of(user).get(address)
    assert response.status_code == 200
    return " ".join(strip_tags(response.text.replace("</t", " </t")).split())


def leaders(task):
    task.refresh_from_db()
    found = front.leaders(list(task.phases.all()))
    places = {p.slug: [(each.rank, each.name) for each in p.leaders] for p in found.podiums}
    return found.phase.slug, found.final, places


def test_the_data_is_listed_once_with_its_size_in_each_phase_that_has_opened(cast):
    dataset = cast.dev.datasets.get(name="es_demo")
    dataset.language, dataset.licence = "es", "<b>CC BY</b> 4.0"
    dataset.save()
    cast.blind.datasets.filter(name="es_demo").update(name="xx_surprise")
    cast.blind.opens = timezone.now() + timedelta(days=1)
    cast.blind.save()
    text = read()
    assert re.search(rf"Spanish \d+ {WORDS['es_demo']} &lt;b&gt;CC BY", text)
    assert re.search(rf"Total \d+ {sum(WORDS.values()):,}", text)
    assert "4 datasets" in text and "xx_surprise" not in text and "4 datasets" in read("/")
    both = read(user=cast.organizer)
    assert "5 datasets" in both and re.search(rf"xx_surprise .*? – – \d+ {WORDS['es_demo']}", both)


def test_a_task_with_nothing_yet_says_so(cast):
    text = read("/tasks/other/")
    assert "No data yet" in text and "not announced a phase" in text and "How to take part" in text


def test_leaders_are_ranked_within_their_track_and_ties_share_a_place(cast):
    for name, quality in (("A", 0.9), ("Twin", 0.9), ("C", 0.6), ("D", 0.3)):
        add_run(cast.dev, cast.ours, name, quality)
    add_run(cast.dev, cast.theirs, "L", 0.5, track="llm")
    add_run(cast.dev, None, "Base", 1.0, kind="baseline")
    places = {"llm": [(1, "L")], "unconstrained": [(None, "Base"), (1, "A"), (1, "Twin"), (3, "C")]}
    assert leaders(cast.task) == ("dev", False, places)


def test_winners_are_named_on_publication_and_later_runs_do_not_displace_them(cast):
    add_run(cast.dev, cast.ours, "Early", 0.9)
    add_run(cast.blind, cast.theirs, "Secret", 0.8)
    for user in (None, cast.bob, cast.organizer):
        for address in ("/", "/tasks/demo/"):
            text = read(address, user)
            assert "Early" in text and "Secret" not in text and "Winners" not in text
    cast.blind.published_at = timezone.now()
    cast.blind.save()
    later = make_phase(cast.task, "post", source=cast.blind, visibility="public", opens=timezone.now())
    add_run(later, cast.ours, "Early", 1.0)
    assert leaders(cast.task) == ("eval", True, {"unconstrained": [(1, "Secret")]})
    assert "Secret winner" in read()


def test_the_archive_names_each_winner_and_invites_nobody(db):
    install_crac_2025()
    text = read("/tasks/crac-2025/")
    assert "CorPipeEnsemble winner 75.84" in text and "LLM-GLaRef-CRAC25 winner 62.96" in text
    assert "22 datasets" in text and "17 languages" in text and "es_ancora Spanish-AnCora" in text
    assert not re.search("command|take part|AoE|No downloads|Submit", text, re.I)


def test_the_next_deadline_is_the_earliest_that_is_still_ahead_for_the_readers_team(cast):
    for phase, year in ((cast.dev, 2097), (cast.blind, 2098)):
        phase.closes = datetime(year, 6, 4, 11, 59, 59, tzinfo=UTC)
        phase.save()
    deadlines.extend(cast.dev, cast.dev.closes.replace(year=2099), team=cast.ours, actor=None, reason="Ill")
    public, ours = read(), read(user=cast.ann)
    assert "Next deadline 3 Jun 2097, 23:59 AoE" in public and "2099" not in public
    assert "Next deadline 3 Jun 2098" in ours and "Dev closes extended for you 3 Jun 2099" in ours
    for phase in (cast.dev, cast.blind):
        phase.closes = timezone.now() - timedelta(days=1)
        phase.save()
    over = read()
    assert "Submissions are closed" in over and not re.search("Next deadline|take part", over, re.I)


@pytest.mark.parametrize(("second", "shown"), [(0, "00:05"), (59, "00:05"), (30, "00:05:30")])
def test_a_date_keeps_seconds_only_where_they_are_odd(second, shown):
    assert times.brief(datetime(2027, 1, 2, 12, 5, second, tzinfo=UTC)) == f"2 Jan 2027, {shown}"


def test_every_explained_word_opens_a_text_of_its_own(cast, client):
    add_run(cast.dev, cast.ours, "Sys", 0.9)
    for address in ("/", "/tasks/demo/", "/tasks/demo/dev/", "/tasks/demo/dev/charts/"):
        page = client.get(address).text
        opened = re.findall(r'class="term" popovertarget="(.*?)"', page)
        assert opened == re.findall(r'popover id="(.*?)"', page) and len(set(opened)) == len(opened)
        assert "same head word" in page and "only one mention" in page


@pytest.mark.parametrize("address", ["/", "/tasks/demo/", "/tasks/demo/systems/{}/results/"])
def test_more_datasets_systems_and_runs_take_no_more_queries(cast, address):
    address = address.format(add_run(cast.dev, cast.ours, "Sys", 0.9).system.pk)
    client = client_of(cast.ann)

    def queries():
        caches["results"].clear()
        with CaptureQueriesContext(connection) as made:
            assert client.get(address).status_code == 200
        return len(made)

    # The first visit asks for the run's analysis.
    queries()
    few = queries()
    for number in range(23):
        add_run(cast.dev, cast.theirs, f"S{number}", 0.5, track=("llm", "unconstrained")[number % 2])
        add_run(cast.dev, cast.ours, "Sys", 0.5)
    for number in range(23):
        cast.dev.datasets.create(name=f"d{number}", licence=f"Licence {number}")
    assert queries() == few
