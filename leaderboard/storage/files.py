"""Private files, kept under their SHA-256. None has a URL, and none is ever changed or deleted.

*Texts* (gold, inputs, answers) are stored gzipped; *blobs* (uploads, downloads) as they came.
"""

import gzip
import hashlib
import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from leaderboard.errors import Unavailable
from scoring.inputs.zips import write_zip

logger = logging.getLogger(__name__)


def text_path(digest: str) -> str:
    return f"texts/{digest[:2]}/{digest}.gz"


def blob_path(digest: str) -> str:
    return f"blobs/{digest[:2]}/{digest}"


def put_text(data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    with _reachable():
        if not default_storage.exists(text_path(digest)):
            default_storage.save(text_path(digest), ContentFile(gzip.compress(data, 1, mtime=0)))
    return digest


def read_text(digest: str) -> bytes:
    with _reachable(), default_storage.open(text_path(digest)) as file:
        return gzip.decompress(file.read())


def digest_of(file: "File[bytes]") -> str:
    sha = hashlib.sha256()
    for chunk in file.chunks():
        sha.update(chunk)
    return sha.hexdigest()


def put_blob(file: "File[bytes]") -> str:
    digest = digest_of(file)
    with _reachable():
        if not default_storage.exists(blob_path(digest)):
            default_storage.save(blob_path(digest), file)
    return digest


def open_blob(digest: str) -> BinaryIO:
    with _reachable():
        file = default_storage.open(blob_path(digest))
        # S3 fetches on first use; an outage must show here, not as a damaged file later.
        file.seek(0)
    return cast(BinaryIO, file)


def zipped(members: Iterable[tuple[str, bytes | str]]) -> bytes:
    """A zip that is the same bytes for the same members."""
    buffer = io.BytesIO()
    write_zip(buffer, members)
    return buffer.getvalue()


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # Storage backends share no exception class.
        logger.error("file storage failed: %r", error)
        raise Unavailable.storage(error) from error
