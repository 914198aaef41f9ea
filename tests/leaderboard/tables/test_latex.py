"""The pack and single tables, compiled by real engines."""

import io
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from scoring.tables.render.latex_floats import macros
from scoring.tables.render.latex_text import escape
from tests.cast import make_team
from tests.leaderboard.props import AWKWARD, add_run, analyse, get

ENGINES = ["pdflatex", "xelatex", "lualatex"]


def compiled(engine, folder, *, fits=True):
    """The text of main.pdf, without white space. No character may be missing, nor a box overfull."""
    if not shutil.which(engine) or not shutil.which("pdftotext"):
        pytest.skip(f"{engine} or pdftotext is not on the PATH")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=600)
    assert run.returncode == 0, run.stdout[-2000:]
    log = (folder / "main.log").read_text(errors="replace")
    assert not re.findall(r"(?:Missing character|Float too large).*", log)
    assert not fits or not re.findall(r"Overfull.*", log)
    text = subprocess.run(["pdftotext", "-raw", "main.pdf", "-"], cwd=folder, capture_output=True, check=True)
    return "".join(text.stdout.decode().split())


@pytest.fixture
def awkward(cast):
    cast.task.title = cast.dev.name = "R&D_100% {Ж}"
    cast.task.save()
    cast.dev.save()
    cast.task.tracks.filter(slug="llm").update(name="[LLM] #1 ש")
    cast.dev.datasets.create(name="a,b]_%ж")
    for number, name in enumerate(AWKWARD):
        track, facts = ("llm", "unconstrained")[number % 2], {"techniques": name * 3}
        team = make_team(cast.task, name)
        add_run(cast.dev, team, name, 0.8, track=track, facts=facts, without=["cs_demo", "he_demo"])
    return cast.dev


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.slow
def test_the_pack_compiles_and_no_name_is_lost(awkward, engine, tmp_path):
    analyse(awkward)
    zipfile.ZipFile(io.BytesIO(get(awkward, "findings.zip").content)).extractall(tmp_path)
    text = compiled(engine, tmp_path)
    for expected in (r"a_b50%R&D#1\input{x}$x$", "[first]~^<>|", "a--b", "*star,{x}=y]", "Łódź", "Figure3:"):
        assert expected in text
    assert "共指" in text or "[U+5171][U+6307]" in text
    assert "Кореферент" in text or "Koreferent" in text
    fonts = (
        subprocess.run(["fc-list"], capture_output=True, text=True).stdout if shutil.which("fc-list") else ""
    )
    if engine != "pdflatex" and "DejaVu Sans" in fonts and "DejaVu Serif" in fonts:
        assert "Кореферент" in text and "[U+05E9]" not in text and "[U+1F600]" not in text


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_tables_paste_into_a_two_column_paper_with_booktabs(awkward, engine, tmp_path):
    tables = [get(awkward, f"tables/{name}.tex").text for name in ("main", "datasets")]
    preamble = r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}Text."
    (tmp_path / "main.tex").write_text("\n".join([preamble, *tables, r"\end{document}"]), encoding="utf-8")
    # Without graphicx, nothing can shrink.
    text = compiled(engine, tmp_path, fits=False)
    assert "Koreferent" in text and "Table2:" in text


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_every_european_letter_and_sign_is_set_or_stood_in_for(engine, tmp_path):
    codes = [*range(0x500), *range(0x1E00, 0x1F20), *range(0x2000, 0x2070), 0xD800, sys.maxunicode]
    lines = [
        escape("".join(map(chr, codes[start : start + 8]))) + r"\par" for start in range(0, len(codes), 8)
    ]
    source = [r"\documentclass{article}\begin{document}", *macros("".join(lines)), *lines, r"\end{document}"]
    (tmp_path / "main.tex").write_text("\n".join(source), encoding="utf-8")
    assert "[U+10FFFF]" in compiled(engine, tmp_path)
