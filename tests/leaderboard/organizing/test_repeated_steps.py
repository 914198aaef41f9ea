import pytest

from leaderboard.errors import Conflict
from leaderboard.organizing import tasks


def test_a_step_that_changes_nothing_is_not_logged_as_done(cast):
    tasks.set_listed(cast.task, True, actor=None)
    with pytest.raises(Conflict, match="already an organizer"):
        tasks.add_organizer(cast.task, cast.organizer.email, recognized=True, actor=None)
    with pytest.raises(Conflict, match="not an organizer"):
        tasks.remove_organizer(cast.task, cast.bob, actor=None)
    assert not cast.task.audit_entries.filter(action__regex="listed|organizer").exists()
