"""Every kind of job, by the name that its rows store."""

from submissions.jobs import analyse, data, import_task, measure, normalise, prune, rescore, upload, view
from submissions.queue.kind import Kind

KINDS = {
    "upload": Kind(priority=0, run=upload.run, put_back=upload.put_back, failed=upload.failed),
    "analyse": Kind(priority=1, run=analyse.run, failed=analyse.failed),
    "data": Kind(priority=1, run=data.change, put_back=data.put_back, failed=data.change_failed),
    "import": Kind(priority=1, run=import_task.run, put_back=import_task.put_back, failed=import_task.failed),
    "inspect": Kind(priority=1, run=data.inspect, failed=data.inspection_failed),
    "baseline": Kind(priority=1, run=data.baseline),
    "measure": Kind(priority=1, run=measure.run, every=3600, is_needed=measure.is_needed),
    "rescore": Kind(priority=2, run=rescore.run),
    # Anyone can ask for pages, so no kind may rank below them.
    "view": Kind(priority=2, run=view.run, failed=view.failed),
    "normalise": Kind(priority=2, run=normalise.run),
    "prune": Kind(priority=2, run=prune.run, every=24 * 3600),
}
