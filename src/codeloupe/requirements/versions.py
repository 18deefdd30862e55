"""Two versions of a document: which requirements were added, removed and changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from typing import NamedTuple

from codeloupe.requirements.model import Requirement

_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|[<>≤≥=%$€£]")
_ALIKE = 0.6
_ALIKE_WITH_SAME_ID = 0.3
_RARE_WORDS, _COMMONEST, _CANDIDATES = 8, 50, 5


class Edit(StrEnum):
    KEPT = "kept"
    REMOVED = "removed"
    ADDED = "added"


class Run(NamedTuple):
    edit: Edit
    text: str


@dataclass(frozen=True)
class Change:
    old: Requirement
    new: Requirement

    @property
    def runs(self) -> tuple[Run, ...]:
        """The new wording, with what was taken out and put in."""
        old, new = self.old.statement.split(), self.new.statement.split()
        runs = []
        for tag, *edges in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            before, after = " ".join(old[edges[0] : edges[1]]), " ".join(new[edges[2] : edges[3]])
            kept = [Run(Edit.KEPT, after)]
            runs += kept if tag == "equal" else [Run(Edit.REMOVED, before), Run(Edit.ADDED, after)]
        return tuple(run for run in runs if run.text)

    @property
    def notes(self) -> tuple[str, ...]:
        """The changes that matter most, which are easy to overlook."""
        old, new = self.old, self.new
        notes = {
            f"{old.level} → {new.level}": old.level is not new.level,
            "a figure changed": _figures(old) != _figures(new),
            f"was {old.id}": bool(old.own_id) and old.own_id != new.own_id,
        }
        return tuple(note for note, holds in notes.items() if holds)


@dataclass(frozen=True)
class Comparison:
    added: tuple[Requirement, ...]
    removed: tuple[Requirement, ...]
    changed: tuple[Change, ...]
    unchanged: int
    """Moved, renumbered and rewrapped requirements count as unchanged."""


def compare(old: Sequence[Requirement], new: Sequence[Requirement]) -> Comparison:
    """Wording is trusted before ids, because one insertion renumbers all that follow it."""
    left, right = dict(enumerate(old)), dict(enumerate(new))
    pairs: dict[int, Change] = {}

    def pair(before: int, after: int) -> None:
        if before in left and after in right:
            pairs[after] = Change(left.pop(before), right.pop(after))

    for key in (lambda r: (r.own_id, _tokens(r)), _tokens):
        for before, after in _with_same(key, left, right):
            pair(before, after)
    scored = [(_likeness(left[b], right[a]), b, a) for b, a in _plausible(left, right)]
    for likeness, before, after in sorted(scored, key=lambda entry: (-entry[0], entry[1:])):
        if likeness >= _ALIKE:
            pair(before, after)
    changed = tuple(
        change
        for _, change in sorted(pairs.items())
        if _tokens(change.old) != _tokens(change.new) or change.old.level is not change.new.level
    )
    return Comparison(
        tuple(right.values()), tuple(left.values()), changed, len(pairs) - len(changed)
    )


def _tokens(requirement: Requirement) -> tuple[str, ...]:
    """A list's last "and" moves when an item is added, and means nothing."""
    tokens = _TOKEN.findall(requirement.statement.casefold())
    return tuple(tokens[:-1] if tokens[-1:] == ["and"] else tokens)


def _figures(requirement: Requirement) -> list[str]:
    return [token for token in _tokens(requirement) if token[0].isdigit()]


def _with_same(
    key: Callable[[Requirement], Hashable],
    left: dict[int, Requirement],
    right: dict[int, Requirement],
) -> list[tuple[int, int]]:
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for before in reversed(left):
        waiting[key(left[before])].append(before)
    return [(same.pop(), after) for after, r in right.items() if (same := waiting[key(r)])]


def _plausible(
    left: dict[int, Requirement], right: dict[int, Requirement]
) -> Iterator[tuple[int, int]]:
    """Pairs that share an id or rare words, so that not every pair has to be compared."""
    yield from _with_same(lambda r: r.own_id or r.id, left, right)
    holders: dict[str, list[int]] = defaultdict(list)
    for before, requirement in left.items():
        for token in dict.fromkeys(_tokens(requirement)):
            holders[token].append(before)
    for after, requirement in right.items():
        lists = sorted(filter(None, map(holders.get, dict.fromkeys(_tokens(requirement)))), key=len)
        votes = Counter(before for held in lists[:_RARE_WORDS] for before in held[:_COMMONEST])
        yield from ((before, after) for before, _ in votes.most_common(_CANDIDATES))


def _likeness(old: Requirement, new: Requirement) -> float:
    """By the words after the modal verb: every requirement begins "The system shall"."""
    ratio = SequenceMatcher(None, _predicate(old), _predicate(new)).ratio()
    same_id = bool(old.own_id) and old.own_id == new.own_id
    return ratio + (_ALIKE - _ALIKE_WITH_SAME_ID) * same_id


def _predicate(requirement: Requirement) -> tuple[str, ...]:
    tokens = _tokens(requirement)
    modals = (at for at, token in enumerate(tokens[:4]) if token in ("shall", "must", "should"))
    return tokens[next(modals, -1) + 1 :]
