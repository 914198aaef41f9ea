"""Taking an upload in. Once one of these returns, the file is stored. A refused upload is not stored."""

from submissions.intake.baselines import submit_baseline
from submissions.intake.entries import check, submit, submit_checked
from submissions.intake.receipt import Upload
from submissions.intake.requeuing import confirm, retry

__all__ = ["Upload", "check", "confirm", "retry", "submit", "submit_baseline", "submit_checked"]
