"""Annotation that is well-formed, but is most likely not what its author meant."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, chain, groupby
from operator import attrgetter, itemgetter

from scoring.corpus.heads import has_trees, input_tree
from scoring.corpus.model import (
    MAX_EMPTY,
    SENTENCE_SHIFT,
    Corpus,
    Document,
    Mention,
    Row,
    Sentence,
    position_of,
    word_of,
)
from scoring.problems import Findings, quote

# Copies of a span in other entities inflate precision. A file is refused when it passes both bounds.
MAX_COPIES = 20
MAX_COPY_SHARE = 0.02

_HEADS_SAMPLED = 32
# A document without mentions is suspect when the rest of the file would give it this many.
_EXPECTED_MENTIONS = 15
# Even a first-person narrator is absent from more sentences than this leaves.
_EVERYWHERE = 0.98
_ENOUGH_SENTENCES = 50
_ENOUGH_ZEROS = 10
# This many entities come back in their first order only if their ids do.
_RESTARTED_ENTITIES = 5
_HEAD_COLUMN = re.compile(r"(?:[^\t]*+\t){6}([^\t]*)")
_ONE_PARENT = re.compile(r"(0|[1-9][0-9]{0,5}):[^|]+")


def check_copies(answer: Corpus, findings: Findings) -> None:
    copies = mentions = 0
    quoted = cache(quote)
    for document in answer.documents:
        spans = [mention.nodes for entity in document.entities for mention in entity.mentions]
        mentions += len(spans)
        if len(set(spans)) == len(spans):
            continue
        holders: dict[tuple[int, ...], str] = {}
        for entity in document.entities:
            for mention in entity.mentions:
                holder = holders.get(mention.nodes)
                holders[mention.nodes] = entity.id
                if holder == entity.id:
                    # Padding with repeats must not dilute the share of copies.
                    mentions -= 1
                    message = f"This mention of {quoted(entity.id)} is written twice. Write it once."
                    findings.warn("repeated-mention", mention.line, message)
                elif holder is not None:
                    copies += 1
                    findings.warn(
                        "shared-span",
                        mention.line,
                        f"The same span is a mention of {quoted(holder)} and of {quoted(entity.id)}. "
                        "Both are scored, which distorts the figures. Keep it in one entity.",
                    )
    if copies > MAX_COPIES and copies > MAX_COPY_SHARE * mentions:
        findings.error(
            "copied-spans",
            None,
            f"{copies:,} of {mentions:,} mentions repeat a span of another entity; the limit is "
            f"{MAX_COPIES}, or {MAX_COPY_SHARE:.0%} if that is more. Copies inflate precision. "
            "Keep each span in one entity.",
        )


def check_coverage(answer: Corpus, findings: Findings) -> None:
    """A file on which a system seems not to have run, or to have linked nothing."""
    if not any(document.entities for document in answer.documents):
        message = "This file has no mentions, like the blind input, and scores 0. Send your system's output."
        findings.warn("blind-input", None, message)
    elif all(len(entity.mentions) == 1 for document in answer.documents for entity in document.entities):
        findings.warn(
            "only-singletons",
            None,
            "Every entity has one mention, so the score without singletons is 0. Give the mentions of one "
            "entity the same id.",
        )


def check_entity_ids(answer: Corpus, findings: Findings) -> None:
    """Ids that start again within a document join entities that have nothing in common."""
    restarts = [(d, found) for d in answer.documents if (found := _first_restart(d)) is not None]
    if not restarts:
        _check_ids_by_sentence(answer, findings)
        return
    document, mention = restarts[0]
    findings.warn(
        "restarted-ids",
        mention.line,
        f"From sentence {mention.sentence + 1:,} of the document {quote(document.id)}, its first "
        f"{_RESTARTED_ENTITIES} entities come again in the same order, as if ids started again (documents "
        f"affected: {len(restarts):,}). An id names one entity through the whole document: if your system "
        "works on parts of it, give each part ids of its own.",
    )


def _first_restart(document: Document) -> Mention | None:
    """The first mention of a later sentence from which the next distinct entities are the document's first.

    With five entities, `A B C / D E F / A B A / C D E` starts again in its third sentence.
    """
    if len(document.entities) < _RESTARTED_ENTITIES:
        return None
    spans = [entity.mentions[0].nodes for entity in document.entities]
    until = sorted(map(itemgetter(0), spans))[_RESTARTED_ENTITIES - 1]
    openings = sorted(
        [(span[0], -len(span), number) for number, span in enumerate(spans) if span[0] <= until]
    )
    first = [number for _, _, number in openings[:_RESTARTED_ENTITIES]]
    latest = [document.entities[number].mentions[-1].nodes[0] for number in first]
    # Each must come again, no sooner than the first of them does.
    if any(len(document.entities[number].mentions) == 1 for number in first) or (
        min(latest) < document.entities[first[0]].mentions[1].nodes[0]
    ):
        return None
    # The order must show among these entities alone, which is soon ruled out.
    if _restart_among(document, first, first, anywhere=True) is None:
        return None
    return _restart_among(document, range(len(document.entities)), first)


def _restart_among(
    document: Document, entities: Iterable[int], first: list[int], *, anywhere: bool = False
) -> Mention | None:
    """Only these entities count. Unless `anywhere`, a restart must begin a sentence."""
    mentions = sorted(
        [
            (mention.nodes[0], -len(mention.nodes), number, mention)
            for number in entities
            for mention in document.entities[number].mentions
        ]
    )
    numbers = [number for _, _, number, _ in mentions]
    restart = None
    coming: list[int] = []  # the next distinct entities; going backwards keeps this linear
    for index in range(len(numbers) - 1, numbers.index(first[-1]), -1):
        if numbers[index] in coming:
            coming.remove(numbers[index])
        coming = [numbers[index], *coming[: _RESTARTED_ENTITIES - 1]]
        if coming == first and (anywhere or mentions[index][-1].sentence != mentions[index - 1][-1].sentence):
            restart = mentions[index][-1]
    return restart


def _check_ids_by_sentence(answer: Corpus, findings: Findings) -> None:
    """Ids that start again in each sentence make one entity of every sentence's first."""
    sentences = reached = 0
    most_missed = (1 - _EVERYWHERE) * sum(len(document.sentences) for document in answer.documents)
    for document in answer.documents:
        if sentences - reached > most_missed:
            return
        if document.entities:
            # Each document's first sentence is no evidence.
            sentences += len({mention.head >> SENTENCE_SHIFT for mention in document.mentions()}) - 1
            widest = 1
            for _, mentions in document.entities:
                if len(mentions) > widest:
                    widest = max(widest, len({mention.head >> SENTENCE_SHIFT for mention in mentions}))
            reached += widest - 1
    if sentences >= _ENOUGH_SENTENCES and reached >= _EVERYWHERE * sentences:
        findings.warn(
            "restarted-ids",
            None,
            "In each document, one entity is in nearly every sentence that has a mention, as if ids started "
            "again in each sentence. An id names one entity through the whole document.",
        )


