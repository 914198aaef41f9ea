"""What a process keeps in memory. Each cache is bounded by bytes, and drops the least recently used first."""

import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from sys import getsizeof
from typing import Any

from cachetools import LRUCache, TTLCache
from django.conf import settings
from django.core.cache.backends.base import BaseCache

from scoring.corpus.model import Corpus

# Measured with tracemalloc on CorefUD, with what the cleaner and the scorer derive and keep, and rounded up.
_SENTENCE_BYTES, _WORD_BYTES, _MENTION_BYTES = 300, 120, 500
# A key, and its place in the cache's own tables.
_ENTRY_BYTES = 500

_lock = threading.Lock()


def weight(corpus: Corpus) -> int:
    """About the bytes of a corpus that has been in use."""
    total = 0
    for document in corpus.documents:
        for sentence in document.sentences:
            texts = sentence.body, sentence.spelling, *sentence.comments
            total += _SENTENCE_BYTES + _WORD_BYTES * sentence.word_count + sum(map(getsizeof, texts))
        total += sum(_MENTION_BYTES + getsizeof(mention.nodes) for mention in document.mentions())
    return total


@cache
def _corpora(room: int) -> LRUCache[object, Corpus]:
    return LRUCache(room, weight)


def kept(read: Callable[[str], Corpus]) -> Callable[[str], Corpus]:
    """Keep the corpora that `read` gives. All such functions share a third of a job process's memory."""

    @wraps(read)
    def load(digest: str) -> Corpus:
        with _lock:
            corpora = _corpora(settings.JOB_MEMORY_BYTES // 3)
            corpus = corpora.get((read, digest))
        if corpus is None:
            corpus = read(digest)
            # One that is larger than all the room is not kept.
            with _lock, suppress(ValueError):
                corpora[read, digest] = corpus
        return corpus

    return load


@cache
def _pickles(name: str, room: int, seconds: int) -> TTLCache[str, bytes]:
    return TTLCache(room, seconds, getsizeof=lambda pickled: len(pickled) + _ENTRY_BYTES)


class BytesCache(BaseCache):
    """A backend for Django, whose own counts entries. It takes MAX_BYTES, and one TIMEOUT for all."""

    def __init__(self, name: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        # Django makes an instance for each thread.
        self.entries = _pickles(name, params["OPTIONS"]["MAX_BYTES"], params["TIMEOUT"])

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        with _lock:
            pickled = self.entries.get(self.make_key(key, version))
        return default if pickled is None else pickle.loads(pickled)

    def set(self, key: str, value: Any, timeout: float | None = None, version: int | None = None) -> None:
        key, pickled = self.make_key(key, version), pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        # A value that is larger than all the room is not kept, and neither is the one that it replaces.
        with _lock, suppress(ValueError):
            self.entries.pop(key, None)
            self.entries[key] = pickled

    def clear(self) -> None:
        with _lock:
            self.entries.clear()
