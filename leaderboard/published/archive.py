"""The CRAC 2025 edition, from the tables of its findings paper."""

from importlib.resources import files

from django.db import transaction
from django.utils import timezone

from leaderboard.models import Phase, Task
from leaderboard.published.importing import import_published

SLUG = "crac-2025"
CITATION = (
    "Findings of the Fourth Shared Task on Multilingual Coreference Resolution (CRAC 2025), Tables 6 to 9"
)
DESCRIPTION = """\
The results of the fourth shared task on multilingual coreference resolution, on 22 datasets of CorefUD 1.3.

The scores and their differences are copied from Tables 6 to 9 of *Findings of the Fourth Shared Task on
Multilingual Coreference Resolution: Can LLMs Dethrone Traditional Approaches?* (CRAC 2025), and are the work
of that paper's authors and of the task's participants. Ranks, and whatever is labelled as derived here, are
worked out on this site from those rounded figures. The rows from 2023 and 2024 were scored on CorefUD 1.1
and 1.2, so they are not directly comparable with the rest.

**CorPipeEnsemble won**, with a CoNLL F1 of 75.84. LLM-GLaRef-CRAC25 led the LLM track, with 62.96.

Michal Novák, Miloslav Konopík, Anna Nedoluzhko, Martin Popel, Ondřej Pražák, Jakub Sido, Milan Straka,
Zdeněk Žabokrtský and Daniel Zeman. 2025. [Findings of the Fourth Shared Task on Multilingual Coreference
Resolution: Can LLMs Dethrone Traditional Approaches?](https://aclanthology.org/2025.crac-1.9/) In
*Proceedings of the Eighth Workshop on Computational Models of Reference, Anaphora and Coreference*,
pages 95–118, Suzhou, China. Association for Computational Linguistics.
"""
# Each edition's name, its two rows in Table 6 if any, and the gain in per cent that the paper gives.
EDITIONS = (
    ("2022", None, 21),
    ("2023", ("Winner-2023", "Baseline-2023"), 31),
    ("2024", ("Winner-2024", "Baseline-2024"), 39),
    ("2025", ("", "Baseline"), 35),
)


def add_editions(task: Task, phase: Phase) -> None:
    paper = CITATION.removesuffix(", Tables 6 to 9")
    for position, (name, systems, gain) in enumerate(EDITIONS):
        linked = {"phase": phase, "best": systems[0], "baseline": systems[1]} if systems else {}
        task.editions.create(name=name, quoted=gain, citation=paper, position=position, **linked)


@transaction.atomic
def install_crac_2025() -> Task:
    """Create the archived task, unless it exists."""
    folder = files("leaderboard.published") / "crac2025"
    paper = (folder / "findings.bib").read_text(encoding="utf-8")
    defaults = {"title": "CRAC 2025", "description": DESCRIPTION, "citation": paper, "archived": True}
    task, created = Task.objects.get_or_create(slug=SLUG, defaults=defaults)
    if not created:
        return task
    task.tracks.create(slug="llm", name="LLM", formats=["conllu", "text", "json"], dashed=True)
    task.tracks.create(slug="unconstrained", name="Unconstrained")
    phase = task.phases.create(
        slug="test", name="Test results", opens=timezone.now(), visibility=Phase.Visibility.PUBLIC
    )
    for name in ("main.csv", "per-dataset.csv", "metrics.csv", "zeros.csv"):
        data = (folder / name).read_bytes()
        import_published(phase, data, name, citation=CITATION, actor=None)
    add_editions(task, phase)
    phase.published_at = timezone.now()
    phase.save(update_fields=["published_at"])
    task.refresh_from_db()
    return task