def check_zero_parents(answer: Corpus, findings: Findings) -> None:
    """Zeros are matched by their parents, so a placeholder in DEPS loses them."""
    parents = line = 0
    for document in answer.documents:
        if not any(map(attrgetter("empty_nodes"), document.sentences)):
            continue
        zeros = {mention.head: mention.line for mention in document.mentions() if mention.head & MAX_EMPTY}
        if not zeros:
            continue
        line = line or min(zeros.values(), default=0)
        for index, sentence in enumerate(document.sentences):
            for row in sentence.empty_nodes:
                if position_of(index, row.id) in zeros:
                    if any(parent != "0" for parent, _ in row.dependencies):
                        return
                    parents += len(row.dependencies)
    if parents >= _ENOUGH_ZEROS:
        findings.warn(
            "zeros-on-root",
            line,
            "Every zero has the parent 0 in DEPS. Zeros are matched by their parents, so this costs points. "
            "Write the word that each depends on in the ninth column, as in 3:nsubj.",
        )


def check_each_document_is_annotated(answer: Corpus, findings: Findings) -> None:
    if all(document.entities for document in answer.documents):
        return
    annotated = [document for document in answer.documents if document.entities]
    mentions = sum(len(entity.mentions) for document in annotated for entity in document.entities)
    rate = mentions / max(sum(document.word_count for document in annotated), 1)
    for document in answer.documents:
        if not document.entities and rate * document.word_count >= _EXPECTED_MENTIONS:
            message = f"The document {quote(document.id)} has no mentions. See that your system ran on it."
            findings.warn("document-without-mentions", document.sentences[0].line, message)


