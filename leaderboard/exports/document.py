"""The pack's main.tex."""

from collections.abc import Mapping

from scoring.tables.render.latex_floats import macros
from scoring.tables.render.latex_text import escape, scripts_in

# For XeLaTeX and LuaLaTeX: each script's font features, and fonts to look for on Linux, macOS and Windows.
_FONTS = {
    "european": ("", ("Noto Serif", "DejaVu Serif", "Times New Roman")),
    "hebrew": ("Script=Hebrew", ("Noto Serif Hebrew", "DejaVu Sans", "Times New Roman")),
    "arabic": ("Script=Arabic", ("Noto Naskh Arabic", "DejaVu Sans", "Times New Roman")),
    "devanagari": ("Script=Devanagari", ("Noto Serif Devanagari", "Kohinoor Devanagari", "Nirmala UI")),
    "thai": ("Script=Thai", ("Noto Serif Thai", "Thonburi", "Leelawadee UI")),
    "cjk": (
        "",
        ("Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "Microsoft YaHei", "Droid Sans Fallback"),
    ),
    "hangul": ("", ("Noto Serif CJK KR", "Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic")),
    "symbol": ("", ("DejaVu Sans", "Symbola", "Segoe UI Symbol")),
    "other": ("", ("DejaVu Sans", "FreeSerif", "Arial Unicode MS")),
}
_RIGHT_TO_LEFT = ("hebrew", "arabic")

_PREAMBLE = r"""% Compiles with pdflatex, xelatex or lualatex. The last two set every script that has a font.
\documentclass[10pt,a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{iftex}
\ifpdftex
  % T5, from vntex, has the Vietnamese letters. Without it they are built from parts.
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}%
    \IfFileExists{t5enc.def}{\usepackage[T5,T1]{fontenc}}{\usepackage[T1]{fontenc}}}{}
\else
  \usepackage{fontspec}
\fi
\usepackage{booktabs,graphicx,pgfplots}
\pgfplotsset{compat=1.16}
% A document of floats alone: fill each page from the top.
\extrafloats{200}
\setcounter{topnumber}{9}\setcounter{totalnumber}{9}
\renewcommand{\topfraction}{1}\renewcommand{\textfraction}{0}\renewcommand{\floatpagefraction}{.6}
\setlength{\floatsep}{24pt}
\makeatletter\setlength{\@fptop}{0pt}\setlength{\@fpsep}{24pt}\makeatother
"""

_SCRIPT_MACROS = r"""% \cbtext{script}{code points}{text}{stand-in} sets the text if a font has all of it.
\makeatletter
\newif\ifcb@done \newif\ifcb@has
\ifluatex
  \def\cb@rtl#1{{\textdir TRT #1}}\def\cb@shaper{Renderer=HarfBuzz}
\else
  \def\cb@rtl#1{\beginR#1\endR}\def\cb@shaper{}\ifxetex\TeXXeTstate=1 \fi
\fi
\def\cb@try#1#2#3{\ifcb@done\else\begingroup#1\cb@hastrue
  \@tfor\cb@code:=#2\do{\iffontchar\font\string"\cb@code\relax\else\cb@hasfalse\fi}%
  \ifcb@has#3\global\cb@donetrue\fi\endgroup\fi}
\protected\def\cbtext#1#2#3#4{\leavevmode\global\cb@donefalse
  \ifpdftex\else
    \def\cb@set{\@ifundefined{cb@rtl@#1}{#3}{\cb@rtl{#3}}}%
    \cb@try{}{#2}\cb@set\cb@try{\csname cb@font@#1\endcsname}{#2}\cb@set
  \fi
  \ifcb@done\else#4\fi}
% \cb@font{script}{features}{font} takes the font unless the script has one.
\def\cb@font#1#2#3{\ifpdftex\else\@ifundefined{cb@font@#1}{\IfFontExistsTF{#3}{%
  \edef\cb@next{\noexpand\newfontfamily\expandafter\noexpand\csname cb@font@#1\endcsname
    {#3}[Scale=0.9,\cb@shaper,#2]}\cb@next}{}}{}\fi}
"""


def main_tex(title: str, subtitle: str, parts: Mapping[str, str]) -> str:
    """`parts` are the sources of the tables and figures to include, by path."""
    author = rf"\parbox{{.9\textwidth}}{{\centering {escape(subtitle)}}}"
    heading = rf"\title{{{escape(title)}}}\author{{{author}}}\date{{}}"
    scripts = scripts_in("".join([heading, *parts.values()]))
    body = [r"\begin{document}", r"\maketitle", r"\listoftables", r"\listoffigures", r"\clearpage"]
    body += [rf"\input{{{path}}}" for path in parts]
    # Until BibTeX has run, these print nothing.
    body += [r"\clearpage", r"\nocite{*}", r"\bibliographystyle{plain}", r"\bibliography{references}"]
    preamble = [_PREAMBLE, *_script_setup(scripts), *macros(heading), heading]
    return "\n".join([*preamble, *body, r"\end{document}"]) + "\n"


def _script_setup(scripts: set[str]) -> list[str]:
    """Only for the scripts in use: looking for a font takes seconds."""
    if not scripts:
        return []
    fonts = [
        rf"\cb@font{{{script}}}{{{features}}}{{{font}}}"
        for script, (features, candidates) in _FONTS.items()
        if script in scripts
        for font in candidates
    ]
    return [
        _SCRIPT_MACROS,
        *fonts,
        *(rf"\def\cb@rtl@{script}{{}}" for script in _RIGHT_TO_LEFT),
        "\\makeatother\n",
    ]
