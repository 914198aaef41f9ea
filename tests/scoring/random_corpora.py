"""Seeded random gold files and answers, small and dense so that ties and collisions are common."""

import random
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Span:
    sentence: int
    nodes: tuple  # (word, empty) pairs in order
    head: tuple


@dataclass(frozen=True)
class Doc:
    id: str
    parents: list  # by sentence: each word's HEAD
    empties: list  # by sentence: {(word, empty): DEPS}
    entities: dict  # id: [Span]

    def nodes(self, sentence):
        words = [(word, 0) for word in range(1, len(self.parents[sentence]) + 1)]
        return sorted([*words, *self.empties[sentence]])


def random_pair(seed, *, shared_spans=0.05, most_empties=3):
    rng = random.Random(seed)
    gold, answer = [], []
    for number in range(rng.randint(1, 3)):
        parents = [_tree(rng, rng.randint(2, 9)) for _ in range(rng.randint(1, 4))]
        doc = Doc(f"d{number}", parents, [_empties(rng, len(p), most_empties) for p in parents], {})
        gold.append(_annotate(rng, doc, [], shared_spans))
        empties = [
            own if rng.random() < 0.5 else _empties(rng, len(p), most_empties)
            for own, p in zip(doc.empties, parents, strict=True)
        ]
        known = [(entity, span) for entity, spans in gold[-1].entities.items() for span in spans]
        answer.append(_annotate(rng, replace(doc, empties=empties), known, shared_spans))
    return gold, answer


def _tree(rng, size):
    order = rng.sample(range(1, size + 1), size)
    parents = {word: rng.choice(order[:index]) if index else 0 for index, word in enumerate(order)}
    return [parents[word] for word in range(1, size + 1)]


def _empties(rng, words, most):
    nodes = []
    places = [rng.randint(0, words) for _ in range(2)]
    for _ in range(rng.randint(0, most)):
        word = rng.choice(places)
        nodes.append((word, 1 + sum(node[0] == word for node in nodes)))
    empties = {}
    for node in nodes:
        parents = [str(word) for word in range(min(words, 3) + 1)]
        parents += [node_id(other) for other in nodes if other != node and other[1] < 10][:1]
        chosen = rng.sample(parents, rng.choice([1, 1, 1, 2, 3]))
        empties[node] = "|".join(f"{parent}:{rng.choice(['nsubj', 'obl:arg'])}" for parent in chosen)
    return empties


def _annotate(rng, doc, known, shared_spans):
    placed = [
        (entity if rng.random() < 0.8 else f"{doc.id}e{rng.randint(1, 6)}", span)
        for entity, span in known
        if rng.random() < 0.6 and set(span.nodes) <= set(doc.nodes(span.sentence))
    ]
    for _ in range(rng.randint(0, 6 * len(doc.parents))):
        placed.append((f"{doc.id}e{rng.randint(1, 6)}", _span(rng, doc)))
    entities, taken = {}, set()
    for entity, span in placed:
        is_free = (span.sentence, span.nodes) not in taken or rng.random() < shared_spans
        if is_free and all(_can_be_written(doc, span, other) for other in entities.get(entity, [])):
            entities.setdefault(entity, []).append(span)
            taken.add((span.sentence, span.nodes))
    return replace(doc, entities=entities)


def _span(rng, doc):
    sentence = rng.randrange(len(doc.parents))
    if doc.empties[sentence] and rng.random() < 0.3:
        node = rng.choice(list(doc.empties[sentence]))
        return Span(sentence, (node,), node)
    start = rng.randrange(len(doc.nodes(sentence)))
    nodes = doc.nodes(sentence)[start : start + rng.choice([1, 2, 2, 3, 4, 6])]
    if len(nodes) > 2 and rng.random() < 0.2:
        del nodes[rng.randrange(1, len(nodes) - 1)]
    return Span(sentence, tuple(nodes), rng.choice(nodes))


def _can_be_written(doc, one, other):
    """Brackets of one entity must be apart, or continuous and nested."""
    if one.sentence != other.sentence or one.nodes[-1] < other.nodes[0] or other.nodes[-1] < one.nodes[0]:
        return True
    nested = set(one.nodes) <= set(other.nodes) or set(other.nodes) <= set(one.nodes)
    return nested and len(_parts(doc, one)) == len(_parts(doc, other)) == 1


def _parts(doc, span):
    parts = [[]]
    for node in doc.nodes(span.sentence):
        if node in span.nodes:
            parts[-1].append(node)
        elif parts[-1]:
            parts.append([])
    return [part for part in parts if part]


def node_id(node):
    return f"{node[0]}.{node[1]}" if node[1] else str(node[0])


def conllu(docs):
    lines = []
    for number, doc in enumerate(docs):
        lines += [f"# newdoc id = {doc.id}", "# global.Entity = eid-etype-head-other"]
        for sentence, parents in enumerate(doc.parents):
            lines.append(f"# sent_id = s{number}-{sentence}")
            for node, brackets in _brackets(doc, sentence).items():
                misc = f"Entity={brackets}" if brackets else "_"
                form = f"w{number}{sentence}{node[0]}"
                tree = (
                    f"_\t_\t{doc.empties[sentence][node]}" if node[1] else f"{parents[node[0] - 1]}\tdep\t_"
                )
                lines.append(f"{node_id(node)}\t{form}\t_\tX\t_\t_\t{tree}\t{misc}")
            lines.append("")
    return ("\n".join(lines) + "\n").encode()


def _brackets(doc, sentence):
    marks = {node: [] for node in doc.nodes(sentence)}
    for entity, spans in doc.entities.items():
        for span in (span for span in spans if span.sentence == sentence):
            parts = _parts(doc, span)
            for number, part in enumerate(parts, 1):
                label = f"{entity}[{number}/{len(parts)}]" if len(parts) > 1 else entity
                opening = f"({label}-x-{span.nodes.index(span.head) + 1}"
                if len(part) == 1:
                    marks[part[0]].append((0, f"{opening})"))
                else:
                    marks[part[0]].append((-len(part), opening))
                    marks[part[-1]].append((-1000 + len(part), f"{label})"))
    return {node: "".join(text for _, text in sorted(found)) for node, found in marks.items()}
