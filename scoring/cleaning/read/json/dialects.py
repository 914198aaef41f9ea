"""From the objects that the field's systems write to parts whose offsets count words, both ends included."""

import json
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

from scoring.cleaning.read.json.budget import Budget
from scoring.cleaning.read.json.clusters import Entries, Mention, clusters_of, is_own_format, whole_number
from scoring.cleaning.read.json.doubts import Draft, settle, settle_unit
from scoring.cleaning.read.json.keys import CHARACTER_KEY, Entry, first_of
from scoring.cleaning.read.json.names import Names, name_of
from scoring.cleaning.read.json.parts import Part, TokenSpan
from scoring.cleaning.read.json.words import (
    SPECIAL_PIECES,
    WordMap,
    cut_text,
    is_continuation,
    joined_pieces,
    listed_words,
    map_of_characters,
    map_of_pieces,
    run_lengths,
    squeezed,
)
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Trust
from scoring.problems import Refused, quote, refusal
from scoring.reading import Ends, Offsets

# Gold that has no words gets these. It cannot tell how long its documents are, so they are made longer.
NO_WORD = "<no-word>"
_SPARE_WORDS = 500

E = TypeVar("E", bound=StrEnum)


class Dialects:
    """Reads one file's objects. `source` is None for gold. `cleaning` says that the cleaner comes next."""

    def __init__(self, source: Source | None, log: Log, budget: Budget, *, cleaning: bool) -> None:
        self._source, self._log, self._budget, self._cleaning = source, log, budget, cleaning
        self.names = Names(source.ids if source else [])

    def parts(self, entries: Entries, keys: Sequence[str]) -> list[Part]:
        """A part for each object, with the clusters of the first of `keys` that it has. Raises Refused."""
        nameless = not any(name_of(entry) for _, entry in entries)
        in_order = nameless and self._source is not None and len(entries) == len(self._source.ids)
        drafts = [self._draft(*pair, keys, n if in_order else None) for n, pair in enumerate(entries)]
        alike: dict[object, list[Draft]] = {}
        for d in drafts:
            alike.setdefault((d.key, d.word_key, d.unit, d.told_unit, d.told_ends, d.lenient), []).append(d)
        for group in alike.values():
            settle(group, self._log.findings)
        return [self._part(draft) for draft in drafts]

    def _draft(self, line: int, entry: Entry, keys: Sequence[str], place: int | None) -> Draft:
        log, name, key = self._log, name_of(entry), first_of(entry, keys) or keys[0]
        word_key, words, lengths = listed_words(entry, line, log, self._budget)
        clusters = clusters_of(entry, key, line, log, self._budget)
        lenient = self._cleaning and is_own_format(entry)
        draft = Draft(
            line, entry, name, self.names.find(name), key, clusters, word_key, words, lengths, lenient
        )
        draft.told_ends = self._told(draft, "ends", Ends) or log.reading.ends
        told = self._told(draft, "offsets", Offsets) or log.reading.offsets
        text, has_map = entry.get("text"), isinstance(entry.get("subtoken_map"), list)
        draft.text = text if isinstance(text, str) else ""
        self._budget.characters.spend(len(draft.text))
        if told:
            draft.unit, draft.told_unit = told, True
        elif key == CHARACTER_KEY or (draft.text and not word_key and "token" not in key and not has_map):
            draft.unit = Offsets.CHARACTERS
        elif has_map:
            draft.unit = Offsets.PIECES
        if not word_key:
            self._borrow_words(draft, place)
        if has_map:
            self._read_piece_map(draft)
        else:
            self._read_bare_pieces(draft)
        if draft.unit is Offsets.CHARACTERS and not draft.text and any(clusters):
            raise self._lacking(draft, "`text`, whose characters the offsets count")
        return draft

    def _told(self, draft: Draft, key: str, kind: type[E]) -> E | None:
        """What the object itself says. Other data has lists under these keys."""
        if not isinstance(value := draft.entry.get(key), str):
            return None
        if value not in tuple(kind):
            message = f"Expected {' or '.join(kind)} in `{key}`, found {quote(value)}. Write one of these."
            raise refusal("ambiguous-offsets", self._log.findings.file, message, draft.line)
        return kind(value)

    def _lacking(self, draft: Draft, what: str) -> Refused:
        message = (
            f"Expected the document {quote(draft.name)} to have {what}. Add it, or write offsets of words."
        )
        return refusal("ambiguous-offsets", self._log.findings.file, message, draft.line)

    def _borrow_words(self, draft: Draft, place: int | None) -> None:
        """An object that lists no words counts the input's, or else those between its text's spaces."""
        if draft.document is None and not draft.text:
            draft.document = place
        counts_text = (
            draft.text and draft.unit is Offsets.WORDS and not (draft.lenient and not draft.told_unit)
        )
        if counts_text or (draft.text and draft.unit is Offsets.WORDS and draft.document is None):
            draft.words = draft.text.split(maxsplit=self._budget.tokens.left)
        elif self._source and draft.document is not None and (draft.clusters or not draft.lenient):
            words = self._source.documents[draft.document]
            draft.words = self._source.words[words.start : words.stop]
            if draft.lenient and not draft.text:
                self._log.add(
                    Kind.JSON_SHAPE, draft.line, f"{draft.name} without tokens", "the input's words"
                )
        elif not self._source and not draft.text and draft.unit is Offsets.WORDS:
            last = max((m.end or 0 for cluster in draft.clusters for m in cluster), default=0)
            self._budget.tokens.spend(count := max(last, 0) * 3 // 2 + _SPARE_WORDS)
            draft.words = [NO_WORD] * count
            return
        self._budget.tokens.spend(len(draft.words))

    def _read_piece_map(self, draft: Draft) -> None:
        """SpanBERT lists the pieces. coref-hoi lists words in `tokens` too, and s2e-coref lists nothing."""
        written = draft.entry["subtoken_map"]
        assert isinstance(written, list)
        if written and all(isinstance(segment, list) for segment in written):
            written = [word for segment in written for word in segment]
        draft.piece_map = [None if word is None or word < 0 else word for word in map(whole_number, written)]
        count = max((word for word in draft.piece_map if word is not None), default=-1) + 1
        if not count and draft.unit is Offsets.PIECES and any(draft.clusters):
            raise self._lacking(draft, "a `subtoken_map` that gives each piece the number of its word")
        if draft.word_key and len(draft.words) == len(written) and count <= 2 * len(written):
            draft.pieces = draft.words
            if count == len(written) and SPECIAL_PIECES.isdisjoint(draft.pieces):
                return
            draft.words = joined_pieces(draft.pieces, draft.piece_map, count)
        elif draft.words and count != len(draft.words) and draft.unit is Offsets.PIECES:
            found = f"It has {len(written):,} pieces of {count:,} words, for {len(draft.words):,} tokens"
            raise self._lacking(draft, f"a `subtoken_map` that gives each piece its word. {found}")
        elif isinstance(segments := draft.entry.get("sentences"), list):
            pieces = [str(piece) for segment in segments if isinstance(segment, list) for piece in segment]
            draft.pieces = pieces if len(pieces) == len(written) else []
        # SpanBERT's `sentences` are segments of some hundred pieces.
        numbers = draft.entry.get("sentence_map")
        if isinstance(numbers, list) and len(numbers) == len(draft.pieces) > 0:
            marked = zip(draft.pieces, draft.piece_map, numbers, strict=True)
            sentences = {
                word: n for piece, word, n in marked if piece not in SPECIAL_PIECES and word is not None
            }
            draft.lengths = run_lengths(sentences.values())

    def _read_bare_pieces(self, draft: Draft) -> None:
        """Tokens that look like BERT's pieces, with no map: `##ra` may be an empty node as well."""
        known = self._source.vocabulary if self._source else frozenset()
        special = bool(draft.words) and draft.words[0] in SPECIAL_PIECES and draft.words[0] not in known
        if not draft.told_unit:
            marked = (w for w in draft.words if is_continuation(w) and w[2].isalnum() and w not in known)
            if sign := draft.words[0] if special else not is_own_format(draft.entry) and next(marked, None):
                message = (
                    f"It is not clear whether offsets count word pieces or words: {quote(sign)} looks like a "
                    f"piece, but there is no `subtoken_map`. {settle_unit(Offsets.PIECES, Offsets.WORDS)}"
                )
                if not draft.lenient:
                    raise refusal("ambiguous-offsets", self._log.findings.file, message, draft.line)
                self._log.findings.warn("ambiguous-offsets", draft.line, f"{message} Tokens were counted.")
        elif draft.unit is Offsets.PIECES or special:
            if not special and not any(map(is_continuation, draft.words)) and any(draft.clusters):
                raise self._lacking(draft, "a `subtoken_map`, or BERT's pieces as its tokens")
            draft.pieces, draft.piece_map = draft.words, map_of_pieces(draft.words)
            draft.words = joined_pieces(draft.pieces, draft.piece_map, len(set(draft.piece_map) - {None}))

    @cached_property
    def _by_text(self) -> dict[str, Sequence[str]]:
        source = self._source
        documents = [source.words[d.start : d.stop] for d in source.documents] if source else []
        return {squeezed("".join(words)): words for words in documents}

    def _words_of_text(self, draft: Draft) -> Sequence[str]:
        """The object's or the input's words if they spell the text. Otherwise the text is cut into words."""
        text = squeezed(draft.text)
        if text == squeezed("".join(draft.words)):
            return draft.words
        if words := self._by_text.get(text):
            self._budget.tokens.spend(len(words))
            return words
        after = draft.ends is Ends.INCLUSIVE
        mentions = [m for cluster in draft.clusters for m in cluster]
        bounds = {m.start or 0 for m in mentions} | {m.end + after for m in mentions if m.end is not None}
        return cut_text(draft.text, bounds, self._source.vocabulary if self._source else (), self._budget)

    def _part(self, draft: Draft) -> Part:
        words: WordMap = range(len(draft.words))
        if draft.unit is Offsets.PIECES:
            words = draft.piece_map if draft.words else ()
        elif draft.unit is Offsets.CHARACTERS and draft.text:
            draft.words = list(self._words_of_text(draft))
            words = map_of_characters(draft.text, draft.words)
        clusters = [
            [span for mention in cluster if (span := self._span(mention, draft, words))]
            for cluster in draft.clusters
        ]
        lengths = draft.lengths if sum(draft.lengths) == len(draft.words) else ()
        sure = bool(draft.told_ends) or not draft.lenient or draft.ends is Ends.EXCLUSIVE
        return Part(draft.line, draft.name, draft.words, clusters, lengths, draft.document, sure)

    def _span(self, mention: Mention, draft: Draft, words: WordMap) -> TokenSpan | None:
        """A mention's first and last word. One that begins or ends within a word takes in all of it."""
        start, end, trust = mention.start, mention.end, mention.trust
        if start is not None and end is not None and start > end:
            start, end, trust = end, start, Trust.RESPELT
        if end is not None and draft.ends is Ends.EXCLUSIVE:
            end = None if end == start else end - 1
        if draft.unit is Offsets.CHARACTERS and start is not None and end is not None and start >= 0:
            # A space at either end belongs to no word.
            start += start < min(end, len(words)) and words[start] is None
            end -= start < end < len(words) and words[end] is None
        ends = (words[at] for at in (start, end) if at is not None and 0 <= at < len(words))
        valid = [word for word in ends if word is not None]
        if len(valid) < 2:
            kept = valid * 2 if self._cleaning else []
            self._repaired(Kind.BAD_OFFSETS, draft, mention, kept)
            return TokenSpan(kept[0], kept[0], Trust.GUESSED) if kept else None
        if start != mention.start and end is not None and (mention.start or 0) > (mention.end or 0):
            self._repaired(Kind.REVERSED_OFFSETS, draft, mention, [mention.end, mention.start])
        return TokenSpan(min(valid), max(valid), trust)

    def _repaired(self, kind: Kind, draft: Draft, mention: Mention, result: Sequence[int | None]) -> None:
        self._log.count(
            kind, draft.line, lambda: (json.dumps(mention.written), json.dumps(result) * bool(result)), 1
        )
