"""The site as a WSGI application, for `corefboard serve` or another server."""

import os
import re
from collections.abc import Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.config.settings")
_django = get_wsgi_application()

from leaderboard.mail import courier  # noqa: E402 (models can be imported only now)

_BOUNDARY = re.compile(r';\s*boundary=("[^"]*"|[^;]*)', re.IGNORECASE)


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    # Not on import: a server may fork after that, and a thread does not survive it.
    courier.start()
    # Django tries any codec that this header names, even `hex`, and fails before any middleware runs.
    if header := environ.get("CONTENT_TYPE"):
        boundary = _BOUNDARY.search(header)
        environ["CONTENT_TYPE"] = header.partition(";")[0] + (boundary[0] if boundary else "")
    return _django(environ, start_response)
