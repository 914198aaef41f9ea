"""From a stored zip to verdicts and counts. `pipeline` runs in the worker, and drives the job processes."""