def check_empty_nodes(answer: Corpus, findings: Findings) -> None:
    for document in answer.documents:
        unusual = [
            (index, sentence)
            for index, sentence in enumerate(document.sentences)
            if sentence.empty_nodes and not _all_hang_on_words(sentence)
        ]
        heads = {mention.head for mention in document.mentions()} if unusual else set()
        for index, sentence in unusual:
            rows = enumerate(sentence.body.split("\n"), sentence.line)
            lines = {text.partition("\t")[0]: line for line, text in rows}
            for row in sentence.empty_nodes:
                _check_empty_node(row, position_of(index, row.id) in heads, lines, findings)


def _all_hang_on_words(sentence: Sentence) -> bool:
    """Whether each empty node has one word as its parent, and a short ID, which leaves nothing to report."""
    words = sentence.word_count
    for row in sentence.empty_nodes:
        found = _ONE_PARENT.fullmatch(row.deps)
        if not found or int(found[1]) > words or row.id[-2] != ".":
            return False
    return True


def _check_empty_node(row: Row, is_head: bool, lines: dict[str, int], findings: Findings) -> None:
    """`lines` has the line of each ID in the sentence."""
    dependencies = row.dependencies
    if not dependencies:
        findings.warn(
            "empty-node-without-deps",
            lines[row.id],
            f"Empty node {row.id} has no DEPS, so as a zero it can be matched only by its position. "
            "Write its parent and relation in the ninth column, as in 3:nsubj.",
        )
    elif is_head and not all(
        relation and (parent in lines or parent == "0") and "-" not in parent
        for parent, relation in dependencies
    ):
        findings.error(
            "bad-deps",
            lines[row.id],
            f"Expected DEPS such as 3:nsubj, found {quote(row.deps)}. Name a parent in this sentence, and a "
            "relation, in the ninth column.",
        )
    if row.id.endswith(".10"):
        findings.warn(
            "tenth-empty-node",
            lines[row.id],
            f"The official scorer takes empty node {row.id} for {row.id[:-1]}, and so does this one. "
            "Put at most nine empty nodes after one word.",
        )


def check_trees(answer: Corpus, reference: Corpus, findings: Findings) -> None:
    """For an answer whose heads were to be derived: without trees, that changes nothing."""
    if not has_trees(reference) and any(len(m.nodes) > 1 for d in answer.documents for m in d.mentions()):
        findings.warn(
            "no-trees",
            None,
            "Heads cannot be derived, because the input's HEAD column is blank. A mention that names no head "
            "has its first word as the head. Use a parsed input, or exact match.",
        )


def _hangs_together(mention: Mention, sentence: Sentence) -> bool:
    """Whether each node but the head is a word whose parent is inside. No tree is then needed to agree."""
    if any(node & MAX_EMPTY for node in mention.nodes):
        return False
    inside, lines = {str(word_of(node)) for node in mention.nodes}, f"\n{sentence.body}"
    start = 0
    for node in mention.nodes:
        start = lines.index(f"\n{word_of(node)}\t", start)
        parent = _HEAD_COLUMN.match(lines, start)
        if node != mention.head and not (parent and parent[1] in inside):
            return False
    return True


def check_heads(answer: Corpus, reference: Corpus, findings: Findings) -> None:
    """Compare an even sample of heads with the input's trees."""
    by_document = [[m for m in document.mentions() if len(m.nodes) > 1] for document in answer.documents]
    long, ends = [*chain.from_iterable(by_document)], [*accumulate(map(len, by_document))]
    # A constant head is right by chance for many mentions, in some languages for most.
    is_constant = all(m.head == m.nodes[0] for m in long) or all(m.head == m.nodes[-1] for m in long)
    places = range(0, len(long), len(long) // _HEADS_SAMPLED + 1)
    sample = sorted((bisect_right(ends, place), long[place]) for place in places)
    at_odds: list[Mention] = []
    for (index, sentence), group in groupby(sample, lambda pair: (pair[0], pair[1].sentence)):
        model = reference.documents[index].sentences[sentence]
        if doubtful := [mention for _, mention in group if not _hangs_together(mention, model)]:
            tree = input_tree(answer.documents[index], reference.documents[index], sentence)
            at_odds += [m for m in doubtful if tree.head(m.nodes, m.head) != m.head]
    if len(at_odds) > len(sample) * (0.05 if is_constant else 0.5):
        findings.warn(
            "suspect-heads",
            min(mention.line for mention in at_odds),
            f"In {len(at_odds)} of {len(sample)} sampled mentions of several words, the head is not the "
            "highest word in the input's tree. That usually costs many points under head match. Have "
            "heads derived from the trees (--move-heads, or that option of the upload form).",
        )
