from submissions.models.allowances import Extension, Grant
from submissions.models.jobs import Heartbeat, Job, Rescoring
from submissions.models.submissions import Submission

__all__ = ["Extension", "Grant", "Heartbeat", "Job", "Rescoring", "Submission"]
