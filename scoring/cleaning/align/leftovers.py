"""Reporting what alignment left over on either side, and how the documents were laid out."""

from functools import partial
from itertools import chain, pairwise

from scoring.cleaning.align.documents import unmarked_runs
from scoring.cleaning.align.gaps import Link
from scoring.cleaning.align.words import Alignment
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Written
from scoring.problems import quote

# A document that lacks this many words in a row, or half of its words, is named in a warning.
_PASSAGE = 20


def report_layout(written: Written, source: Source, alignment: Alignment, log: Log) -> None:
    """Log text that was moved, and documents that were wrapped, split, reordered or joined."""
    extents = []
    for document, links in alignment.links.items():
        for last, link in pairwise(links):
            if link.token < last.token:
                log.add(Kind.MOVED_TEXT, written.number_of(link.token), source.words[source.slots[link.slot]])
        start, stop = min(links).token, max(links).token_stop
        first, end = written.number_of(start), written.number_of(stop - 1)
        extents.append((start, document, written.line_of(stop - 1)))
        if written.objects and (more := len(_lines(links, written)) - 1):
            log.add(Kind.SPLIT_DOCUMENT, end, source.ids[document], count=more)
        elif first != end:
            log.add(Kind.WRAPPED_DOCUMENT, first, f"lines {first} to {end}", source.ids[document])
    for (_, earlier, earlier_line), (token, document, _) in pairwise(sorted(extents)):
        both, line = f"{source.ids[earlier]}, {source.ids[document]}", written.number_of(token)
        if document < earlier:
            log.add(Kind.REORDERED_DOCUMENT, line, both, f"{source.ids[document]}, {source.ids[earlier]}")
        if written.line_of(token) == earlier_line:
            log.add(Kind.JOINED_DOCUMENTS, line, both)


def _lines(links: list[Link], written: Written) -> set[int]:
    tokens = (range(link.token, link.token_stop) if link.is_run else [link.token] for link in links)
    return set(map(written.line_of, chain.from_iterable(tokens)))


def report_unused_tokens(written: Written, source: Source, alignment: Alignment, log: Log) -> int:
    """Log the tokens that have no word. Returns how many stood within the documents' lines."""
    added = 0
    for line, number in enumerate(written.line_numbers):
        tokens = written.line(line)
        for run in unmarked_runs(alignment.linked, tokens):
            if run != tokens:
                added += len(run)
                log.count(Kind.ADDED_WORD, number, partial(_added, run, tokens, written), len(run))
            elif line in alignment.repeats:
                log.add(Kind.REPEATED_DOCUMENT, number, source.ids[alignment.repeats[line]])
                continue
            else:
                log.add(Kind.EXTRA_TEXT, number, written.excerpt(run))
            if tagged := [token for token in written.tokens[run.start : run.stop] if token.tags]:
                log.add(
                    Kind.TAG_ON_ADDED_WORD, number, str(tagged[0]), count=sum(len(t.tags) for t in tagged)
                )
    return added


def _added(run: range, line: range, written: Written) -> tuple[str, str]:
    """Added tokens between their neighbours, and the neighbours alone."""
    around = range(max(run.start - 1, line.start), min(run.stop + 1, line.stop))
    kept = " ".join(str(written.tokens[t]) for t in (around[0], around[-1]) if t not in run)
    return written.excerpt(around), kept


def report_missing_words(written: Written, source: Source, token_of: list[int], log: Log) -> None:
    """Log the words that have no token. Of 10 words, 4 in a row are dropped and 5 are a passage."""
    present = bytearray([token >= 0 for token in token_of])
    for name, words in zip(source.ids, source.documents, strict=True):
        for run in unmarked_runs(present, words):
            log.touched.update(run)
            if run == words:
                log.add(Kind.ABSENT_DOCUMENT, None, "", source.excerpt(run))
                log.warn(
                    Kind.ABSENT_DOCUMENT,
                    None,
                    f"Expected the document {quote(name)}, which begins {quote(source.excerpt(run), 40)}, "
                    "but it is absent, empty or unrecognizable. It counts as unannotated.",
                )
                continue
            line = written.number_of(token_of[run.start - 1 if run.start > words.start else run.stop])
            if len(run) >= min(_PASSAGE, max(len(words) // 2, 2)):
                log.add(Kind.INCOMPLETE_DOCUMENT, line, *_dropped(run, words, source))
                log.warn(
                    Kind.INCOMPLETE_DOCUMENT,
                    line,
                    f"The document {quote(name)} lacks {len(run):,} of its {len(words):,} words, from "
                    f"{quote(source.excerpt(run), 40)}{' to its end' * (run.stop == words.stop)}. "
                    "They count as unannotated.",
                )
            else:
                log.count(Kind.DROPPED_WORD, line, partial(_dropped, run, words, source), len(run))


def _dropped(run: range, document: range, source: Source) -> tuple[str, str]:
    """The neighbours of dropped words, and the words between them."""
    around = range(max(run.start - 1, document.start), min(run.stop + 1, document.stop))
    return " ".join(source.words[w] for w in (around[0], around[-1]) if w not in run), source.excerpt(around)
