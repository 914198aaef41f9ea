import pytest

from scoring.formats.decoding import UNICODE, decode
from scoring.problems import Refused

TEXTS = [
    "Ana|[e1] llegó y ##él|[e2] cantó .\n",
    "Они встретились у реки .\n",
    "그는 학교 에 갔다 .\n" * 3,
    "वह घर गया और सो गया ।\n",
    "הוא הלך הביתה .\n",
    # These look like a bitmap, a declaration of another encoding, and escapes into other character sets.
    "BM is a café\n",
    "# coding: cp1252\ncafé\n",
    "a \x1b$B b ~{ab~} c +AGE- and so on\n",
]


@pytest.mark.parametrize("encoding", UNICODE)
def test_any_script_reads_in_any_unicode_encoding(encoding):
    assert [decode(text.encode(encoding), "file") for text in TEXTS] == TEXTS


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be"])
def test_a_big_endian_mark_is_followed(encoding):
    assert decode("\ufeffžena\n".encode(encoding), "file") == "žena\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_after_a_long_ascii_start_is_read(encoding):
    text = "a b\n" * 100_000 + "žena\n"
    assert decode(text.encode(encoding), "file", encodings=(*UNICODE, "cp1252")) == text


@pytest.mark.parametrize("text", TEXTS)
def test_a_stray_byte_changes_no_other_character(text):
    data = (text * 3).encode()
    assert decode(data + b"\xe9 " + data, "file", lenient=True) == f"{text * 3}\ufffd {text * 3}"


def test_a_stray_byte_is_placed_and_named_after_a_mark():
    with pytest.raises(Refused, match="line 3: Expected UTF-8 text, found the byte 0xE9"):
        decode(b"\xef\xbb\xbfa\nb\n\xe9 c\n", "file")


def test_replacement_characters_that_a_model_wrote_are_text():
    assert decode("\ufffd \ufffd a\n".encode(), "file", lenient=True) == "\ufffd \ufffd a\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["Müller", "Peña", "Žabokrtský", "Søren Å", "ÚFAL “CorPipe” – 2", "Ç"])
def test_a_spreadsheets_accents_survive_where_its_code_page_is_allowed(name, encoding):
    text = f"system;head\n{name};75,84\n"
    assert decode(text.encode(encoding), "file", encodings=(*UNICODE, "cp1252")) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (b"{\\rtf1 a}", "RTF"),
        (b"BZh51AY&SY", "bzip2"),
        (b"a\n".ljust(257, b"\0") + b"ustar  \0", "tar"),
        (b"a line\nanother line\n" + bytes(64), "line 3: .*NUL"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "Expected UTF-8 text"),
    ],
)
@pytest.mark.parametrize("lenient", [False, True])
def test_what_is_not_text_is_refused(data, cause, lenient):
    with pytest.raises(Refused, match=cause):
        decode(data, "file", lenient=lenient)
