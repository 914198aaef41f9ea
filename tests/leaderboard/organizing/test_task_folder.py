import io
import re
import shutil
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Dataset, Task
from leaderboard.organizing import importing, task_file
from leaderboard.organizing.exporting import export_task
from leaderboard.organizing.importing import import_task
from leaderboard.storage import files
from tests.cast import GOLD, converted, zipped

pytestmark = pytest.mark.django_db
FORMAT_1 = (Path(__file__).parent / "format-1" / "task.toml").read_text(encoding="utf-8")
ES, EN = "es_demo-corefud-dev.conllu", "en_demo-corefud-dev.conllu"
LEAST = 'slug = "least"\ntitle = "Least"\n'
PHASE = '[[phases]]\nslug = "{}"\nname = "P"\nopens = 2026-01-01T00:00:00Z\ngold = "{}"\n'


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "task"
    for part in ("gold", "input"):
        (root / "data" / part).mkdir(parents=True)
        for name in (ES, EN):
            (root / "data" / part / name).write_bytes(converted(GOLD[name], blind=part == "input"))
    (root / "data" / "train.txt").write_text("training")
    (root / "task.toml").write_text(FORMAT_1, encoding="utf-8")
    return root


def snapshot(task):
    def rows(related):
        own = ("id", "task_id", "phase_id", "revision", "created_at")
        return [{key: value for key, value in row.items() if key not in own} for row in related.values()]

    parts = [Task.objects.filter(pk=task.pk), task.pages, task.tracks, task.fact_fields, task.phases]
    parts += [related for phase in task.phases.all() for related in (phase.datasets, phase.downloads)]
    return [rows(part) for part in parts]


def test_the_first_format_is_read_key_by_key(folder):
    task = import_task(folder)
    assert (task.title, task.description) == ("Úloha: a test task", "Two lines\nof **Markdown**.")
    assert (task.terms, task.primary, task.approval) == ("Cite the data.", "exact+singletons", "manual")
    assert (task.max_systems, task.listed, task.archived) == (3, False, True)
    assert list(task.pages.values_list("slug", "title", "body")) == [("rules", "Rules", "Be fair.")]
    assert list(task.tracks.values_list("slug", "formats", "dashed", "description")) == [
        ("llm", ["text", "json"], True, ""),
        ("open", ["conllu"], True, "Anything goes."),
    ]
    assert list(task.fact_fields.values_list("slug", "hint", "table")) == [("gpu", "In all", "training")]
    dev, test = task.phases.all()
    assert dev.closes == datetime(2099, 6, 4, 11, 59, 59, tzinfo=UTC)
    assert (dev.visibility, dev.gold_public, dev.counted) == ("own", True, "chosen")
    assert (dev.max_daily, dev.max_total, dev.quota_scope) == (2, 9, "system")
    assert list(dev.datasets.values_list("name", "label", "language")) == [
        ("en_demo", "English-Demo", "en"),
        ("es_demo", "Castellano", "es-ES"),
    ]
    assert dict(dev.downloads.values_list("slug", "holds_gold")) == {
        **dict.fromkeys(["input", "input-text", "input-json", "baseline-zeros", "baseline"], False),
        **dict.fromkeys(["gold", "train"], True),
    }
    assert (test.visibility, test.closes, test.gold_public, test.datasets.count()) == (
        "blind",
        None,
        False,
        0,
    )


def test_the_manual_names_every_key():
    manual = (Path(__file__).parents[3] / "docs" / "organizers.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`\[*(?:phases\.)?(\w+)\]*`", manual))
    keys = {key for keys in (*task_file.FIELDS.values(), *task_file.OTHER_KEYS.values()) for key in keys}
    assert keys - named == set()


def test_an_exported_task_imports_as_the_same_task(folder, tmp_path):
    task = import_task(folder)
    before = snapshot(task)
    call_command("export_task", task.slug, str(tmp_path / "out"), stdout=io.StringIO())
    with pytest.raises(Conflict, match="not an empty folder"):
        export_task(task, tmp_path / "out")
    task.delete()
    assert snapshot(import_task(tmp_path / "out")) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_files_as_windows_saves_them_read_the_same(folder, encoding):
    task = import_task(folder)
    before = snapshot(task)
    task.delete()
    # "data\train.txt" in double quotes holds a tab, and 'data\gold' in single quotes a backslash.
    text = FORMAT_1.replace('"data/gold"', r"'data\gold'").replace("data/input", r".\\data\\input\\")
    (folder / "task.toml").write_text(text.replace("data/train", r"data\train"), encoding, newline="\r\n")
    (folder / "data/gold" / ES).write_text(GOLD[ES].decode(), encoding, newline="\r\n")
    assert snapshot(import_task(folder)) == before


def test_a_bare_task_gets_the_usual_tracks_and_derives_its_input_from_a_zip_of_gold(tmp_path):
    (tmp_path / "gold.zip").write_bytes(zipped({f"deep/{ES}": GOLD[ES], f"__MACOSX/._{ES}": b"x"}))
    (tmp_path / "task.toml").write_text(LEAST + PHASE.format("dev", "gold.zip"))
    task = import_task(tmp_path)
    assert list(task.tracks.values_list("slug", "dashed")) == [("llm", True), ("unconstrained", False)]
    assert task.fact_fields.filter(slug="model").exists()
    assert files.read_text(Dataset.objects.get().input) == converted(GOLD[ES], blind=True)
    for download in task.phases.get().downloads.filter(slug__startswith="input"):
        with files.open_blob(download.blob) as file, zipfile.ZipFile(file) as archive:
            (content,) = map(archive.read, archive.namelist())
        assert b"Entity=" not in content and b"|[e" not in content


