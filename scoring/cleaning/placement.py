"""Moving tags and empty nodes from an answer's tokens to the input's words that they are linked to."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import accumulate, count, groupby, pairwise, takewhile
from typing import NamedTuple
from unicodedata import normalize

from scoring.cleaning.align.gaps import Link
from scoring.cleaning.align.words import Alignment
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.spelling import SPACELESS, is_punctuation, key
from scoring.cleaning.tokens import Tag, Token, Written
from scoring.corpus.flat import ZERO

_SELDOM_IN_MENTIONS = frozenset({"ADP", "AUX", "CCONJ", "PART", "SCONJ", "VERB", "_"})
_ZERO_FORM = re.compile(r"##[^\s|\[\]\x00-\x1f\x7f-\x9f]{0,100}")
# An empty node after more added words than this is part of what was added.
_ADDED_BEFORE_ZERO = 2


class Glued(NamedTuple):
    """A tag that was written after a word and its punctuation, as in `word.|e1]`, and is on the word."""

    tag: Tag
    word: int
    marks: list[int]  # the punctuation's words
    line: int


class Placement:
    """What each of the input's words carries."""

    def __init__(self, written: Written, source: Source, alignment: Alignment, log: Log) -> None:
        self._written = written
        self._source = source
        self._log = log
        self.tags: dict[int, list[Tag]] = defaultdict(list)
        self.zeros: dict[int, list[Token]] = defaultdict(list)
        self.glued: list[Glued] = []
        self.token_of = [-1] * len(source.words)  # -1 for a word that the answer lacks
        self._word_of = [-1] * len(written.tokens)
        for links in alignment.links.values():
            for link in links:
                self._place(link)
        for before, zeros in written.zeros.items():
            for line, group in groupby(zeros, lambda zero: zero[0]):
                self._place_zeros(before, line, [token for _, token in group])

    def _place(self, link: Link) -> None:
        start, stop, slot, slot_stop, is_run = link
        if is_run:
            self._place_run(start, stop, self._source.slots[slot:slot_stop])
        elif stop - start > 1 or slot_stop - slot > 1:
            self._place_group(range(start, stop), self._source.slots[slot:slot_stop])
        else:
            self._place_token(start, self._source.slots[slot])

    def _place_run(self, start: int, stop: int, words: Sequence[int]) -> None:
        forms, token_of = self._source.words, self.token_of
        self._word_of[start:stop] = words
        written, first, end = self._written, words[0], words[-1] + 1
        if written.forms[start:stop] == forms[first:end]:
            token_of[first:end] = range(start, stop)
            marked, tokens = written.marked, written.tokens
            for at in marked[bisect_left(marked, start) : bisect_left(marked, stop)]:
                if (token := tokens[at]).flaw:
                    self._place_token(at, first + at - start)
                else:
                    self.tags[first + at - start] += token.tags
            return
        for at, word, (form, tags, flaw) in zip(count(start), words, written.tokens[start:stop]):
            token_of[word] = at
            if flaw or form != forms[word]:
                self._place_token(at, word)
            elif tags:
                self.tags[word] += tags

    def _place_token(self, start: int, word: int) -> None:
        token = self._written.tokens[start]
        self.token_of[word], self._word_of[start] = start, word
        if token.tags:
            self.tags[word] += token.tags
        if token.flaw:
            self._report_flaw(token, self._written.number_of(start), word)
        form = self._source.words[word]
        if token.form != form and normalize("NFC", token.form) != normalize("NFC", form):
            self._log.touched.add(word)
            after = str(token._replace(form=form))
            self._log.add(Kind.CHANGED_WORD, self._written.number_of(start), str(token), after)

    def _report_flaw(self, token: Token, line: int, word: int) -> None:
        if token.flaw:
            kind, stood = token.flaw
            after = str(token)
            if kind is Kind.GLUED_WORDS:
                after += " " + stood.removeprefix(after)
            self._log.touched.add(word)
            self._log.add(kind, line, stood, after)

    def _place_group(self, tokens: range, words: Sequence[int]) -> None:
        """Place tokens whose spaces differ from those of their words, as in `light house` or `del`."""
        source, written = self._source, self._written.tokens[tokens.start : tokens.stop]
        line = self._written.number_of(tokens.start)
        inline = line in self._written.inline
        shares = _shares([token.form for token in written], [source.words[word] for word in words])
        for index, token, share in zip(tokens, written, shares, strict=True):
            own = [words[i] for i in share]
            marks = list(takewhile(lambda word: is_punctuation(source.words[word]), own[::-1]))[::-1]
            bearers = self._edges(token.tags, own) if inline else self._bearers(token.tags, own)
            for tag, word in zip(token.tags, bearers, strict=True):
                self.tags[word].append(tag)
                if marks and word < marks[0] and not inline:
                    self.glued.append(Glued(tag, word, marks, line))
            verbs = (w for w in own if own[0] in source.multiword and source.upos(w) in ("VERB", "AUX"))
            self._word_of[index] = next(verbs, own[-1])
            self._report_flaw(token, line, own[0])
        for word in words:
            self.token_of[word] = tokens.start
        fused = len(words) > 1 and any(word in source.multiword for word in words[:-1])
        # Text with inline tags may be spaced as people write it.
        if inline and (fused or _same_letters(written, words, source)):
            return
        self._log.touched.update(words)
        kind = Kind.GLUED_WORDS if len(words) >= len(tokens) else Kind.SPLIT_WORD
        after = " ".join(str(Token(source.words[w], tuple(self.tags.get(w, ())))) for w in words[:40])
        self._log.add(Kind.FUSED_TOKEN if fused else kind, line, self._written.excerpt(tokens), after)

    def _edges(self, tags: Sequence[Tag], words: Sequence[int]) -> list[int]:
        """A word for each inline tag: the first for an opening, and the last for a closing.

        Only a multi-word token leaves a doubt: `<e1>del Espanyol</e1>` opens on `el`.
        """
        others = set(tags)

        def edge(tag: Tag) -> int:
            if not tag.opens:
                return words[-1]
            whole = words[0] not in self._source.multiword or Tag(tag.entity, False, True) in others
            return words[0] if whole and not tag.closes else self._bearer(tag, others, words)

        return list(map(edge, tags))

    def _bearers(self, tags: Sequence[Tag], words: Sequence[int]) -> list[int]:
        """A word for each tag. No word is in two entities, so `dáselo|[e1],[e2]` tags `se` and `lo`."""
        others = set(tags)
        bearers = [self._bearer(tag, others, words) for tag in tags]
        whole = [i for i, tag in enumerate(tags) if tag.opens and tag.closes]
        if len(whole) > 1 and len(others) == len(tags):
            pronouns = [word for word in words if self._source.upos(word) == "PRON"]
            if len(pronouns) == len(whole):
                for i, word in zip(whole, pronouns, strict=True):
                    bearers[i] = word
        return bearers

    def _bearer(self, tag: Tag, others: Container[Tag], words: Sequence[int]) -> int:
        """Which of several words written as one gets a tag: as a rule, one that can be part of a mention.

        `del|[e1` opens on `el`, `I'm|[e1]` tags `I`, and `Mom's|[e1,e1]` spans `Mom 's`.
        """
        source = self._source
        proper = [w for w in words if not is_punctuation(source.words[w]) or source.upos(w) == "PART"]
        if not proper:
            return words[0 if tag.closes else -1]
        if len(proper) == 1 or SPACELESS.search(source.words[proper[-1]]):
            return proper[-1]
        if tag.opens != tag.closes and Tag(tag.entity, tag.closes, tag.opens) in others:
            return proper[0 if tag.opens else -1]
        nominal = [word for word in proper if source.upos(word) not in _SELDOM_IN_MENTIONS] or proper[-1:]
        if not tag.opens and source.upos(proper[-1]) == "PART":
            return proper[-1]
        return nominal[-1 if tag.closes else 0]

    def _place_zeros(self, before: int, line: int, zeros: list[Token]) -> None:
        """Tokens with `##` that stand together on one line, before the token at `before`."""
        number = self._written.line_numbers[line]
        parent = self._parent(before, line, tagged=any(zero.tags for zero in zeros))
        pending = self._hashed_words(parent, before, line)
        untagged = Counter(zero.form for zero in zeros if not zero.tags) if pending else defaultdict(int)
        for zero in zeros:
            # Where there are more `##` than such words, those with tags are likelier to be the zeros.
            spare = bool(zero.tags) and untagged[zero.form] >= len(pending)
            untagged[zero.form] -= not zero.tags
            if pending and zero.form == self._source.words[pending[-1]] and not spare:
                parent = pending.pop()
                self.token_of[parent] = min(self._written.line(line).start, len(self._word_of) - 1)
                self.tags[parent] += zero.tags
            elif parent is None:
                self._log.add(Kind.STRAY_ZERO, number, str(zero))
                continue
            else:
                form = zero.form if _ZERO_FORM.fullmatch(zero.form) and zero.form != "##_" else ZERO
                self.zeros[parent].append(Token(form, zero.tags))
            self._report_flaw(zero, number, parent)

    def _parent(self, before: int, line: int, *, tagged: bool) -> int | None:
        """The word that a zero follows, or None if the zero belongs to a heading, a loop or chat.

        For the input `lleva pan`, the answer `lleva hoy ## pan` puts it after `lleva`.
        After three added words, it is dropped with them.
        """
        word_of, tokens, own = self._word_of, self._written.tokens, self._written.line(line)
        if before == 0:
            return None
        if own.start == before and (own or not tagged):
            # At the start of a line, `##` is a heading or a separator unless a wrapped document goes on.
            around = word_of[before - 1 : before + 1]
            inside = len(around) == 2 and min(around) >= 0
            return around[0] if inside and len(set(map(self._source.document_of, around))) == 1 else None
        if word_of[before - 1] >= 0:
            return word_of[before - 1]
        for last in range(before - 2, max(before - 2 - _ADDED_BEFORE_ZERO, own.start - 1), -1):
            if word_of[last] >= 0:
                ends = before == own.stop or word_of[before] >= 0
                repeats = tokens[last].form == tokens[before - 1].form and last + 1 in self._written.zeros
                return word_of[last] if ends and not repeats else None
        return None

    def _hashed_words(self, parent: int | None, before: int, line: int) -> list[int]:
        """The input's words that start with `##` and are missing here, the last first.

        For the input `a ## b`, the first `##` of `a ## ##|[e1] b` is that word, and the second is a zero.
        """
        source = self._source
        if parent is not None:
            words = range(parent + 1, source.documents[source.document_of(parent)].stop)
        elif before in self._written.line(line) and (following := self._word_of[before]) >= 0:
            words = range(following - 1, source.documents[source.document_of(following)].start - 1, -1)
        else:
            return []
        missing = []
        for word in words:
            if self.token_of[word] >= 0:
                break
            if source.words[word].startswith(ZERO):
                missing.append(word)
            elif abs(word - words.start) >= len(missing) + 2:
                break
        return sorted(missing, reverse=True)


def _same_letters(tokens: Sequence[Token], words: Sequence[int], source: Source) -> bool:
    return "".join(token.form for token in tokens) == "".join(source.words[w] for w in words).replace("_", "")


def _shares(tokens: Sequence[str], words: Sequence[str]) -> list[range]:
    """For each token, the words that its letters overlap."""
    if len(tokens) == 1 or len(words) == 1:
        return [range(len(words))] * len(tokens)
    ends = list(accumulate(len(key(word)) for word in words[:-1]))
    spans = pairwise(accumulate((len(key(token)) for token in tokens), initial=0))
    return [range(bisect_right(ends, start), bisect_left(ends, stop) + 1) for start, stop in spans]
