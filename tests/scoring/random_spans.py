"""Seeded documents of words with clusters of spans, and their CoNLL-2012 columns in several dialects."""

import random
from dataclasses import dataclass, replace

from tests.scoring.random_corpora import Doc, Span


@dataclass(frozen=True)
class Text:
    name: str
    part: int
    sentences: list
    clusters: list  # of (first, last) over the document's words


def random_texts(seed, *, across=True):
    """Gold and an answer. No span is written twice, and an entity's mentions are nested or apart."""
    rng = random.Random(seed)
    gold, answer = [], []
    for part in range(rng.randint(1, 3)):
        sizes = [rng.randint(2, 8) for _ in range(rng.randint(1, 4))]
        words = [[f"w{part}s{s}n{n}" for n in range(size)] for s, size in enumerate(sizes)]
        gold.append(_annotated(rng, Text("nw/story", part, words, []), [], across))
        known = [(n, span) for n, cluster in enumerate(gold[-1].clusters) for span in cluster]
        answer.append(_annotated(rng, gold[-1], known, across))
    return gold, answer


def only_nested(texts):
    """Without the spans that cross an earlier one of any entity."""
    found = []
    for text in texts:
        spans = [span for cluster in text.clusters for span in cluster]
        kept = (
            [(a, b) for a, b in own if not any(c < a <= d < b for c, d in spans)] for own in text.clusters
        )
        found.append(replace(text, clusters=list(filter(None, kept))))
    return found


def _annotated(rng, text, known, across):
    homes = [s for s, words in enumerate(text.sentences) for _ in words]
    placed = [(n if rng.random() < 0.7 else rng.randrange(5), s) for n, s in known if rng.random() < 0.7]
    for _ in range(rng.randint(1, len(homes))):
        first = rng.randrange(len(homes))
        last = min(first + rng.choice([0, 0, 1, 2, 4]), len(homes) - 1)
        placed.append((rng.randrange(5), (first, last if across or homes[first] == homes[last] else first)))
    clusters, taken = {}, set()
    for number, (a, b) in placed:
        others = clusters.get(number, [])
        if (a, b) not in taken and not any(c < a <= d < b or a < c <= b < d for c, d in others):
            clusters.setdefault(number, []).append((a, b))
            taken.add((a, b))
    return replace(text, clusters=list(clusters.values()))


ROWS = {
    "ontonotes": "{name}   {part}  {n:>2}  {word:>12}   NN   (NP*)   -  -  -  Speaker#1   *  (ARG0*)  {cell}",
    "tabs": "{name}\t{part}\t{n}\t{word}\t-\t-\t-\t-\t-\t-\t*\t{cell}",
    "litbank": "{name}\t{part}\t{n}\t{word}\t_\t_\t_\t_\t_\t_\t_\t_\t{bare}",
    "semeval": "{number}\t{word}\t{word}\t_\tN\t_\t_\t_\t0\t_\tdep\t_\t(person)\t_\t{under}",
    "semeval-ten": "{number}\t{word}\t_\t_\t_\t_\t0\t_\t_\t{under}",
    "five": "{name}\t{part}\t{n}\t{word}\t{glued}\t",
    "no-part": "{name} {n} {word} {star}",
    "two": "{word}\t{cell}",
    "last-tab": "{name}  {part}  {n}  {word}  NN  *\t{cell}",
}


def columns(texts, dialect="tabs"):
    lines = []
    for text in texts:
        lines.append(f"#begin document ({text.name}); part {text.part:03}")
        place = 0
        for words in text.sentences:
            for n, word in enumerate(words):
                bare = "|".join(_marks(text, place))
                cells = {"cell": bare or "-", "under": bare or "_", "star": bare or "*", "bare": bare}
                cells["glued"] = "".join(_marks(text, place)) or "-"
                lines.append(ROWS[dialect].format(**vars(text), n=n, number=n + 1, word=word, **cells))
                place += 1
            lines.append("")
        lines.append("#end document")
    return "\n".join(lines) + "\n"


def _marks(text, place):
    spans = [(n, *span) for n, cluster in enumerate(text.clusters) for span in cluster]
    yield from (f"{n})" for n, first, last in spans if first < last == place)
    yield from (f"({n})" for n, first, last in spans if first == last == place)
    yield from (f"({n}" for n, first, last in spans if place == first < last)


def for_naive_scorer(text):
    """As one sentence, since a span may run on."""
    entities = {
        n: [Span(0, tuple((word, 0) for word in range(a, b + 1)), (a, 0)) for a, b in cluster]
        for n, cluster in enumerate(text.clusters)
    }
    return Doc(text.name, [], [], entities)


def clusters_of(corpus):
    """Each document's entities as sets of (first, last) over its words."""
    found = []
    for document in corpus.documents:
        places = {node: n for n, node in enumerate(document.nodes())}
        spans = ({(places[m.nodes[0]], places[m.nodes[-1]]) for m in e.mentions} for e in document.entities)
        found.append(set(map(frozenset, spans)))
    return found


def expected_clusters(texts):
    return [set(map(frozenset, text.clusters)) for text in texts]