def test_files_that_two_phases_share_are_processed_once(folder, monkeypatch):
    prepared, prepare = [], importing.prepare_dataset
    monkeypatch.setattr(importing, "prepare_dataset", lambda o: prepared.append(o.source.path) or prepare(o))
    (folder / "task.toml").write_text(
        LEAST + PHASE.format("a", "data/gold") + PHASE.format("b", "./data/gold/")
    )
    import_task(folder)
    assert (prepared, Dataset.objects.count()) == ([EN, ES], 4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "format: this release reads format 1"),
        ('slug = "crac-test"', "", "slug: this key is required"),
        ('slug = "crac-test"', 'slug = "a b"', "slug: Enter a valid"),
        ('title = "Ú', 'titel = "Ú', "titel: unknown key. Did you mean title?"),
        ('"Cite the data."', '"\\u0000"', "terms: text cannot hold a NUL"),
        ('"Cite the data."', "“Cite the data.”", "Use straight quotes"),
        ('"exact+singletons"', '"heads"', "primary: expected one of head, partial"),
        ("max_systems = 3", "max_systems =\xa03", "Replace its no-break space"),
        ("max_systems = 3", "max_systems = true", "max_systems: expected a whole number"),
        ("listed = false", 'listed = "no"', "listed: expected true or false"),
        ("[[pages]]", "[pages]", "pages: expected sections that each start with [[pages]]"),
        ('["text", "json"]', '["txt"]', "tracks[1].formats: expected some of conllu, text, json"),
        ('["text", "json"]', "[]", "tracks[1].formats: "),
        ('slug = "open"', 'slug = "llm"', "tracks[2].slug: “llm” is used twice"),
        ('slug = "eval"', 'slug = "team"', "phases[2].slug: “team” is the address of another page"),
        ("23:59:59-12:00", "23:59:59", "phases[1].closes: expected a time with its zone"),
        ("2099-06-04T12:00:00Z", "2099-06-04", "phases[2].opens: expected a time with its zone"),
        ("opens = 2099-06-04T12:00:00Z", "", "phases[2].opens: this key is required"),
        ("closes = 2099", "closes = 2025", "phases[1].closes: The phase must close after it opens"),
        ("max_daily = 2", "max_daily = -2", "phases[1].max_daily: Ensure this value is greater"),
        ("max_words = 100000", "max_words = 5", "No whole document fits in 5 words"),
        ('"data/gold"', '"data/gone"', "phases[1].gold: there is no file or folder “data/gone”"),
        ('"data/gold"', '"data\\gold"', "Write a path with /"),
        ('"data/gold"', '"data"', "Expected one gold file for en_demo"),
        ('gold = "data/gold"', "", "phases[1].gold: this key is required with input"),
        ('"data/input"', '"data/gold"', f"{ES} (the input), line"),
        ('name = "es_demo"', 'name = "es_other"', "phases[1].datasets[1].name: no gold file has that name"),
        ('slug = "train"', 'slug = "gold"', "phases[1].downloads[1].slug: the site makes"),
        ('"data/train.txt"', '"data"', "phases[1].downloads[1].file: expected the path of one file"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_imported(folder, old, new, message):
    assert FORMAT_1.count(old) == 1
    (folder / "task.toml").write_text(FORMAT_1.replace(old, new), encoding="utf-8")
    with pytest.raises(Invalid) as refusal:
        import_task(folder)
    assert message in refusal.value.message
    assert not Task.objects.exists()


def test_every_bad_file_is_named_at_once(folder):
    (folder / "data/gold" / EN).write_bytes(GOLD[EN].replace(b"\t", b" "))
    shutil.copy(folder / "data/input" / EN, folder / "data/input" / ES)
    (folder / "data/gold/xx_blind.conllu").write_bytes(converted(GOLD[ES], blind=True))
    with pytest.raises(Invalid) as refusal:
        import_task(folder)
    for part in (f"{EN}, line", f"{ES} (the input)", "no input for xx_blind", "Is this the blind input?"):
        assert part in refusal.value.message


def test_the_command_appoints_organizers_or_imports_nothing(folder, django_user_model):
    with pytest.raises(CommandError, match="not an email address"):
        call_command("import_task", str(folder), "--organizer", "a@example.org", "--organizer", "nobody")
    assert not Task.objects.exists() and not django_user_model.objects.exists()
    out = io.StringIO()
    call_command("import_task", str(folder), "--organizer", "A@example.org", stdout=out)
    assert "a@example.org sets a password at http" in out.getvalue()
    assert Task.objects.get().organizers.get().is_staff
    with pytest.raises(CommandError, match="already exists, and nothing was changed"):
        call_command("import_task", str(folder))
    with pytest.raises(CommandError, match=r"There is no task\.toml in"):
        call_command("import_task", str(folder / "data"))
