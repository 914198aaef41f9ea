"""The site's own static files, for pages that must work without it."""

from pathlib import Path

from django.contrib.staticfiles import finders

PLOTLY = "plotly/plotly.min.js"


def asset(name: str) -> str:
    path = finders.find(name)
    if not isinstance(path, str):
        raise FileNotFoundError(f"The installation lacks the static file {name}.")
    return Path(path).read_text(encoding="utf-8")
