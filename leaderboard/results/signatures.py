"""The signature to cite with a stored result's scores. It is the one that `corefboard score` prints."""

from collections.abc import Iterable

from leaderboard.models import Result
from scoring.settings import Heads, Method, Rules, Setting, ZeroMatch


def signature_of(result: Result, setting: str) -> str | None:
    """None for published figures, a setting without a score, and a result with no record of its method."""
    if result.citation or setting not in result.scores or not {"zeros", "scorer"} <= result.signed.keys():
        return None
    signed = result.signed
    heads = signed.get("heads", Heads.MOVED if result.heads_moved else Heads.GIVEN)
    rules = signed.get("rules", Rules.COREFUD)
    method = Method(Rules(rules), ZeroMatch(signed["zeros"]), Heads(heads), signed["scorer"])
    return method.signature(Setting.parse(setting))


def signatures_of(result: Result) -> dict[str, str]:
    """By setting."""
    return {setting: found for setting in result.scores if (found := signature_of(result, setting))}


def to_store(methods: Iterable[Method | None]) -> dict[str, str]:
    """What `Result.signed` must add for a result whose datasets were counted in these ways."""
    stored = {}
    for method in filter(None, methods):
        if method.rules is not Rules.COREFUD:
            stored["rules"] = method.rules.value
        if method.heads is Heads.ONLY:
            stored["heads"] = method.heads.value
    return stored
