"""Inputs and answers made from a few lines of text."""

from scoring.cleaning.cleaner import clean
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.plaintext import write_plaintext

KEEPER = (
    "The|[e1 keeper of the|[e2 old lighthouse|e1],e2] hired a|[e3 painter|e3] . "
    "She|[e3] scraped it|[e2] for a week . The|[e1 keeper|e1] thanked her|[e3] , and the|[e4 boy|e4] waved ."
)
BAKERY = (
    "Marta|[e1] abrió la|[e2 panadería|e2] . Cada mañana lleva ##|[e1] pan fresco . Todos la|[e1] esperan ."
)
TERMINAL = "Zoë|[e1] typed a|[e2 long command|e2] into the terminal . It|[e2] failed , so she|[e1] sighed ."
ANSWER = [KEEPER, BAKERY, TERMINAL]


def blind(line):
    return " ".join(token.partition("|")[0] for token in line.split() if not token.startswith("##"))


def corpus_of(documents):
    """Each document is a list of sentences, and each sentence a list of forms.

    A form may be `form/UPOS`, and `del=de+el` is a multi-word token. Every word hangs on the first.
    """
    lines = []
    for number, sentences in enumerate(documents, 1):
        lines += [f"# newdoc id = d{number}", "# global.Entity = eid-etype-head-other"]
        for index, sentence in enumerate(sentences, 1):
            lines.append(f"# sent_id = d{number}-{index}")
            word = 1
            for item in sentence:
                fused, _, parts = item.rpartition("=")
                parts = parts.split("+") if fused else [item]
                if fused:
                    lines.append(f"{word}-{word + len(parts) - 1}\t{fused}" + "\t_" * 8)
                for part in parts:
                    form, _, upos = part.partition("/")
                    lines.append(f"{word}\t{form}\t_\t{upos or 'X'}\t_\t_\t{min(word - 1, 1)}\tdep\t_\t_")
                    word += 1
            lines.append("")
    return read_corpus(("\n".join(lines) + "\n").encode(), "input.conllu")


def input_of(*lines):
    """One document for each blind line. A full stop ends a sentence."""
    documents = []
    for line in lines:
        sentences = [[]]
        for form in line.split(" "):
            sentences[-1].append(form)
            if form in (".", "。"):
                sentences.append([])
        documents.append([sentence for sentence in sentences if sentence])
    return corpus_of(documents)


INPUT = input_of(*map(blind, ANSWER))


def cleaned(text, reference=INPUT, format=Format.TEXT):
    """The cleaned lines, and the codes of the warnings."""
    result = clean(text, "answer", format, reference)
    return write_plaintext(result.documents).splitlines(), {problem.code for problem in result.problems}
