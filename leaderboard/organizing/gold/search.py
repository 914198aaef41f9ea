"""Finding gold in a file that is to be offered, whatever its names, packing, line ends and entity ids."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from gzip import BadGzipFile
from itertools import filterfalse, pairwise
from typing import BinaryIO

from django.conf import settings

from leaderboard.storage import files
from scoring.checking.answers import check_answer
from scoring.corpus.collector import collector_paused
from scoring.corpus.model import Corpus, Document, is_empty
from scoring.formats import Format
from scoring.formats.compression import unpacked
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.decoding import decode, kind_of
from scoring.formats.gold import read_gold
from scoring.formats.recognition import format_of
from scoring.inputs import zips
from scoring.problems import Refused

# A document is gold's if it has gold's words and this share of its links. Gold before a correction has
# nearly all of them, and a system's output far fewer.
SAME_LINKS = 0.9
MAX_DEPTH = 3

Links = set[tuple[tuple[int, ...], tuple[int, ...]]]


@dataclass(frozen=True, slots=True)
class Found:
    # By gold's digest: how many of its documents the file holds, and one member that has some.
    gold: dict[str, tuple[int, str]] = field(default_factory=dict)
    # Members that could hold gold and could not be read.
    unread: list[str] = field(default_factory=list)


def search(blob: str, name: str, golds: Collection[str]) -> Found:
    """Search a stored file for the gold texts with these digests."""
    found = Found()
    with collector_paused(), files.open_blob(blob) as file:
        corpora = {digest: _read(files.read_text(digest), "gold") for digest in golds}
        known: dict[int, list[tuple[str, Links]]] = defaultdict(list)
        for digest, corpus in corpora.items():
            for document in corpus.documents:
                known[_words(document)].append((digest, _links(document)))
        for member, data in _members(file, name, found.unread, MAX_DEPTH):
            held = Counter(
                digest
                for document in _documents(data, member, corpora, found.unread)
                for digest, links in known.get(_words(document), ())
                if links and len(links & _links(document)) >= SAME_LINKS * len(links)
            )
            for digest, number in held.items():
                total = min(number + found.gold.get(digest, (0, ""))[0], len(corpora[digest].documents))
                found.gold[digest] = (total, member)
    return found


def _read(data: bytes, name: str) -> Corpus:
    return read_corpus(data, name, limits=settings.FILE_LIMITS)


def _words(document: Document) -> int:
    return hash(tuple(sentence.spelling for sentence in document.sentences))


def _links(document: Document) -> Links:
    """Each mention's words with those of the one before it in its entity. Some formats move empty nodes."""
    chains = (
        sorted(filter(None, (tuple(filterfalse(is_empty, mention.nodes)) for mention in entity.mentions)))
        for entity in document.entities
    )
    return {pair for chain in chains for pair in pairwise(chain)}


def _documents(data: bytes, name: str, golds: Mapping[str, Corpus], unread: list[str]) -> Iterator[Document]:
    """The annotated documents of a file. It has none if it is no corpus."""
    try:
        text = decode(data, name, lenient=True)
    except Refused:
        unread += [name] if (kind_of(data) or "").endswith(("archive", "office document")) else []
        return
    if "Entity=" in text:
        try:
            yield from _read(text.encode(), name).documents
        except Refused:
            unread += [name] if "\tEntity=" in text or "|Entity=" in text else []
        return
    format = format_of(text, name)
    if format.traits.read_spans:
        try:
            yield from read_gold(text.encode(), name, limits=settings.FILE_LIMITS).documents
        except Refused:
            unread += [name] if format is Format.CONLL2012 else []
        else:
            # The 2026 edition's JSON has no sentences of its own.
            if format is not Format.JSON:
                return
    # Plaintext and JSON can be read only against their words, so those of a dataset must be there.
    for gold in golds.values():
        telling = sorted(set(gold.documents[0].sentences[0].spelling.split("\t")), key=len)[-5:]
        if ("|[e" in text or '"clusters' in text) and all(w in text for w in telling if w.isalnum()):
            formats = (Format.TEXT, Format.JSON)
            if corpus := check_answer(data, "answer", gold, formats=formats).corpus:
                yield from corpus.documents


def _members(file: BinaryIO, name: str, unread: list[str], depth: int) -> Iterator[tuple[str, bytes]]:
    """The plain files inside zips, tars and compressed files, one at a time."""
    try:
        inner = _inside(file, name, unread)
        if inner is None:
            file.seek(0)
            limits = settings.FILE_LIMITS
            yield name, unpacked(file.read(limits.max_file_bytes + 1), name, limits)
        elif not depth:
            unread.append(name)
        else:
            for member, data in inner:
                yield from _members(io.BytesIO(data), member, unread, depth - 1)
    except (Refused, tarfile.TarError, EOFError, BadGzipFile, zlib.error, lzma.LZMAError):
        unread.append(name)


def _inside(file: BinaryIO, name: str, unread: list[str]) -> Iterator[tuple[str, bytes]] | None:
    """An archive's members, or None for any other file."""
    if tarfile.is_tarfile(file):
        return _in_tar(file, unread)
    if zipfile.is_zipfile(file):
        return _in_zip(file, name, unread)
    return None


def _in_tar(file: BinaryIO, unread: list[str]) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=file, errors="replace") as archive:
        for entry in archive:
            if entry.size > settings.FILE_LIMITS.max_file_bytes:
                unread.append(entry.name)
            elif entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name, member.read()


def _in_zip(file: BinaryIO, name: str, unread: list[str]) -> Iterator[tuple[str, bytes]]:
    archive = zips.open_zip(file, name)
    for entry in archive.infolist():
        member = zips.entry_name(entry).partition("\0")[0]
        if entry.file_size > settings.FILE_LIMITS.max_file_bytes or entry.flag_bits & zips.ENCRYPTED_FLAG:
            unread.append(member)
        else:
            yield member, zips.read_entry(archive, entry, member)
