"""Private files, kept under their SHA-256. None has a URL, and only `pruning` deletes any.

*Texts* (gold, inputs, answers) are stored gzipped; *blobs* (uploads, downloads) as they came.
"""

import gzip
import hashlib
import io
import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from isal import igzip

from leaderboard.errors import Unavailable
from scoring.inputs.zips import write_zip

logger = logging.getLogger(__name__)

# Deleting one file takes far less. A mark that stays longer was left by a process that died.
_DELETION_SECONDS = 30


def text_path(digest: str) -> str:
    return f"texts/{digest[:2]}/{digest}.gz"


def blob_path(digest: str) -> str:
    return f"blobs/{digest[:2]}/{digest}"


def deletion_mark(path: str) -> str:
    """Exists while pruning looks at the file's age and deletes it."""
    return f"{path}.deleting"


def put_text(data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    with _reachable():
        # The standard library writes as small a file, in four times as long.
        _put(text_path(digest), ContentFile(igzip.compress(data, 1, mtime=0)))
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
        _put(blob_path(digest), file)
    return digest


def _put(path: str, file: "File[bytes]") -> None:
    """Write even over a file of that name: this repairs a damaged copy, and makes it too young to prune."""
    default_storage.save(path, file)
    # Pruning may have judged the earlier copy just before, and be about to delete this one.
    give_up = time.monotonic() + _DELETION_SECONDS
    while default_storage.exists(deletion_mark(path)) and time.monotonic() < give_up:
        time.sleep(0.05)
    if not default_storage.exists(path):
        default_storage.save(path, file)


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
