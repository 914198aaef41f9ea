import json
import shutil
import zipfile

import pytest

from scoring.cli import clean, convert
from scoring.formats import Format
from scoring.formats.convert import write
from tests.scoring.cleaning.small_inputs import ANSWER, INPUT, blind

TEXT = "\n".join(ANSWER) + "\n"
DAMAGED = "Sure!\n" + TEXT.replace("painter", "paintr")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "input/aa-corefud-dev.conllu": write(INPUT, Format.CONLLU),
        "input/bb-corefud-dev.conllu": write(INPUT, Format.CONLLU),
        "input/README.txt": "About this corpus",
        "answers/aa.txt": DAMAGED,
        "answers/bb-corefud-dev.txt": TEXT,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_convert_goes_through_all_three_formats_and_back(folder, capsys):
    assert convert.main(["answers/bb-corefud-dev.txt", "--input", "input", "-o", "bb.json"]) == 0
    assert convert.main(["bb.json", "--input", "input", "-o", "bb.conllu"]) == 0
    assert convert.main(["bb.conllu", "--to", "text"]) == 0
    out, err = capsys.readouterr()
    assert (out, err.partition(". Heads")[2]) == (TEXT, " left out: 7. [lost-in-conversion]\n")


def test_convert_writes_a_folder_blind_and_without_zeros(folder):
    assert (
        convert.main(["answers", "--input", "input", "--to", "txt", "--blind", "--no-zeros", "-o", "out"])
        == 0
    )
    texts = {path.name: path.read_text("utf-8").splitlines() for path in (folder / "out").iterdir()}
    assert texts == {name: list(map(blind, ANSWER)) for name in ("aa.txt", "bb-corefud-dev.txt")}


def test_convert_passes_over_the_readme_of_a_corpus(folder):
    assert convert.main(["input", "--to", "json", "-o", "out"]) == 0
    assert sorted(p.name for p in (folder / "out").iterdir()) == [
        "aa-corefud-dev.json",
        "bb-corefud-dev.json",
    ]


def test_convert_warns_of_what_it_repaired(capsys):
    assert convert.main(["answers/aa.txt", "--input", "input", "--to", "conllu"]) == 0
    out, err = capsys.readouterr()
    assert "\tpainter\t" in out
    assert "answers/aa.txt:2: warning: Changed words" in err


@pytest.mark.parametrize(
    ("command", "argv", "said"),
    [
        (convert, ["answers/aa.txt", "--to", "conllu"], "--input"),
        (convert, ["input", "--to", "text"], "-o"),
        (convert, ["input/aa-corefud-dev.conllu"], "--to"),
        (convert, ["input/aa-corefud-dev.conllu", "--to", "text", "-o", "aa.json"], "does not fit"),
        (convert, ["nowhere", "--to", "text"], "no file"),
        (clean, ["answers", "--input", "input"], "-o"),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_what_is_missing(command, argv, said, capsys):
    with pytest.raises(SystemExit) as stopped:
        command.main(argv)
    assert stopped.value.code == 2
    assert said in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    ("command", "argv"),
    [
        (clean, ["answers/aa.txt", "--input", "input", "-o", "answers"]),
        (convert, ["answers/bb-corefud-dev.txt", "--input", "input", "--to", "conllu", "-o", "input"]),
    ],
)
def test_neither_an_answer_nor_an_input_is_overwritten(command, argv, folder, capsys):
    before = {path: path.read_bytes() for path in folder.glob("*/*")}
    assert command.main(argv) == 1
    assert "[overwrite]" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.glob("*/*")} == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_clean_prints_the_text_and_reports_on_standard_error(encoding, folder, capsys):
    (folder / "aa.txt").write_text(DAMAGED, encoding, newline="\r\n")
    assert clean.main(["aa.txt", "--input", "input/aa-corefud-dev.conllu"]) == 0
    out, err = capsys.readouterr()
    assert out == TEXT
    assert "“paintr|e3]” → “painter|e3]”" in err
    assert err.endswith(f"aa.txt: 2 repairs, {1 / INPUT.word_count:.1%} of words touched\n")


def test_clean_reports_in_json(capsys):
    assert clean.main(["answers/aa.txt", "--input", "input", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [(repair["kind"], repair["count"]) for repair in report["repairs"]] == [
        ("extra-text", 1),
        ("changed-word", 1),
    ]
    assert report["touched"] == 1 / INPUT.word_count


def test_a_refused_file_does_not_stop_the_rest_of_a_folder(folder, capsys):
    (folder / "answers/aa.txt").write_text("")
    (folder / "answers/ab.txt").write_text(TEXT, "utf-8")
    assert clean.main(["answers", "--input", "input", "-o", "out", "--json"]) == 1
    files = json.loads(capsys.readouterr().out)["files"]
    assert {name: [problem["code"] for problem in report["problems"]] for name, report in files.items()} == {
        "aa.txt": ["empty-file"],
        "ab.txt": ["no-input"],
        "bb-corefud-dev.txt": [],
    }
    assert [path.read_text("utf-8") for path in (folder / "out").iterdir()] == [TEXT]


def test_clean_refuses_conllu(capsys):
    assert clean.main(["input/aa-corefud-dev.conllu", "--input", "input"]) == 1
    assert "found CoNLL-U" in capsys.readouterr().err


def test_convert_and_clean_read_zips_as_the_site_gives_them(folder):
    for name in ("input", "answers"):
        shutil.make_archive(name, "zip", name)
    assert convert.main(["input.zip", "--to", "text", "-o", "text"]) == 0
    assert (folder / "text/aa-corefud-dev.txt").read_text("utf-8").splitlines() == list(map(blind, ANSWER))
    assert clean.main(["answers.zip", "--input", "input.zip", "-o", "cleaned"]) == 0
    assert (folder / "cleaned/aa.txt").read_text("utf-8") == TEXT


def test_an_input_in_plaintext_is_refused_once_with_the_reason(capsys):
    shutil.make_archive("input-text", "zip", "answers")
    assert clean.main(["answers", "--input", "input-text.zip", "-o", "cleaned"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "needed in one of these formats, even for answers in plaintext" in line


def test_a_zip_s_files_are_written_within_the_folder(folder):
    with zipfile.ZipFile("up.zip", "w") as archive:
        archive.writestr("../run/aa.txt", TEXT)
        archive.writestr(f"{folder}/bb.txt", TEXT)
    assert clean.main(["up.zip", "--input", "input", "-o", "cleaned"]) == 0
    assert sorted(path.name for path in (folder / "cleaned").rglob("*.txt")) == ["aa.txt", "bb.txt"]
