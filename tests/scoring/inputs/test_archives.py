import bz2
import errno
import gzip
import io
import lzma
import os
import random
import stat
import struct
import tarfile
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from scoring.inputs.archives import MAX_NAME_LENGTH, open_archive, open_folder
from scoring.inputs.file_names import find_answers
from scoring.limits import DEFAULT_LIMITS, MB, Limits
from scoring.problems import Refused

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
TEXT = b"1\tword\t_\n" * 50
# Offsets in a record of the central directory.
FLAGS, METHOD, SIZE, VOLUME = 8, 10, 24, 34


def zipped(*entries, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name, content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        info = tarfile.TarInfo(name)
        info.size = len(content)
        archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def patched(data, field, layout, value):
    """The zip with one field of its last directory record overwritten."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.rindex(b"PK\x01\x02") + field, value)
    return bytes(changed)


def contents(data, limits=DEFAULT_LIMITS):
    with open_archive(io.BytesIO(data), "upload.zip", limits=limits) as archive:
        return {name: archive.read(name) for name in archive.names}


def refusal(data, limits=DEFAULT_LIMITS):
    with pytest.raises(Refused) as caught:
        contents(data, limits)
    return caught.value.problems[0]


def refusal_and_peak_memory(data, limits=DEFAULT_LIMITS):
    tracemalloc.start()
    try:
        return refusal(data, limits), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("method", METHODS)
def test_every_supported_compression_reads_back(method):
    files = {"out/a.conllu": TEXT, "empty.txt": b"", "b.txt": random.Random(0).randbytes(MB + 5000)}
    assert contents(zipped(("out/", b""), *files.items(), method=method)) == files


def test_a_zip64_archive_with_a_comment_reads_back(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.txt", TEXT)
        archive.comment = b"run 7"
    assert b"PK\x06\x06" in buffer.getvalue()
    assert contents(buffer.getvalue()) == {"a.txt": TEXT}


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"", "empty-archive", "0 bytes"),
        (zipped(), "empty-archive", "no files"),
        (zipped(("out/", b"")), "empty-archive", "no files"),
        (tarred("a.conllu", TEXT), "not-a-zip", "tar archive"),
        (tarred("a.zip", zipped(("a.txt", TEXT))), "not-a-zip", "tar archive"),
        (gzip.compress(TEXT), "not-a-zip", "gzip"),
        (bz2.compress(TEXT), "not-a-zip", "bzip2"),
        (lzma.compress(TEXT), "not-a-zip", "xz"),
        (b"Rar!\x1a\x07\x01\x00" + bytes(40), "not-a-zip", "RAR"),
        (b"7z\xbc\xaf\x27\x1c" + bytes(40), "not-a-zip", "7z"),
        (TEXT, "not-a-zip", "bare text file"),
        (b"<!DOCTYPE html><p>Sign in", "not-a-zip", "web page"),
        (zipped(("a.txt", TEXT))[:-30], "damaged-archive", "cut off"),
        (b"PK\x07\x08" + zipped(("a.txt", TEXT))[:40], "damaged-archive", "split zip"),
        (patched(zipped(("a.txt", TEXT)), VOLUME, "<H", 2), "damaged-archive", "split zip"),
        (zipped(("in.zip", zipped(("a.txt", TEXT)))), "nested-archive", "'in.zip'"),
        (patched(zipped(("a.txt", TEXT)), FLAGS, "<H", 1), "encrypted-archive", "password"),
        (patched(zipped(("a.txt", TEXT), ("b.txt", TEXT)), FLAGS, "<H", 1), "encrypted-archive", "password"),
        (patched(zipped(("a.txt", TEXT)), METHOD, "<H", 9), "unsupported-compression", "Deflate64"),
        (zipped(("a.txt", TEXT), method=0).replace(b"word", b"ward", 1), "damaged-archive", "checksum"),
        (zipped(("é.txt", TEXT)).replace("é".encode(), b"\xff\xfe"), "damaged-archive", "file name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_upload_is_refused_with_its_cause(data, code, cause):
    problem = refusal(data)
    assert problem.code == code
    assert cause in problem.message


def test_a_link_is_named_and_not_followed():
    link = zipfile.ZipInfo("a.conllu")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    problem = refusal(zipped((link, b"../runs/a.conllu")))
    assert (problem.code, problem.file) == ("link-in-archive", "a.conllu")


@pytest.mark.parametrize("method", METHODS[1:])
def test_an_entry_that_understates_its_size_is_refused(method):
    data = patched(zipped(("a.txt", bytes(12 * MB)), method=method), SIZE, "<I", 1000)
    problem, peak = refusal_and_peak_memory(data)
    assert "more than the 1,000 bytes" in problem.message
    # zipfile bounds only Deflate. The job process's cap stops the other two.
    assert peak < 5 * MB or method != zipfile.ZIP_DEFLATED


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [0, len(TEXT) + 1])
def test_an_entry_of_another_size_than_it_declares_is_refused(method, size):
    data = patched(zipped(("a.txt", TEXT), method=method), SIZE, "<I", size)
    assert refusal(data).code == "damaged-archive"


def test_an_entry_with_a_false_lzma_header_is_refused():
    data = bytearray(zipped(("a.txt", TEXT), method=zipfile.ZIP_LZMA))
    struct.pack_into("<I", data, 30 + len("a.txt") + 5, 2**30)
    assert refusal(patched(bytes(data), SIZE, "<I", 10)).code == "damaged-archive"


def test_a_failing_disk_is_not_blamed_on_the_zip():
    file = io.BytesIO(zipped(("a.txt", TEXT)))
    archive = open_archive(file, "u.zip")
    file.read = Mock(side_effect=OSError(errno.EIO, "Input/output error"))
    with pytest.raises(OSError, match="Input/output"):
        archive.read("a.txt")


def test_a_file_over_the_limit_is_refused_and_one_at_the_limit_is_read():
    data = zipped(("a.txt", TEXT))
    assert refusal(data, Limits(max_file_bytes=len(TEXT) - 1)).code == "file-too-large"
    assert contents(data, Limits(max_file_bytes=len(TEXT))) == {"a.txt": TEXT}


def test_the_unpacked_size_counts_each_file_that_is_read_once():
    data = zipped(("model.bin", bytes(MB)), ("a.txt", TEXT), ("b.txt", TEXT), ("c.txt", TEXT))
    archive = open_archive(io.BytesIO(data), "u.zip", limits=Limits(max_unpacked_bytes=2 * len(TEXT)))
    assert [archive.read(name) for name in ("a.txt", "a.txt", "b.txt")] == [TEXT] * 3
    with pytest.raises(Refused, match="unpack to more than"):
        archive.read("c.txt")


def test_one_entry_too_many_is_refused():
    data = zipped(*((f"{number}.txt", b"") for number in range(4)))
    assert refusal(data, Limits(max_entries=3)).code == "too-many-entries"
    assert len(contents(data, Limits(max_entries=4))) == 4


def test_a_huge_directory_is_refused_whatever_count_it_declares():
    data = zipped(("a.txt", b""))
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    directory = data[start:end] * 20_000
    closing = struct.pack("<4s4H2IH", b"PK\x05\x06", 0, 0, 1, 1, len(directory), start, 0)
    assert refusal(data[:start] + directory + closing).code == "too-many-entries"


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_entries_of_one_name_are_two_candidates_unless_they_are_identical():
    assert contents(zipped(("a.txt", TEXT), ("a.txt", TEXT))) == {"a.txt": TEXT}
    files = contents(zipped(("a.txt", b"old"), ("a.txt", b"new")))
    assert list(files.values()) == [b"old", b"new"]
    assert find_answers(files, ["a"]).problems["a"].code == "ambiguous-dataset"


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("výstup".encode(), "výstup"),
        ("vy\u0301stup".encode(), "výstup"),
        ("año".encode("cp437"), "año"),
        (b"a\x00b\nc", "a\ufffdb\ufffdc"),
        ("a\u202eb".encode(), "a\ufffdb"),
        (b"win\\dows", "win/dows"),
    ],
)
def test_odd_names_come_out_safe_to_store_and_show(stored, shown):
    placeholder = "Q" * len(stored)
    data = zipped((f"{placeholder}/a.txt", TEXT)).replace(placeholder.encode(), stored)
    assert contents(data) == {f"{shown}/a.txt": TEXT}


def test_a_very_long_path_is_shortened_and_still_found():
    (name,) = contents(zipped(("folder/" * 500 + "es_ancora.conllu", TEXT)))
    assert len(name) <= MAX_NAME_LENGTH
    assert find_answers([name], ["es_ancora"]).files == {"es_ancora": name}


def test_threads_can_read_one_archive_at_once():
    files = {f"{number}.txt": random.Random(number).randbytes(20_000) for number in range(40)}
    archive = open_archive(io.BytesIO(zipped(*files.items())), "u.zip")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(archive.read, files)) == list(files.values())


@pytest.mark.parametrize("method", METHODS)
def test_random_damage_is_refused_or_leaves_the_content_right(method):
    rng, intact = random.Random(method), zipped(("a.txt", TEXT), ("b.txt", TEXT), method=method)
    refused = 0
    for _ in range(400):
        data = bytearray(intact)
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert set(contents(bytes(data)).values()) == {TEXT}
        except Refused:
            refused += 1
    assert refused > 100


def test_a_folder_reads_like_a_zip_and_follows_its_links_without_looping(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/a.txt").write_bytes(TEXT)
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    (tmp_path / "b.txt").symlink_to(tmp_path / "deep/a.txt")
    with open_folder(tmp_path) as folder:
        assert {name: folder.read(name) for name in folder.names} == {"b.txt": TEXT, "deep/a.txt": TEXT}


def test_a_folders_unreadable_files_are_refused_with_the_cause(tmp_path):
    (tmp_path / "broken.txt").symlink_to(tmp_path / "gone")
    (tmp_path / "large.txt").write_bytes(TEXT)
    os.mkfifo(tmp_path / "pipe.txt")
    folder = open_folder(tmp_path, limits=Limits(max_file_bytes=10))
    for name, cause in [("broken.txt", "broken link"), ("large.txt", "limit"), ("pipe.txt", "pipe")]:
        with pytest.raises(Refused, match=cause):
            folder.read(name)
    with pytest.raises(Refused, match="No such file"):
        open_folder(tmp_path / "absent")
    with pytest.raises(Refused, match="at most 2"):
        open_folder(tmp_path, limits=Limits(max_entries=2))
