from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from leaderboard import access
from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.models import Phase
from leaderboard.organizing import exporting, importing, post_evaluation, tasks
from leaderboard.results import recording
from leaderboard.storage import datasets
from submissions import intake
from submissions.edition import publishing
from tests.cast import GOLD, answers, client_of, converted, upload_of
from tests.desk import Desk, text_of
from tests.leaderboard.props import add_run

DAY = timedelta(days=1)


@pytest.fixture
def post(cast):
    Phase.objects.update(closes=timezone.now() - DAY)
    publishing.publish(cast.blind, actor=None)
    return post_evaluation.open_after(cast.blind, slug="post", name="Post", actor=None)


def fresh(phase):
    return Phase.objects.get(pk=phase.pk)


def unpublish(phase):
    publishing.unpublish(phase, actor=None, reason="An error")


@transaction.atomic
def correct(phase):
    for name, gold in answers(0.9).items():
        datasets.store_dataset(phase, name, gold=gold, public_input=converted(GOLD[name], blind=True))
    datasets.store_download(phase, "gold", ContentFile(b"new", "g.zip"), title="Gold", holds_gold=True)
    return post_evaluation.pass_on(phase, actor=None)


def data_of(phase):
    return list(phase.datasets.values("name", "gold", "statistics")), list(phase.downloads.values("blob"))


def test_a_clone_leaves_out_post_evaluation_and_nothing_else(cast, post):
    # Dev has the same gold as Eval, and here it is published before Eval opens.
    Phase.objects.filter(pk=cast.dev.pk).update(published_at=timezone.now() - 99 * DAY)
    Phase.objects.filter(pk=post.pk).update(opens=timezone.now() - 200 * DAY)
    unpublish(cast.blind)
    clone = tasks.clone_task(cast.task, slug="next", title="Next", with_data=True, actor=cast.organizer)
    assert {phase.slug for phase in clone.phases.all()} == {"dev", "eval"}


def test_it_shows_and_takes_nothing_until_its_source_is_published_again(cast, post):
    add_run(post, cast.ours, "Marked", 0.8)
    visitor, before = client_of(None), access.sight(cast.alice, post)
    assert "Marked" in text_of(visitor.get("/tasks/demo/post/"))
    unpublish(cast.blind)
    assert access.sight(cast.alice, fresh(post)) == access.Sight()
    page = text_of(visitor.get("/tasks/demo/post/"))
    assert "Marked" not in page and "until the results of Eval are published" in page
    told = visitor.get("/api/v1/tasks/demo/phases/post/").json()
    assert (told["state"], told["visibility"], told["post_evaluation_of"]) == ("closed", "blind", "eval")
    for act in (intake.submit, intake.check):
        with pytest.raises(NotAllowed, match="results of Eval"):
            act(fresh(post), cast.alice, upload_of(post))
    with pytest.raises(Conflict, match="results of Eval"):
        publishing.publish(post, actor=None)
    publishing.publish(cast.blind, actor=None)
    assert access.sight(cast.alice, fresh(post)) == before


def test_it_follows_its_sources_corrected_gold(cast, post):
    add_run(post, cast.ours, "main", 0.8)
    unpublish(cast.blind)
    assert correct(cast.blind) == [post]
    assert data_of(post) == data_of(cast.blind)
    assert recording.stale_runs(post).count() == 1
    assert correct(cast.blind) == []


def test_its_own_correction_stays_until_it_takes_the_sources_data(cast, post):
    desk = Desk(cast.organizer)
    assert "take-data" not in desk.read(post)
    correct(post)
    assert data_of(post) != data_of(cast.blind) and "take-data" in desk.read(post)
    desk.do(post, "take-data")
    assert data_of(post) == data_of(cast.blind)
    assert "already has" in desk.refused(post, "take-data")


def test_its_published_results_keep_the_source_published(cast, post):
    publishing.publish(post, actor=None)
    with pytest.raises(Conflict, match="Unpublish it first"):
        unpublish(cast.blind)


def test_its_source_is_not_deleted_under_it(cast, post):
    unpublish(cast.blind)
    assert "Post is the post-evaluation" in Desk(cast.organizer).refused(cast.blind, "discard")


@pytest.fixture
def reimport(cast, post, tmp_path):
    exporting.export_task(cast.task, tmp_path)

    def run(old="", new=""):
        text = (tmp_path / "task.toml").read_text().replace('slug = "demo"', 'slug = "again"')
        (tmp_path / "task.toml").write_text(text.replace(old, new))
        return importing.import_task(tmp_path)

    return run


def test_an_exported_one_is_imported_hidden(cast, reimport):
    post = reimport().phases.get(slug="post")
    assert (post.source.slug, post.source.task.slug) == ("eval", "again")
    assert access.sight(cast.stranger, post) == access.Sight()


@pytest.mark.parametrize(("slug", "why"), [("none", "no phase has"), ("post", "follow itself")])
def test_a_wrong_source_is_refused_by_its_key(reimport, slug, why):
    with pytest.raises(Invalid, match=rf"phases\[3\].post_evaluation_of: .*{why}"):
        reimport('_of = "eval"', f'_of = "{slug}"')
