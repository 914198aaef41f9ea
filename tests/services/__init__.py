"""Real servers for tests and benchmarks, each on a free loopback port, and ended by its process id.

with Site(folder) as site:
    site.run("import-task", task_folder)
    site.serve()
    site.http.get("/healthz")
"""

from tests.services.processes import Missing, Process, free_port, wait_for
from tests.services.servers import S3, Postgres, Redis
from tests.services.site import Site

__all__ = ["S3", "Missing", "Postgres", "Process", "Redis", "Site", "free_port", "wait_for"]
