"""Which format a file is in."""

from scoring.formats import Format

_LOOKED_AT = 20_000


def format_of(text: str, name: str) -> Format:
    """The content decides, and the extension where the content says nothing."""
    found = _by_beginning(text, name)
    if found in (Format.CONLLU, Format.STANZA):
        # The first mention may come late.
        return Format.STANZA if Format.STANZA.recognizes(text) else Format.CONLLU
    return found


def _by_beginning(text: str, name: str) -> Format:
    named = Format.of_name(name)
    start = text[:_LOOKED_AT]
    shown = [format for format in sorted(Format, key=_turn) if format.recognizes(start)]
    # Rows of CoNLL-2012 can look like CoNLL-U's, but no other format has its first line.
    if shown[:1] == [Format.CONLL2012]:
        return Format.CONLL2012
    if named and (named in shown or named.traits.dialect_of in shown or not shown):
        return next((format for format in shown if format.traits.dialect_of == named), named)
    # A pipe has no extension, and a text may begin without tags. CoNLL-U cannot do without tabs.
    return next(iter(shown), Format.TEXT if start.strip() and "\t" not in start else Format.CONLLU)


def _turn(format: Format) -> tuple[bool, bool, bool]:
    """Text goes last, since its tags may stand within the strings of any other format."""
    parent = format.traits.dialect_of
    return format is not Format.CONLL2012, Format.TEXT in (format, parent), parent is None
