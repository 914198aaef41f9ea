"""How to cite: on the site, in the pack and in the static copy. BibTeX and LaTeX really run."""

import random
import shutil
import subprocess

import pytest
from django.core.exceptions import ValidationError

from leaderboard import bibtex
from leaderboard.exports.bib_file import to_bib
from leaderboard.models import Task
from leaderboard.organizing.exporting import export_task
from leaderboard.organizing.task_file import Table
from leaderboard.organizing.tasks import clone_task
from leaderboard.published import install_crac_2025
from tests.cast import client_of
from tests.leaderboard.exports.test_exports import unzipped
from tests.leaderboard.props import AWKWARD, add_run, analyse, get

needs_tex = pytest.mark.skipif(not shutil.which("bibtex"), reason="needs TeX Live")
PASTED = r"""% From an anthology
@InProceedings{Corpus:2020,
    title = "A {C}orpus of R\&D, 50% of \emph{It}",
    author = "Nov{\'a}k, Ji{\v{r}}{\'\i} and
      {\v{Z}}ofie {\L}ukasz and {Q and A}",
    booktitle = "Proceedings of " # {the Workshop},
    month = nov, year = 2020,
    url = "https://example.org/~a_b%20c#d",
    pages = "1--9",
    crossref = {absent},
}
"""


def bib(task, user=None):
    return client_of(user).get(f"/cite/{task.slug}.bib").text


def printed(source, folder):
    """The list of references, as the text of a PDF."""
    (folder / "references.bib").write_text(source)
    (folder / "main.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,url}\begin{document}"
        r"\raggedright\nocite{*}\bibliographystyle{abbrv}\bibliography{references}\end{document}"
    )
    latex = ["pdflatex", "-interaction=nonstopmode", "main"]
    for command in (latex, ["bibtex", "main"], latex, ["pdftotext", "main.pdf", "-"]):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    return " ".join(done.stdout.split())


def test_pasted_bibtex_reads_as_a_reference():
    [entry] = bibtex.read(PASTED.replace("\n", "\r\n"))
    assert bibtex.reference(entry) == (
        "Jiří Novák, Žofie Łukasz and Q and A. 2020. A Corpus of R&D, 50% of It. "
        "Proceedings of the Workshop, pages 1–9. https://example.org/~a_b%20c#d"
    )
    assert "month = nov," in to_bib([entry])
    assert bibtex.read(to_bib([entry]))[0].fields["author"] == entry.fields["author"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("@misc{a,\n title = {Open", "line 2 needs a value in matching braces"),
        ("@misc{a, title = “Curly”}", "straight quotes"),
        ("@misc{a,\n title = {A}\n year = 2020}", "line 3 needs a comma"),
        ("@misc{a, year = 2020}\nAnd more", "line 2 needs the start of an entry"),
        ('@string{a = "b"}', "the start of an entry"),
    ],
)
def test_broken_bibtex_is_refused_with_its_line(text, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Task(slug="a", title="A", citation=text).clean_fields()


def test_the_default_has_only_what_the_site_knows(cast, settings):
    settings.SITE_URL = "https://board.example"
    task, scorer = bibtex.read(bib(cast.task))
    assert task.fields.keys() == {"key", "title", "howpublished", "year", "url"}
    assert task.fields["url"] == "https://board.example/tasks/demo/"
    assert scorer.fields.keys() == {"key", "title", "howpublished", "note"}
    assert "Signature: rules:corefud-1.2|match:head|singletons:no" in client_of(None).get("/cite/demo/").text


def test_the_site_the_pack_and_the_static_copy_cite_alike_and_each_work_once(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8)
    analyse(cast.dev)
    cast.dev.datasets.filter(name__in=["cs_demo", "es_demo"]).update(citation=PASTED)
    cast.dev.datasets.filter(name="en_demo").update(citation="@misc{corpus:2020, title={<b>Other</b>}}")
    source = bib(cast.task)
    assert [entry.key for entry in bibtex.read(source)] == [
        "demo",
        "Corpus:2020",
        "corpus:2020-2",
        "corefboard",
    ]
    pack, static = (
        unzipped(get(cast.dev, z, cast.organizer).content) for z in ("findings.zip", "static.zip")
    )
    assert pack["references.bib"] == static["references.bib"] == source
    for page in (client_of(None).get("/cite/demo/").text, static["cite.html"]):
        assert "cs_demo, es_demo</h3>" in page and "no reference for he_demo" in page
        assert "&lt;b&gt;Other" in page and "<b>Other" not in page


def test_what_is_not_open_yet_is_not_cited(cast):
    cast.blind.datasets.update(citation="A surprise corpus")
    cast.task.phases.filter(pk=cast.blind.pk).update(opens="2999-01-01T00:00Z", closes=None)
    assert "surprise" in bib(cast.task, cast.organizer) and "surprise" not in bib(cast.task)
    Task.objects.update(listed=False)
    assert {client_of(None).get(path).status_code for path in ("/cite/demo/", "/cite/demo.bib")} == {404}


def test_the_citation_is_exported_and_not_cloned(cast, tmp_path):
    cast.task.citation = PASTED
    cast.task.save()
    export_task(cast.task, tmp_path / "task")
    assert Table.parse((tmp_path / "task/task.toml").read_bytes()).build(Task).citation == PASTED
    assert not clone_task(
        cast.task, slug="next", title="Next", with_data=False, actor=cast.organizer
    ).citation


@needs_tex
def test_the_archive_cites_its_paper_and_no_scorer(cast, tmp_path):
    text = printed(bib(install_crac_2025()), tmp_path)
    assert "M. Novák, M. Konopík" in text and "Z. Žabokrtský" in text and "Can LLMs dethrone" in text
    assert "pages 95–118" in text and "corefboard" not in text


@needs_tex
def test_any_text_compiles_and_stays_text(cast, tmp_path):
    generator = random.Random(1)
    noise = ["".join(generator.choices('{}\\@%#$&_^~",= aŽąİß°²\x07\u0301共', k=30)) for _ in range(20)]
    fields = [name for name in AWKWARD if '"' not in name] + ["a, b, c, d and e,", "Ąą, Ż"]
    pasted = [f"@article{{é%, author={{{x}}}, title={{{x}}}, url={{{x}}}}}" for x in fields]
    cast.task.title = "T} & {x"
    cast.task.save()
    for number, text in enumerate([PASTED, "@misc{broken, title={", *AWKWARD, *noise, *pasted]):
        cast.dev.datasets.create(name=f"d{number}", label=text[:20].strip(), citation=text)
    text = printed(bib(cast.task), tmp_path)
    for expected in (AWKWARD[0], "T} & {x", "@misc{broken, title={", "J. Novák, Ž. Łukasz", "r&d, 50% of"):
        assert expected in text
    assert "rules:corefud-1.2|match:head" in text.replace("| ", "|")
