"""How to cite a task. An installed archive of CRAC 2025 gets its paper, and names its winner."""

import uuid
from typing import Any

from django.db import migrations, models

import leaderboard.bibtex

PAPER = "Findings of the Fourth Shared Task on Multilingual Coreference Resolution (CRAC 2025)"
BIBTEX = """\
@inproceedings{novak-etal-2025-findings,
  title = {Findings of the Fourth Shared Task on Multilingual Coreference Resolution: Can {LLM}s \
Dethrone Traditional Approaches?},
  author = {Novák, Michal and Konopík, Miloslav and Nedoluzhko, Anna and Popel, Martin and Pražák, \
Ondřej and Sido, Jakub and Straka, Milan and Žabokrtský, Zdeněk and Zeman, Daniel},
  booktitle = {Proceedings of the Eighth Workshop on Computational Models of Reference, Anaphora and \
Coreference},
  year = {2025},
  pages = {95--118},
  address = {Suzhou, China},
  publisher = {Association for Computational Linguistics},
  url = {https://aclanthology.org/2025.crac-1.9/}
}
"""
LAST_WORDS = "so they are not directly comparable with the rest.\n"
ADDED = """
**CorPipeEnsemble won**, with a CoNLL F1 of 75.84. LLM-GLaRef-CRAC25 led the LLM track, with 62.96.

Michal Novák, Miloslav Konopík, Anna Nedoluzhko, Martin Popel, Ondřej Pražák, Jakub Sido, Milan Straka,
Zdeněk Žabokrtský and Daniel Zeman. 2025. [Findings of the Fourth Shared Task on Multilingual Coreference
Resolution: Can LLMs Dethrone Traditional Approaches?](https://aclanthology.org/2025.crac-1.9/) In
*Proceedings of the Eighth Workshop on Computational Models of Reference, Anaphora and Coreference*,
pages 95–118, Suzhou, China. Association for Computational Linguistics.
"""


def complete_archive(apps: Any, schema_editor: Any) -> None:
    tasks = apps.get_model("leaderboard", "Task").objects.filter(slug="crac-2025")
    for task in tasks.filter(phases__runs__result__citation__startswith=PAPER).distinct():
        # A description that its organizers have rewritten is theirs.
        added = ADDED if task.description.endswith(LAST_WORDS) else ""
        tasks.update(citation=BIBTEX, description=task.description + added, revision=uuid.uuid4())


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0019_task_imports_and_team_disqualification")]

    operations = [
        migrations.AddField(
            model_name="task",
            name="citation",
            field=models.TextField(
                blank=True,
                default="",
                help_text="BibTeX, or a reference in plain text. Empty: the task's title, year and address.",
                validators=[leaderboard.bibtex.validate],
                verbose_name="how to cite",
            ),
        ),
        migrations.RunPython(complete_archive, migrations.RunPython.noop),
    ]
