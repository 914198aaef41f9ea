"""One letter, with its accents, as LaTeX: which script it is in, and what to set where no font has it."""

import re
import unicodedata

SPECIAL = {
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
_ONLY_IN_T1 = frozenset("ąĄęĘįĮųŲðÐþÞŋŊ«»„‚‹›")
_STROKED = {"Đ": r"\DJ", "đ": r"\dj"}
# Combining marks, and LaTeX's commands for them.
_ABOVE = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c", "`'^~=u.\"rHv", strict=True)
)
_DOT, _COMMA, _CEDILLA, _OGONEK, _HOOK, _HORN = "\u0323\u0326\u0327\u0328\u0309\u031b"
_BELOW = {_OGONEK: "k", _CEDILLA: "c", _COMMA: "textcommabelow", _DOT: "d", "\u0331": "b"}
# Unicode gives these a cedilla, but Latvian prints a comma.
_LATVIAN = frozenset("ĢģĶķĻļŅņŖŗ")
# Every vowel in every tone.
_VIETNAMESE = frozenset(
    unicodedata.normalize("NFC", vowel + tone)
    for vowel in "aăâeêioôơuưyAĂÂEÊIOÔƠUƯY"
    for tone in ("", "\u0300", "\u0301", "\u0303", _HOOK, _DOT)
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


def script_of(letter: str) -> str:
    """The script whose font the letter needs, or "" where `written` needs none."""
    if len(letter) > 1 and _is_latin(letter):
        return ""
    if letter.isascii() or letter in _SAFE or letter in SPECIAL:
        return ""
    base, marks = _decomposed(letter)
    common = "À" <= letter <= "ž" and base.isascii() and letter not in _LATVIAN
    if common and len(letter) == 1 and _OGONEK not in marks:
        return ""
    rest = "other" if letter[0].isalpha() else "symbol"
    return _SCRIPTS.get(unicodedata.name(letter[0], "").partition(" ")[0], rest)


def written(letter: str) -> str:
    """A letter without a script. Few fonts can place a loose accent, so such a letter is always built."""
    return SPECIAL.get(letter, letter) if len(letter) == 1 else stand_in(letter)


def stand_in(letter: str) -> str:
    """The letter built from parts, else transliterated, else as code points."""
    if letter in _ONLY_IN_T1:
        return rf"{{\ifdefined\Umathchar\else\fontencoding{{T1}}\fi\selectfont {letter}}}"
    if letter in _STROKED:
        return _built(letter, rf"\cbviet{{{letter}}}{{\fontencoding{{T1}}\selectfont{_STROKED[letter]}}}")
    if letter == " ":
        return letter
    if _is_latin(letter):
        return _latin(letter)
    base = _decomposed(letter)[0]
    if base in _GREEK:
        return f"${_GREEK[base]}$"
    if latin := _CYRILLIC.get(base.lower()):
        return latin.capitalize() if base.isupper() else latin
    return _code_points(letter)


def _is_latin(letter: str) -> bool:
    base = _decomposed(letter)[0]
    return (base.isascii() and base.isalpha()) or base in "æÆøØ"


def _decomposed(letter: str) -> tuple[str, str]:
    parts = unicodedata.normalize("NFD", letter)
    return parts[0], parts[1:]


def _code_points(text: str) -> str:
    return "".join(rf"{{\scriptsize[U+{ord(c):04X}]}}\allowbreak{{}}" for c in text)


def _latin(letter: str) -> str:
    base, marks = _decomposed(letter)
    if letter in _LATVIAN:
        marks = _COMMA
    shape = r"\textcommaabove{g}" if letter == "ģ" else _accented(base, marks)
    if _OGONEK in marks:
        shape = rf"\fontencoding{{T1}}\selectfont{shape}"
    if letter in _VIETNAMESE:
        shape = rf"\cbviet{{{letter}}}{{{shape}}}"
    unknown = "".join(mark for mark in marks if mark not in (*_ABOVE, *_BELOW, _HOOK, _HORN))
    return _built(letter, shape) + _code_points(unknown)


def _built(letter: str, shape: str) -> str:
    return rf"\cbletter{{{letter.encode('utf-16-be').hex().upper()}}}{{{shape}}}"


def _accented(base: str, marks: str) -> str:
    """TeX puts an accent only on a bare letter, and leaves any other loose. So the rest are boxed."""
    above = [mark for mark in marks if mark in _ABOVE or mark == _HOOK]
    shape = rf"\{base}" if above and base in "ij" else base
    for place, mark in enumerate(above):
        if mark == _HOOK:
            shape = rf"\cbover{{\cbhook{{}}}}{{{shape}}}"
        elif place:
            shape = rf"\cbover{{\{_ABOVE[mark]}{{}}}}{{{shape}}}"
        else:
            shape = rf"\{_ABOVE[mark]}{{{shape}}}"
    for mark in (mark for mark in marks if mark in _BELOW):
        shape = rf"\{_BELOW[mark]}{{{shape}}}"
    if _HORN in marks:
        shape += rf"\kern-.17em\raise{'.2' if base.isupper() else '-.25'}ex\hbox{{'}}\kern-.05em"
    return shape
