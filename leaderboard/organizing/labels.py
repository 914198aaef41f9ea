"""A first guess at a dataset's language and label, from a name such as `es_ancora`."""

import re

from django.conf.locale import LANG_INFO

_LANGUAGES = {code: info["name"] for code, info in LANG_INFO.items() if "name" in info} | {
    "cu": "Old Church Slavonic",
    "grc": "Ancient Greek",
    "hbo": "Ancient Hebrew",
    "la": "Latin",
    "no": "Norwegian",
    "zh": "Chinese",
}
# The corpora of CorefUD, as their authors spell them.
_SPELLINGS = (
    "ANCOR AnCora BokmaalNARC ECMT GUM HDTB ITCC KorKor LCC LitBank NynorskNARC ParCorFull PCC PCEDT PDT "
    "PDTSC PotsdamCC PROIEL PTNK RuCor SzegedKoref"
)
_CORPORA = {name.lower(): name for name in _SPELLINGS.split()}


def guess_language(name: str) -> str:
    match = re.match(r"([a-z]{2,3})(?:[_-]|$)", name.lower())
    return match[1] if match and (match[1] in _LANGUAGES or "_" in match[0]) else ""


def language_name(code: str) -> str:
    """In English. A code that is not known stands for itself."""
    return _LANGUAGES.get(code.lower(), code)


def guess_label(name: str) -> str:
    code = guess_language(name)
    if code not in _LANGUAGES:
        return name
    corpus = name[len(code) + 1 :]
    spelled = _CORPORA.get(corpus.lower(), corpus[:1].upper() + corpus[1:])
    return "-".join(filter(None, [_LANGUAGES[code], spelled]))[:100]
