"""What tables and figures share: boxes that wrap or shrink, and the macros that a file brings along."""

from collections.abc import Sequence

from scoring.tables.render.latex_text import escape, width

_MACROS = {
    # The pack's main.tex defines one that also switches fonts.
    r"\cbtext": (
        r"[4]{{\def\cbout{#3}\ifdefined\Umathchar"
        r"\def\cbhas##1{\ifx\relax##1\else\iffontchar\font\string"
        r'"##1 \else\def\cbout{#4}\fi\expandafter\cbhas\fi}\cbhas#2\relax\else\def\cbout{#4}\fi\cbout}}'
    ),
    # {UTF-16}{shape}: a letter built from parts, which a reader of the PDF still finds and copies whole.
    r"\cbletter": (
        r"[2]{\leavevmode\hbox{\def\cbpdf##1{}\ifdefined\Umathchar\fontencoding{T1}\selectfont"
        r"\else\ifnum\pdfoutput>0 \def\cbpdf{\pdfliteral page}\fi\fi"
        r"\cbpdf{/Span<</ActualText<FEFF#1>>>BDC}#2\cbpdf{EMC}}}"
    ),
    # {letter}{shape}: the font's own letter, if the paper has loaded the Vietnamese encoding.
    r"\cbviet": (
        r"[2]{\def\cbout{#2}\ifdefined\Umathchar\else\ifcsname T@T5\endcsname"
        r"\def\cbout{\fontencoding{T5}\selectfont#1}\fi\fi\cbout}"
    ),
    # {accent}{letter}: for a letter that has one already.
    r"\cbover": (r"[2]{{\sbox0{#2}\rlap{\raise\dimexpr\ht0-1.1ex\hbox to\wd0{\hss#1\hss}}\usebox0}}"),
    # Of the usual fonts, only Latin Modern has this accent.
    r"\cbhook": r"{\IfFileExists{t5lmr.fd}{\font\cbfont=t5-lmr10 at1em\cbfont\char12 }{\raise.3ex\hbox{'}}}",
    # {position}{width}{text}: as wide as the text, and at most that.
    r"\cbwrap": (
        r"[3]{{\sbox0{#3}\ifdim\wd0>#2\parbox[#1]{#2}{\raggedright\hyphenpenalty10000 \strut#3\strut}"
        r"\else\usebox0\fi}}"
    ),
    # {height}{content}
    r"\cbshrink": (
        r"[2]{{\sbox0{#2}\ifdim\dimexpr\ht0+\dp0>#1\resizebox{!}{#1}{\raisebox{\depth}{\usebox0}}"
        r"\else\usebox0\fi}}"
    ),
}
# TeX measures a caption or a cell as one line, and fails beyond 16,384 pt. This many ems are safe.
_MEASURABLE = 1000
# Opens a box that is never wider than the line.
FIT_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def macros(source: str) -> list[str]:
    """The definitions that this source needs."""
    return [rf"\providecommand{{{name}}}{body}" for name, body in _MACROS.items() if name + "{" in source]


def needs(packages: str, source: str) -> str:
    """The comment that opens a file, and says what a paper must load for it."""
    comment = f"% Needs \\usepackage{{{packages}}}\n"
    if r"\cbviet" in source:
        comment += (
            "% With pdfLaTeX, \\usepackage[T5,T1]{fontenc} (from vntex) gives finer Vietnamese letters.\n"
        )
    return comment


def wrapped(text: str, room: float, position: str = "t", *, after: str = "") -> str:
    """The text, followed by the source `after`, in at most `room` ems."""
    source = escape(text) + after
    if width(text) > _MEASURABLE:
        return rf"\parbox[{position}]{{{room:g}em}}{{\raggedright\strut {source}\strut}}"
    return source if width(text) <= room else rf"\cbwrap{{{position}}}{{{room:g}em}}{{{source}}}"


def caption(title: str, text: str, source: str, *, listed: bool = True) -> str:
    """A caption of `source`, whose plain words are `text`. A very long one stands below the title."""
    name = escape(title)
    # The list of tables or figures is set without our macros.
    entry = name if listed and not macros(name) else ""
    if width(text) > _MEASURABLE:
        return rf"\caption[{entry}]{{{name}.}}{{\raggedright {source}\par}}"
    return rf"\caption[{entry}]{{{source}}}"


def floating(kind: str, setup: Sequence[str], body: Sequence[str], *, tall: bool) -> str:
    """A float across both columns. A `tall` one shrinks if it would run off the page."""
    if tall:
        opening = r"\cbshrink{.97\textheight}{\begin{minipage}[b]{\linewidth}\centering"
        body = [opening, *body, r"\end{minipage}}"]
    parts = [rf"\begin{{{kind}*}}[tp]", *macros("".join(body)), r"\centering", *setup, *body]
    return "\n".join([*parts, rf"\end{{{kind}*}}"]) + "\n"
