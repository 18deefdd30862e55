"""The roles and key facts that the user corrected. They outlast an update of the source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt
from codeloupe.requirements.rfp.model import KINDS, Fact, FactKind, FileRole, current
from codeloupe.storage.bid_decisions import BidDecisions
from codeloupe.storage.database import Database


@dataclass(frozen=True)
class Correction:
    value: str
    seen: tuple[str, ...] = ()
    """The values in force when it was made."""


class Corrections:
    def __init__(self, database: Database) -> None:
        self.roles = BidDecisions(database, "role", FileRole)
        self.facts = BidDecisions(database, "fact", Correction)

    def correct_fact(self, source: str, label: str, value: str, found: Sequence[Fact]) -> None:
        labels = dict.fromkeys([*KINDS, *(fact.label for fact in found)])
        if label not in labels:
            raise CodeloupeError(f"There is no fact {label!r}. Choose from: {', '.join(labels)}.")
        if not value.strip():
            raise CodeloupeError(f"Give a value for {label}.")
        seen = tuple(fact.value for fact in current(found, label))
        self.facts.save(source, label, Correction(" ".join(value.split()), seen))


def corrected(
    facts: Sequence[Fact], corrections: Mapping[str, Correction], opening: Excerpt
) -> list[Fact]:
    """A value that the documents gained after the correction is in conflict with it."""
    result = list(facts)
    for label, correction in corrections.items():
        stated = current(facts, label)
        old = tuple(fact for fact in stated if fact.value in correction.seen)
        conflict = len(old) < len(stated)
        result = [
            replace(fact, superseded=fact in old, conflict=fact not in old)
            if fact in stated
            else fact
            for fact in result
        ]
        own = Fact(
            kind=stated[0].kind if stated else KINDS.get(label, FactKind.CRITERION),
            label=label,
            value=correction.value,
            place=stated[0].place if stated else opening,
            replaces=old,
            conflict=conflict,
            corrected=True,
        )
        result.insert(next((n for n, f in enumerate(result) if f.label == label), len(result)), own)
    return result
