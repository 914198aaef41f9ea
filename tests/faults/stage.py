"""A running site with one team, and what the fault tests do to it and ask of it."""

import os
from contextlib import suppress
from functools import cache
from statistics import mean

import pytest

from leaderboard.storage import files
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.evaluate import count
from tests.cast import GOLD, answers, zipped
from tests.services import Site, wait_for

PHASE = "demo/dev"


@cache
def right_score():
    pairs = ((read_corpus(GOLD[name], name), read_corpus(data, name)) for name, data in answers().items())
    return mean(count(gold, answer).scores()["head"].conll for gold, answer in pairs)


class Stage(Site):
    """Embedded, or with Celery if the variables name a Redis."""

    token = operator_token = web = worker = beat = None

    def launch(self, **variables):
        self.variables |= {f"COREFBOARD_{name}": str(value) for name, value in variables.items()}
        if "REDIS_URL" in self.variables:
            self.worker, self.beat = self.celery_worker(), self.celery_beat()
        self.web = self.serve()
        self.worker = self.worker or self.web

    def another_worker(self):
        return self.celery_worker() if self.beat else self.start(["corefboard", "worker"])

    def job_processes(self):
        return [pid for pid, command in self.worker.family().items() if "queue.child" in command]

    def send(self, content=None, **fields):
        return self.upload(PHASE, self.token, content or zipped(answers()), **fields)

    def submit(self, content=None):
        """The id on the receipt."""
        response = self.send(content)
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def count(self, table, where="TRUE"):
        return self.query(f"SELECT COUNT(*) FROM {table} WHERE {where}")[0][0]

    def tries(self, submission):
        return self.query(f"SELECT tries FROM submissions_job WHERE submission_id = {submission}")[0][0]

    def attempts_used(self):
        quotas = self.get("/api/v1/tasks/demo/phases/dev/quotas/", self.token).raise_for_status().json()
        return sum(50 - quota["left_in_total"] for quota in quotas["results"])

    def assert_scored_once(self, *submissions):
        """These are all the results there are, each is right, and each took one attempt."""
        for submission in submissions:
            outcome = self.outcome(submission, self.token)
            assert (outcome["status"], outcome["score"]) == ("scored", pytest.approx(right_score()))
        assert self.count("leaderboard_run") == self.count("leaderboard_result") == len(submissions)
        assert self.attempts_used() == len(submissions)

    def assert_failed(self, submission, cause):
        outcome = self.outcome(submission, self.token)
        assert outcome["status"] == "failed"
        assert cause in outcome["reason"]
        assert self.attempts_used() == 0
        assert self.count("leaderboard_auditentry", "action = 'failure'") == 1

        def organizers_mail():
            mails = [path.read_text() for path in (self.folder / "mail").glob("*")]
            return [mail for mail in mails if "To: organizer@example.org" in mail and cause in mail]

        wait_for(organizers_mail, "mail to the organizers")


class Gate:
    """Holds a job in mid-scoring, as a hung file server would: a gold file is swapped for a named pipe."""

    def __init__(self, stage):
        ((digest,),) = stage.query("SELECT MAX(gold) FROM leaderboard_dataset")
        self._path = stage.data / "files" / files.text_path(digest)
        self._aside = self._path.rename(stage.folder / "gold")
        self._content, self._pipe = self._aside.read_bytes(), None
        os.mkfifo(self._path)

    def wait_for_job(self):
        def connect():
            # This fails until someone reads.
            with suppress(OSError):
                return os.open(self._path, os.O_WRONLY | os.O_NONBLOCK)

        self._pipe = wait_for(connect, "a job to read gold")

    def let_others_pass(self):
        if self._aside.exists():
            self._aside.replace(self._path)

    def open(self):
        self.let_others_pass()
        if self._pipe:
            with suppress(BrokenPipeError):
                os.write(self._pipe, self._content)
            os.close(self._pipe)
            self._pipe = None
