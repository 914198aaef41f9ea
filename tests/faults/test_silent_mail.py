"""A mail server that never answers."""

from tests.services import wait_for
from tests.services.smtp import HANG, MailServer


def test_a_silent_mail_server_holds_up_no_scoring_and_mail_needs_no_redis(stage):
    with MailServer() as smtp:
        smtp.replies["greeting"] = HANG
        stage.variables["EMAIL_URL"] = f"smtp://127.0.0.1:{smtp.port}"
        stage.launch()
        submissions = [stage.submit() for _ in range(3)]
        stage.assert_scored_once(*submissions)
        wait_for(lambda: smtp.connections, "a first try")
        notices = stage.count("leaderboard_mail")
        assert (notices >= 3, stage.count("leaderboard_mail", "status = 'sent'")) == (True, 0)
        if stage.redis:
            stage.redis.stop()
        smtp.replies.clear()
        wait_for(lambda: stage.count("leaderboard_mail", "status = 'sent'") == notices, "the notices")
        assert len(smtp.received) == notices
