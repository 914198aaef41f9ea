r"""Any text as LaTeX that pdfLaTeX, XeLaTeX and LuaLaTeX all take.

What every engine can set stays as it is. The rest becomes `\cbtext{script}{code points}{text}{stand-in}`:
the text where the font has all of it, else a transliteration or the code points. So nothing vanishes.
"""

import re
import unicodedata
from itertools import groupby

# For a file pasted into any paper. The pack's main.tex defines one that also switches fonts.
PLAIN_CBTEXT = (
    r"\providecommand{\cbtext}[4]{{\def\cbout{#3}\ifdefined\Umathchar"
    r"\def\cbhas##1{\ifx\relax##1\else\iffontchar\font\string"
    r'"##1 \else\def\cbout{#4}\fi\expandafter\cbhas\fi}\cbhas#2\relax\else\def\cbout{#4}\fi\cbout}}'
)

_SPECIAL = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    # After a line break, these would be read as its options.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "−": "$-$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "→": r"$\rightarrow$",
}
_SAFE = frozenset("ßæÆœŒøØłŁı¡¿§¶†‡©®°±×·²³£€–—‘’“”…")
_ONLY_IN_T1 = frozenset("ąĄęĘįĮųŲðÐþÞđĐŋŊ«»„‚‹›")
# Combining marks, and the commands that set them in any font encoding.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_CYRILLIC: dict[str, str] = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        "а:a б:b в:v г:g д:d е:e ж:zh з:z и:i к:k л:l м:m н:n о:o п:p р:r с:s т:t у:u ф:f х:kh ц:ts ч:ch "
        "ш:sh щ:shch ъ:' ы:y ь:' э:e ю:yu я:ya і:i є:ye ґ:g ј:j љ:lj њ:nj ћ:c ђ:dj џ:dz",
    )
)
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
        re.findall(
            r"\S+",
            r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi "
            r"o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega "
            r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N "
            r"\Xi O \Pi P \Sigma T \Upsilon \Phi X \Psi \Omega",
        ),
        strict=True,
    )
)
# By the first word of a character's Unicode name. Every other letter is "other", and the rest "symbol".
_SCRIPTS = {
    **dict.fromkeys(("LATIN", "CYRILLIC", "GREEK"), "european"),
    **dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "IDEOGRAPHIC", "FULLWIDTH"), "cjk"),
    **{name.upper(): name for name in ("hebrew", "arabic", "devanagari", "hangul", "thai")},
}


def escape(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    # Controls and joiners have no shape of their own.
    text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf", "Cs") and c != "\ufe0f")
    runs = groupby(zip(text, _scripts(text), strict=True), lambda pair: pair[1])
    return "".join(_run("".join(c for c, _ in run), script) for script, run in runs)


def width(text: str) -> int:
    """At worst, in letters: a code point takes the room of about seven."""
    return len(text) if text.isascii() else len(text) + 6 * escape(text).count("[U+")


def scripts_in(source: str) -> set[str]:
    """The scripts that escaped text needs fonts for."""
    return set(re.findall(r"\\cbtext\{([a-z]+)\}", source))


def _scripts(text: str) -> list[str]:
    """Each character's script, or "" where any engine can set it."""
    scripts: list[str] = []
    for character in text:
        attached = scripts and unicodedata.category(character).startswith("M")
        scripts.append((scripts[-1] or "european") if attached else _script(character))
    # Words of one script stay together, so that right-to-left ones keep their order.
    for place in range(1, len(text) - 1):
        if text[place] == " " and scripts[place - 1] == scripts[place + 1]:
            scripts[place] = scripts[place - 1]
    return scripts


def _script(character: str) -> str:
    if character.isascii() or character in _SAFE or character in _SPECIAL:
        return ""
    base, accents = _decomposed(character)
    if "À" <= character <= "ž" and base.isascii() and all(accent in _ACCENTS for accent in accents):
        return ""
    rest = "other" if character.isalpha() else "symbol"
    return _SCRIPTS.get(unicodedata.name(character, "").partition(" ")[0], rest)


def _decomposed(character: str) -> tuple[str, str]:
    parts = unicodedata.normalize("NFD", character)
    return parts[0], parts[1:]


def _run(text: str, script: str) -> str:
    if not script:
        # TeX would join -- into a dash, and '' or ,, into quotation marks.
        return re.sub(r"([-',])(?=\1)", r"\1\\kern0pt", "".join(_SPECIAL.get(c, c) for c in text))
    codes = "".join(f"{{{ord(c):X}}}" for c in dict.fromkeys(text) if c != " ")
    return rf"\cbtext{{{script}}}{{{codes}}}{{{text}}}{{{''.join(map(_stand_in, text))}}}"


def _stand_in(character: str) -> str:
    if character in _ONLY_IN_T1:
        return rf"{{\ifdefined\Umathchar\else\fontencoding{{T1}}\fi\selectfont {character}}}"
    base, accents = _decomposed(character)
    if base in _GREEK:
        return f"${_GREEK[base]}$"
    if latin := _CYRILLIC.get(base.lower()):
        return latin.capitalize() if base.isupper() else latin
    if not base.isascii() or not (base.isalpha() or base == " "):
        return rf"{{\scriptsize[U+{ord(character):04X}]}}\allowbreak{{}}"
    # Latin Modern has no loose cedilla, and LaTeX no command for a horn or a hook.
    for accent in (accent for accent in accents if accent in _ACCENTS and accent != "\u0327"):
        base = f"\\{_ACCENTS[accent]}{{{base}}}"
    return base
