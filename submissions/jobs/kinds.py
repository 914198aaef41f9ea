"""Every kind of job, by the name that its rows store."""

from submissions.jobs import analyse, rescore, upload
from submissions.queue.kind import Kind

KINDS = {
    "upload": Kind(priority=0, run=upload.run, put_back=upload.put_back, failed=upload.failed),
    "analyse": Kind(priority=1, run=analyse.run, failed=analyse.failed),
    "rescore": Kind(priority=2, run=rescore.run),
}
