"""What examining an upload found, dataset by dataset. A report holds no score and nothing of gold."""

import math
import re
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from scoring.problems import Problem, Repair, Severity

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class State(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    REFUSED = "refused"
    MISSING = "missing"


@dataclass(frozen=True, slots=True)
class Verdict:
    dataset: str
    state: State
    file: str = ""
    format: str = ""
    problems: tuple[Problem, ...] = ()
    repairs: tuple[Repair, ...] = ()
    # The share of the words that the cleaner touched.
    touched: float = 0.0
    # The digest of the CoNLL-U restored from plaintext or JSON.
    restored: str = ""
    # Whether the file is no more than the public input.
    blind: bool = False
    # The id of the submission whose zip has the file, unless that is this upload's own.
    carried_from: int | None = None


@dataclass(frozen=True, slots=True)
class Report:
    verdicts: tuple[Verdict, ...] = ()
    # About the archive as a whole.
    problems: tuple[Problem, ...] = ()
    ignored: tuple[str, ...] = ()
    # Whether there is a base, and the zip changes none of its files.
    same_as_base: bool = False

    @property
    def origins(self) -> dict[int | None, list[str]]:
        """The datasets that have a file, by `carried_from`: the upload's own, then the newest."""
        found: dict[int | None, list[str]] = {}
        for verdict in sorted(self.verdicts, key=lambda v: -(v.carried_from or math.inf)):
            if verdict.state is not State.MISSING:
                found.setdefault(verdict.carried_from, []).append(verdict.dataset)
        return found

    @property
    def unscored(self) -> dict[str, str]:
        return {v.dataset: v.state.value for v in self.verdicts if v.state in (State.REFUSED, State.MISSING)}

    @property
    def finished(self) -> int:
        return sum(verdict.state is not State.WAITING for verdict in self.verdicts)

    @property
    def warnings(self) -> int:
        return sum(len(v.problems) for v in self.verdicts if v.state is State.ACCEPTED)

    def with_verdict(self, new: Verdict) -> "Report":
        return replace(self, verdicts=tuple(new if v.dataset == new.dataset else v for v in self.verdicts))

    def without_text(self, instead: str) -> "Report":
        """For a reader who may not read the input, which messages, repairs and restored files quote."""
        verdicts = (
            replace(
                verdict,
                problems=tuple(replace(problem, message=instead) for problem in verdict.problems),
                repairs=tuple(replace(repair, examples=()) for repair in verdict.repairs),
                restored="",
            )
            for verdict in self.verdicts
        )
        return replace(self, verdicts=tuple(verdicts))

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = storable(asdict(self))
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Report":
        return cls(
            verdicts=tuple(map(_verdict, data.get("verdicts", ()))),
            problems=tuple(map(_problem, data.get("problems", ()))),
            ignored=tuple(data.get("ignored", ())),
            same_as_base=data.get("same_as_base", False),
        )


def storable(value: Any) -> Any:
    """Messages quote uploads, and PostgreSQL refuses NULs and lone surrogates."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {key: storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item) for item in value]
    return value


def _problem(data: dict[str, Any]) -> Problem:
    return replace(Problem(**data), severity=Severity(data["severity"]))


def _repair(data: dict[str, Any]) -> Repair:
    return replace(Repair(**data), examples=tuple(map(tuple, data["examples"])))


def _verdict(data: dict[str, Any]) -> Verdict:
    return replace(
        Verdict(**data),
        state=State(data["state"]),
        problems=tuple(map(_problem, data["problems"])),
        repairs=tuple(map(_repair, data["repairs"])),
    )
