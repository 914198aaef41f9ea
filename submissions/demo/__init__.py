"""The demo that `corefboard serve --demo` installs: a live task, and CRAC 2025's published figures."""

import logging

from django.db import transaction

from leaderboard.access import ORGANIZER
from leaderboard.errors import Conflict
from leaderboard.models import Phase, Task
from leaderboard.published import install_crac_2025
from leaderboard.results import analyses, ranking
from submissions.demo import edition, logins
from submissions.queue import processes, worker


def install() -> str:
    """Add whatever of the demo is missing, and return its logins as text."""
    # Dozens of lines about routine scoring would bury the address and the logins.
    logging.disable(logging.INFO)
    try:
        text = _create()
        worker.drain()
        # So that every table, and the findings pack, is there at the first click.
        for phase in Phase.objects.filter(task__slug=edition.SLUG, visibility=Phase.Visibility.PUBLIC):
            analyses.request(row.result for row in ranking.standings(phase, ORGANIZER))
        worker.drain()
    finally:
        processes.stop_all()
        logging.disable(logging.NOTSET)
    return text


@transaction.atomic
def _create() -> str:
    task = Task.objects.filter(slug=edition.SLUG).first()
    if task is None:
        task = edition.create()
    elif not task.audit_entries.filter(action=edition.MARK).exists():
        raise Conflict("This site has a task of its own named demo. Use another COREFBOARD_DATA folder.")
    install_crac_2025()
    return logins.ensure(task)
