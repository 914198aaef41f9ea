"""Small CoNLL-U files written on one line.

`Ann|(e1--1) saw her|(e1--1) / 2:nsubj|(e1--1) left // Next` has two documents, the first of two sentences.
After `|` comes the value of Entity=. A token with a colon is an empty node with those DEPS.
"""

from pathlib import Path

from scoring import Setting, check_answer, count, read_corpus

MISTAKES = Path(__file__).parent / "mistakes"
HEADER = "# global.Entity = eid-etype-head-other"


def conllu(text):
    lines = []
    for number, document in enumerate(text.split(" // "), 1):
        lines += [f"# newdoc id = d{number}", HEADER]
        for index, sentence in enumerate(document.split(" / "), 1):
            lines.append(f"# sent_id = d{number}-s{index}")
            word = empty = 0
            for token in sentence.split():
                form, _, brackets = token.partition("|")
                misc = f"Entity={brackets}" if brackets else "_"
                if ":" in form:
                    empty += 1
                    deps = form.replace("+", "|").strip(":") or "_"
                    lines.append(f"{word}.{empty}\t_\t_\t_\t_\t_\t_\t_\t{deps}\t{misc}")
                else:
                    word, empty = word + 1, 0
                    lines.append(f"{word}\t{form}\t_\t_\t_\t_\t0\t_\t_\t{misc}")
            lines.append("")
    return "\n".join(lines) + "\n"


def corpus(text):
    return read_corpus(conllu(text).encode(), "file.conllu")


def chains(letters):
    """One word for each letter, which names the entity of its mention. A dot is no mention."""
    return " ".join("w" if letter == "." else f"w|({letter}--1)" for letter in letters)


def scores(gold, answer, setting="head", **options):
    reference = corpus(gold)
    checked = check_answer(conllu(answer).encode(), "answer.conllu", reference)
    assert checked.corpus, checked.problems
    return count(reference, checked.corpus, settings=[Setting.parse(setting)], **options).scores()[setting]
