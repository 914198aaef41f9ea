"""Start an installed corefboard's demo, and fetch its pages with every script and style that they name."""

import os
import re
import subprocess
import sys
import tempfile
from urllib.request import urlopen

PAGES = {
    "/healthz": "ok",
    "/": "CRAC 2025",
    "/tasks/demo/": "model-labelled",
    "/tasks/demo/dev/": "Demo-Ensemble",
    "/tasks/demo/dev/charts/": "plotly.min.js",
    "/tasks/demo/dev/tables/main.tex": r"\toprule",
    "/accounts/login/": "Sign In",
    "/api/v1/docs/": "swagger",
}


def fetch(url: str) -> str:
    with urlopen(url, timeout=60) as response:
        return response.read().decode(errors="replace")


def visit(address: str) -> None:
    for path, expected in PAGES.items():
        text = fetch(address + path)
        assert expected in text, f"{path} lacks {expected!r}"
        for asset in re.findall(r'"(/static/[^"]+)"', text):
            assert fetch(address + asset), f"{asset} is empty"


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as data:
        command = [program, "serve", "--demo", "--port", "0"]
        environment = {"PATH": os.environ["PATH"], "COREFBOARD_DATA": data}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as site:
            try:
                announced = next(line for line in site.stdout if "http://" in line)
                visit(re.search(r"http://[\d.:]+", announced)[0])
            finally:
                site.terminate()
        assert site.returncode == 0, f"serve ended with status {site.returncode}"


if __name__ == "__main__":
    main(sys.argv[1])
