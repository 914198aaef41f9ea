"""Reading the pieces that spaces separate in plaintext: words, and tags in any recognizable spelling."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.spelling import is_punctuation
from scoring.cleaning.tokens import Tag, Token, Trust, new_token
from scoring.corpus.flat import ZERO

_LABEL = r"e(?:0|[1-9][0-9]{0,11})"
_EXACT = rf"(?:\[{_LABEL}\]?|{_LABEL}\])"
_WELL_FORMED = re.compile(rf"{_EXACT}(?:,{_EXACT})*+")

_ID = r"(?:entity|ent|e)[_-]?[0-9]{1,12}"
_NUMBER = r"[0-9]{1,12}"
_NAME = r"(?!e[0-9]*\b|e[0-9])[a-z][a-z0-9_.]{0,60}"
# Right-to-left editors mirror brackets, and models that know CoNLL-U write round ones.
_AFTER_PIPE = (
    rf"(?:\]{_ID}\[(?!e)|\({_ID}\)?|{_ID}[\])]?|\[{{1,2}}(?:{_ID}|{_NUMBER}|{_NAME})\]?"
    rf"|(?:{_NUMBER}|{_NAME})\])"
)
_WITHOUT_PIPE = rf"(?:\[{_ID}\]?|e{_NUMBER}\])"
_RUN = re.compile(
    rf"\|{{1,4}},?{_AFTER_PIPE}(?:[,;|-]{{0,2}}{_AFTER_PIPE})*+"
    rf"|{_WITHOUT_PIPE}(?:,?(?:{_WITHOUT_PIPE}|{_ID}\]))*+",
    re.I | re.A,
)
_TAG = re.compile(rf"\](?P<mirrored>{_ID})\[(?!e)|([\[(])?({_ID}|{_NUMBER}|{_NAME})([\])])?", re.I | re.A)
_NUMBERED = re.compile(rf"(?:(?:entity|ent|e)[_-]?)?({_NUMBER})", re.I | re.A)

# Stands for a space within a word's tags, which must not end the piece.
_INNER_SPACE = "\0"
# Each starts with a literal, which is many times sooner to search for than one of several.
_SPACES_IN_TAGS = [
    re.compile(pattern)
    for pattern in (
        r" (?=[\[|\]eE])(?:(?:[\[|] ?){0,2}[eE][0-9]|\|\[|(?<=[0-9] )\])",
        r"\|(?: ?\[ | \[)",
        r"e (?=[0-9])(?<=[\[|,]e )",
        r"E (?=[0-9])(?<=[\[|,]E )",
    )
]
_SPACED_TAG = rf"(?:\[ ?e{_NUMBER}(?: ?\])?|e{_NUMBER} ?\])"
# Without its `e`, or apart from it, a number is a tag only right after the pipe or another tag's comma.
_LOOSE_OPENING = rf"\[(?:e )?{_NUMBER}(?: ?\])?"
_LOOSE_TAG = rf"(?:{_LOOSE_OPENING}|(?:e )?{_NUMBER} ?\])"
_SPACED_RUN = re.compile(
    rf"(?: ?\| ?(?:{_SPACED_TAG}|{_LOOSE_OPENING})|\|{_LOOSE_TAG}"
    rf"|(?<=\S) (?>{_SPACED_TAG})(?![\w|]))"
    rf"(?: ?,? ?{_SPACED_TAG}|,{_LOOSE_TAG})*+",
    re.I,
)
_USUAL_TAGS = 200  # characters; longer runs are not worth keeping
_TYPE = r"[A-Za-z][A-Za-z_.]{0,30}+"
# After `-` or `/` at a token's end, only capitals are a type: `New|[e1-York` is two words.
_TYPED = re.compile(
    rf"(?<![^\[{{(,|\]}}])(?:(?P<before>[eE]?{_NUMBER})"
    rf"(?:[:=]{_TYPE}(?![^,\[\]{{}})])|[/-]{_TYPE}(?=[\]}})])|[/-][A-Z_]{{2,30}}(?![^,\[{{]))"
    rf"|{_TYPE}:(?P<after>[eE]{_NUMBER}))"
)
_CURLY = re.compile(rf"\{{{_ID}\}}?|{_ID}\}}|(?<![^,])(?:\{{{_NUMBER}\}}?|{_NUMBER}\}})(?![^,])", re.I)
_GLUED_MARK = re.compile(r"(?<=[0-9\]])[,;-](?=\|)")
# A separator with no tag after it, or the end of Markdown's emphasis.
_AFTER_TAGS = re.compile(r"[,;|]|[*`]{1,4}")
_LAST_TAG = re.compile(rf"([|,]{_EXACT})({_AFTER_TAGS.pattern}|)(?!\S)")
_MARK_AFTER_TAG = re.compile(r"[,;|*`](?!\S)(?:(?<=[0-9\]].)|(?<=[*`]{2}))")  # a quick first look
# Real punctuation, glued on, follows far fewer of a line's tags.
_HABIT = 0.8
_ENOUGH_FOR_HABIT = 10

# Direction marks and zero-width spaces are invisible, and Markdown escapes what looks like its own syntax.
_NOISE = re.compile(r"[\0\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|\\(?=[|\[\]#_])")
_FULL_WIDTH = str.maketrans("｜［］【】，ｅ０１２３４５６７８９", "|[][],e0123456789")


def has_spaced_tags(line: str) -> bool:
    """A quick first look for what `mark_inner_spaces` mends."""
    return any(pattern.search(line) for pattern in _SPACES_IN_TAGS)


def mark_inner_spaces(line: str, source: Source) -> str:
    """Keep a word and its spaced tags in one piece, unless the input has such words there.

    Input:   Ann saw her son .
    Answer:  Ann | [e1 ] saw her|[e1], [e2 son|e2] .
    Cleaned: Ann|[e1] saw her|[e1],[e2 son|e2] .
    """

    def marked(run: re.Match[str]) -> str:
        text, rest = run[0], ""
        if all(piece in source.vocabulary for piece in text.split()):
            return text
        form = line[max(run.start() - 200, 0) : run.start()].rpartition(" ")[2].partition("|")[0]
        # Where the input has `]` or `|` as a word and the answer has only one, that is the word.
        if text.endswith(" ]") and source.follows(form, "]") and not line.startswith(" ]", run.end()):
            text, rest = text[:-2], " ]"
        if text.startswith(" |") and source.follows(form, "|") and not line.startswith(" | ", run.end()):
            return " |" + text.replace(" ", _INNER_SPACE) + rest
        return text.replace(" ", _INNER_SPACE) + rest

    return _SPACED_RUN.sub(marked, line)


def without_habitual_mark(line: str, number: int, log: Log) -> str:
    """Remove a mark that follows nearly all of a line's tags, even where the input has that mark.

    Input:   Ann , Bob left                 and so on, for ten tags or more
    Answer:  Ann|[e1], , Bob|[e2], left
    Cleaned: Ann|[e1] , Bob|[e2] left
    """
    if not _MARK_AFTER_TAG.search(line):
        return line
    ends = _LAST_TAG.findall(line)
    marked = [end for end in ends if end[1]]
    if len(marked) < max(_ENOUGH_FOR_HABIT, _HABIT * len(ends)):
        return line
    tag, mark = marked[0]
    log.add(Kind.TAG_SPELLING, number, f"|{tag[1:]}{mark}", f"|{tag[1:]}", len(marked))
    return _LAST_TAG.sub(r"\1", line)


def read_piece(piece: str, source: Source) -> tuple[Token, ...]:
    """The tokens in what stands between two spaces: usually one, and more where words are glued.

    Input:   Ann saw her son .
    Answer:  [e1]Ann saw her|(E1)son||[2] .
    Cleaned: Ann|[e1] saw her|[e1] son|[e2] .
    """
    vocabulary = source.vocabulary
    if piece in vocabulary or piece == ZERO:
        return (Token(piece),)
    form, _, tags = piece.rpartition("|")
    if (form in vocabulary or form == ZERO) and len(tags) < _USUAL_TAGS and (found := _well_formed(tags)):
        return (new_token((form, found, None)),)
    if piece.isalnum() and piece not in source.seams:
        return (Token(piece),)
    if len(parts := piece.split()) != 1 or parts[0] != piece:
        return tuple(token for part in parts for token in read_piece(part, source))
    text = _plainly_tagged(_NOISE.sub("", piece))
    whole = [token for part in _at_tagged_mark(text, source) for token in _tokens(part, source)]
    tokens = [part for token in whole for part in _unglued(token, source)]
    if tokens and not tokens[0].flaw and (len(tokens) > 1 or text != piece):
        kind = Kind.TAG_SPELLING if tokens[0].tags else Kind.CHANGED_WORD
        stood = piece.replace(_INNER_SPACE, " ")
        tokens[0] = tokens[0]._replace(flaw=(Kind.GLUED_WORDS if text == piece else kind, stood))
    return tuple(tokens)


@lru_cache(maxsize=1 << 14)
def _well_formed(tags: str) -> tuple[Tag, ...]:
    if not _WELL_FORMED.fullmatch(tags):
        return ()
    return tuple([Tag(tag.strip("[]"), tag[0] == "[", tag[-1] == "]") for tag in tags.split(",")])


def _plainly_tagged(text: str) -> str:
    """Take the types out of tags, and make curly brackets square.

    Input:   Ann saw her son
    Answer:  Ann|[e1:PER] saw her|{e1},{e2:PER son|e2}
    Cleaned: Ann|[e1] saw her|[e1],[e2 son|e2]
    """
    form, pipe, tags = text.partition("|")
    if not pipe:
        return _CURLY.sub(_squared, text)
    return f"{form}|{_CURLY.sub(_squared, _TYPED.sub(_untyped, tags))}"


def _untyped(found: re.Match[str]) -> str:
    return found["before"] or found["after"]


def _squared(found: re.Match[str]) -> str:
    return found[0].replace("{", "[").replace("}", "]")


def _at_tagged_mark(text: str, source: Source) -> tuple[str, ...]:
    """Split before a mark that has tags of its own, if the input has that mark after the word.

    Input:   in Madrid , too
    Answer:  in|[e1 Madrid|[e2],|e1] too
    Cleaned: in|[e1 Madrid|[e2] ,|e1] too
    """
    form = text.partition("|")[0]
    mark = _GLUED_MARK.search(text, len(form) + 1)
    return (text[: mark.start()], text[mark.start() :]) if mark and source.follows(form, mark[0]) else (text,)


def _tokens(text: str, source: Source) -> Iterator[Token]:
    """Split after each run of tags. A mark that ends the text is a word only where the input has one.

    Input:   Ann , Bob left
    Answer:  Ann|[e1], Bob|[e2], left|[?
    Cleaned: Ann|[e1] , Bob|[e2] left
    """
    vocabulary = source.vocabulary
    runs = list(_RUN.finditer(text.translate(_FULL_WIDTH)))
    if len(runs) == 1 and text[0] == "[" and runs[0].start() == 0:
        word = text[runs[0].end() :].lstrip("|")
        if word in vocabulary and not is_punctuation(word):
            yield Token(word, _tags(runs[0][0]), (Kind.TAG_SPELLING, text))
            return
    done = 0
    for run in runs:
        form = text[done : run.start()]
        if not form and done == 0 and run[0][0] == "|":
            form = "|"
        token, end = Token(form, _tags(run[0])), run.end()
        if _AFTER_TAGS.fullmatch(text, end) and form in vocabulary and not source.follows(form, text[end]):
            end = len(text)
        stood = text[done:end]
        yield token if form and str(token) == stood else token._replace(flaw=(Kind.TAG_SPELLING, stood))
        done = end
    rest = text[done:]
    form, pipe, junk = rest.partition("|")
    if form and pipe and rest not in vocabulary and (form in vocabulary or form == ZERO or junk[:1] in "["):
        yield Token(form, (), (Kind.UNREADABLE_TAG, rest))
    elif rest:
        yield Token(rest)


def _tags(run: str) -> tuple[Tag, ...]:
    tags = []
    for found in _TAG.finditer(run):
        mirrored, opening, name, closing = found.groups()
        number = _NUMBERED.fullmatch(mirrored or name)
        entity = f"e{int(number[1])}" if number else name.lower()
        tag = Tag(entity, bool(mirrored or opening), bool(mirrored or closing))
        tags.append(tag if str(tag) == found[0] else replace(tag, trust=Trust.RESPELT))
    return tuple(tags)


def _unglued(token: Token, source: Source) -> tuple[Token, ...]:
    """Separate two documents that have no space between them, or a `##` from what is glued to it.

    Input:   Ana lleva pan .
    Answer:  Ana lleva##|[e1] pan ##.
    Cleaned: Ana lleva ##|[e1] pan ## .
    """
    if seam := source.seams.get(token.form):
        return Token(seam[0]), token._replace(form=seam[1])
    before, zero, after = token.form.partition(ZERO)
    is_word = not zero or token.form in source.vocabulary
    if is_word or not is_punctuation(after) or after.startswith(("#", "_")):
        return (token,)
    return tuple(part for part in (Token(before), token._replace(form=ZERO), Token(after)) if part.form)
