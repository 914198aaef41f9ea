"""The demo that `corefboard serve --demo` installs: a live task, and CRAC 2025's published figures."""

import logging

from django.db import transaction

from leaderboard.errors import Conflict
from leaderboard.models import Task
from leaderboard.published import install_crac_2025
from submissions.demo import edition, logins
from submissions.queue import processes, worker


def install() -> str:
    """Add whatever of the demo is missing, and return its logins as text."""
    # Dozens of lines about routine scoring would bury the address and the logins.
    logging.disable(logging.INFO)
    try:
        text = _create()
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
