"""Compressed files, pipes, and `-` for standard input and output."""

import bz2
import gzip
import io
import json
import lzma
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

import scoring
from scoring.cli import baseline, check, clean, convert, prepare, score
from scoring.inputs.archives import open_archive
from scoring.inputs.file_names import find_answers
from scoring.limits import Limits
from tests.scoring.shorthand import chains, conllu

KEY, RESPONSE = conllu(chains("AAABBBB..")).encode(), conllu(chains("XXYY.ZZZZ")).encode()
OTHER = conllu("Ann|(A--1) said that she|(A--1) had left").encode()
TEXT = b"Ann|[e1] said that she|[e1] had left\n"
PACKERS = {"gz": gzip.compress, "xz": lzma.compress, "bz2": lambda data: bz2.compress(data, 1)}
each_compression = pytest.mark.parametrize(("extension", "pack"), PACKERS.items())


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write(files):
    for name, data in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(data)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"gold/aa.conllu": KEY, "gold/bb.conllu": OTHER, "run/aa.conllu": RESPONSE, "run/bb.txt": TEXT})


@pytest.fixture
def run(monkeypatch, capsysbinary):
    def run(command, arguments, piped=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
        status = command.main(arguments.split())
        out, err = capsysbinary.readouterr()
        return status, json.loads(out) if "--json" in arguments else out, err.decode()

    return run


def codes(report):
    return [problem.code for problem in report.problems]


@each_compression
def test_compressed_gold_input_and_answers_score_as_the_plain_files(extension, pack):
    write({f"g/aa.conllu.{extension}": pack(KEY), f"g/bb.conllu.{extension}": pack(OTHER)})
    answers = {f"aa.conllu.{extension}": pack(RESPONSE), f"bb.txt.{extension}": pack(TEXT)}
    write({"run.zip": zipped(answers), **answers})
    plain = scoring.score("gold", "run", input="gold")
    assert 0 < plain.scores["head"].conll < 100
    assert scoring.score("g", "run.zip", input="g") == plain
    assert scoring.score(f"g/aa.conllu.{extension}", f"aa.conllu.{extension}") == plain.datasets["aa"]


@each_compression
def test_the_content_tells_the_compression(extension, pack):
    write({"packed.conllu": pack(KEY[:90]) + pack(KEY[90:]), f"plain.conllu.{extension}": KEY})
    assert scoring.score("packed.conllu", f"plain.conllu.{extension}").scores["head"].conll == 100


@each_compression
def test_a_damaged_or_oversized_compressed_file_is_refused(extension, pack):
    gold, data = scoring.read_corpus(KEY, "gold"), pack(KEY)
    for damaged in (data[:-6], data[:30] + bytes(20) + data[50:]):
        assert codes(scoring.check_answer(damaged, "a.conllu", gold)) == ["damaged-archive"]
    bomb = pack(b"\n" * 100_000)
    assert codes(scoring.check_answer(bomb, "a.conllu", gold, limits=Limits(max_file_bytes=9999))) == [
        "too-large"
    ]


def test_compressed_members_count_unpacked_towards_a_zips_limit():
    data = zipped(dict.fromkeys(["a.txt.gz", "b.txt.gz"], gzip.compress(b"a" * 6000)))
    archive = open_archive(io.BytesIO(data), "a.zip", limits=Limits(max_unpacked_bytes=10_000))
    assert archive.read("a.txt.gz") == archive.read("a.txt.gz") == b"a" * 6000
    with pytest.raises(scoring.Refused, match="unpack to more"):
        archive.read("b.txt.gz")


def test_a_plain_file_wins_over_a_compressed_one():
    found = find_answers(["aa.conllu.gz", "old/aa.txt.xz", "aa.conllu"], ["aa"])
    assert (found.files, found.ignored) == ({"aa": "aa.conllu"}, ("aa.conllu.gz", "old/aa.txt.xz"))


def test_a_piped_tar_is_named_as_such(run):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.add("run")
    status, _, err = run(score, "gold/aa.conllu -", content.getvalue())
    assert status == 1
    assert "found a tar archive" in err


@pytest.mark.parametrize(
    ("command", "arguments", "piped"),
    [
        (score, "gold/aa.conllu {}", "run/aa.conllu"),
        (score, "{} run/aa.conllu", "gold/aa.conllu"),
        (score, "gold/bb.conllu run/bb.txt --input {}", "gold/bb.conllu"),
        (check, "gold/bb.conllu {} --json", "run/bb.txt"),
        (clean, "{} --input gold/bb.conllu -o -", "run/bb.txt"),
        (convert, "{} --to json -o -", "gold/aa.conllu"),
        (convert, "run/bb.txt --to conllu --input {}", "gold/bb.conllu"),
        (baseline, "{} -o -", "gold/bb.conllu"),
    ],
)
def test_standard_input_reads_as_the_file(run, command, arguments, piped):
    status, out, _ = run(command, arguments.format(piped))
    assert status == 0
    assert out
    for data in (Path(piped).read_bytes(), gzip.compress(Path(piped).read_bytes())):
        assert run(command, arguments.format("-"), data)[:2] == (0, out)
    assert sorted(path.name for path in Path().iterdir()) == ["gold", "run"]


def test_a_closed_standard_input_is_refused(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert score.main(["gold", "-"]) == 1
    assert "Standard input is closed" in capsys.readouterr().err


def test_the_baseline_writes_to_a_pipe_as_to_a_file(run):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        assert run(baseline, f"gold/bb.conllu -o /dev/fd/{writing}")[0] == 0
        os.close(writing)
        assert pipe.read() == run(baseline, "gold/bb.conllu")[1]


def test_piped_plaintext_needs_no_tag_to_be_recognized(run):
    status, report, _ = run(check, "gold/bb.conllu - --json", b"Ann said that she had left\n")
    assert (status, [p["code"] for p in report["problems"]]) == (0, ["blind-input"])


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_piped_zip_reaches_every_worker(name):
    program = "import sys; from scoring.cli.score import main; sys.exit(main(sys.argv[1:]))"
    done = subprocess.run(
        [sys.executable, "-c", program, "gold", name, "--json", "--all", "--jobs", "2"],
        input=zipped({"aa.conllu": RESPONSE, "bb.txt": TEXT}),
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout)["scores"] == scoring.score("gold", "run").as_dict()["scores"]


def test_one_piped_file_is_not_averaged_over_several_datasets(run):
    status, report, _ = run(score, "gold - --json", KEY)
    assert (status, report["scores"], report["problems"][0]["code"]) == (2, {}, "not-a-collection")
    reading, writing = os.pipe()
    os.write(writing, KEY)
    os.close(writing)
    report = scoring.score("gold", f"/dev/fd/{reading}")
    os.close(reading)
    assert (report.scores, codes(report)) == ({}, ["not-a-collection"])


@pytest.mark.parametrize(("command", "arguments"), [(score, "- run"), (clean, "- --input gold")])
def test_a_piped_file_has_no_name_to_pick_from_a_folder_by(run, command, arguments):
    status, _, err = run(command, arguments, TEXT)
    assert status == 1
    assert "[unnamed-dataset]" in err


@pytest.mark.parametrize(
    ("command", "arguments"), [(score, "- -"), (clean, "run/bb.txt --input gold --json -o -")]
)
def test_a_stream_serves_one_purpose(run, command, arguments):
    with pytest.raises(SystemExit, match="2"):
        run(command, arguments)


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        (convert, "gold --to text -o"),
        (clean, "run --input gold -o"),
        (baseline, "gold -o"),
        (prepare, "gold"),
    ],
)
def test_several_files_go_to_standard_output_as_a_zip(run, command, arguments):
    assert run(command, f"{arguments} out")[0] == 0
    written = {p.relative_to("out").as_posix(): p.read_bytes() for p in Path("out").rglob("*.*")}
    status, out, _ = run(command, f"{arguments} -")
    with zipfile.ZipFile(io.BytesIO(out)) as archive:
        assert (status, {name: archive.read(name) for name in archive.namelist()}) == (0, written)
    assert out.startswith(b"PK")
    assert not Path("-").exists()


def test_outputs_are_named_and_compressed_as_their_extensions_say(run):
    write({"packed/bb.conllu.xz": lzma.compress(OTHER)})
    assert run(convert, "packed --to text -o out")[0] == run(convert, "gold/bb.conllu -o b.txt.gz")[0] == 0
    assert Path("out/bb.txt").read_bytes() == gzip.decompress(Path("b.txt.gz").read_bytes()) == TEXT
    assert run(prepare, "- phase", OTHER)[0] == 0
    assert Path("phase/gold/stdin.conllu").read_bytes() == OTHER
