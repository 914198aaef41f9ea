"""The public input, as the cleaner needs it. Words and sentences are numbered through the whole file."""

import re
import sys
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from scoring.cleaning.spelling import BOUNDARY, Alphabet, Coded, Seeds, key
from scoring.cleaning.tokens import Token
from scoring.corpus.flat import ZERO, written_form
from scoring.corpus.model import Corpus, Sentence

_WORD = re.compile(r"\n[0-9]+\t([^\t]*)")
_MULTIWORD = re.compile(r"\n([0-9]{1,6})-([0-9]{1,6})\t([^\t]*)")
_SYMBOLS = frozenset("|],;-*`")


class Source:
    """Depends on no answer, so `Source.of` makes it once for each input."""

    def __init__(self, corpus: Corpus) -> None:
        self.ids = [document.id for document in corpus.documents]
        self.words: list[str] = []
        self.documents: list[range] = []
        self.sentence_starts: list[int] = []
        self.multiword: dict[int, tuple[int, str]] = {}  # (length, key) by first word
        self._sentences: list[Sentence] = []
        for document in corpus.documents:
            start = len(self.words)
            for sentence in document.sentences:
                self._add(sentence)
            self.documents.append(range(start, len(self.words)))
        self.sentence_stops = [*self.sentence_starts[1:], len(self.words)]
        self.vocabulary = frozenset(self.words)
        self._document_starts = [words.start for words in self.documents]
        self.size = sum(map(len, self.words)) + len(self.words)  # as plaintext, in characters
        self._tags: dict[int, list[str]] = {}
        self._encode()

    @classmethod
    def of(cls, corpus: Corpus) -> "Source":
        if not isinstance(source := corpus.cache.get(cls), cls):
            source = corpus.cache[cls] = cls(corpus)
        return source

    def _add(self, sentence: Sentence) -> None:
        start = len(self.words)
        self._sentences.append(sentence)
        self.sentence_starts.append(start)
        body = written_form(f"\n{sentence.body}")
        self.words += map(sys.intern, _WORD.findall(body))
        for first, last, form in _MULTIWORD.findall(body):
            if 0 < int(first) < int(last) <= len(self.words) - start:
                self.multiword[start + int(first) - 1] = (int(last) - int(first) + 1, key(form))

    def _encode(self) -> None:
        """Code the slots: the words that alignment sees, which are all but those that start with `##`."""
        self.alphabet = Alphabet(self.words)
        self.slots = array("i")
        self.document_slots: list[range] = []
        codes: list[str] = []
        for words in self.documents:
            slots = [word for word in words if not self.words[word].startswith(ZERO)]
            self.document_slots.append(range(len(self.slots), len(self.slots) + len(slots)))
            # A slot that matches nothing ends each document, so no match runs on into the next.
            self.slots.extend([*slots, words[-1]])
            codes += [*(self.alphabet.codes[self.words[word]] for word in slots), BOUNDARY]
        self.coded = Coded(codes)
        self.unbroken = self.coded.text.replace(BOUNDARY, "")
        starts = self.coded.starts
        self.document_units = [range(starts[s.start], starts[s.stop]) for s in self.document_slots]

    @cached_property
    def seeds(self) -> Seeds:
        """An undamaged answer never needs this."""
        return Seeds(self.coded.text)

    @cached_property
    def untagged(self) -> dict[str, tuple[Token]]:
        """Each of the input's words, read as a piece of plaintext."""
        return {form: (Token(form),) for form in self.vocabulary}

    @cached_property
    def fused(self) -> dict[str, list[str]]:
        """The words of each multi-word token, by its key."""
        return {key: self.words[first : first + length] for first, (length, key) in self.multiword.items()}

    @cached_property
    def _before_symbols(self) -> frozenset[tuple[str, str]]:
        return frozenset((form, after[0]) for form, after in pairwise(self.words) if after[:1] in _SYMBOLS)

    def follows(self, form: str, symbol: str) -> bool:
        """Whether the input has a word that starts with this symbol of markup right after this form."""
        return (form, symbol) in self._before_symbols

    @cached_property
    def seams(self) -> dict[str, tuple[str, str]]:
        """A document's last word and the next one's first, keyed by the two glued together: `.Marta`."""
        pairs = ((self.words[words.start - 1], self.words[words.start]) for words in self.documents[1:])
        return {last + first: (last, first) for last, first in pairs if last + first not in self.vocabulary}

    @cached_property
    def has_escaped_newline(self) -> bool:
        return any("\\n" in word for word in self.vocabulary)

    @cached_property
    def _texts(self) -> frozenset[str]:
        return frozenset(_overt(self.words[words.start : words.stop]) for words in self.documents)

    def is_document(self, forms: Sequence[str]) -> bool:
        """Whether these are exactly some document's words, apart from empty nodes."""
        return _overt(forms) in self._texts

    def document_of(self, word: int) -> int:
        return bisect_right(self._document_starts, word) - 1

    def sentence_of(self, word: int) -> int:
        return bisect_right(self.sentence_starts, word) - 1

    def starts_sentence(self, word: int) -> bool:
        return self.sentence_starts[self.sentence_of(word)] == word

    def upos(self, word: int) -> str:
        sentence = self.sentence_of(word)
        if sentence not in self._tags:
            self._tags[sentence] = [sys.intern(row.upos) for row in self._sentences[sentence].words()]
        return self._tags[sentence][word - self.sentence_starts[sentence]]

    def excerpt(self, words: range) -> str:
        return " ".join(self.words[word] for word in words[:40])


def _overt(forms: Sequence[str]) -> str:
    return " ".join([form for form in forms if not form.startswith(ZERO)])
