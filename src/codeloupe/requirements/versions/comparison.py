"""Two versions of a document: which requirements were added, removed and changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher

from codeloupe.requirements.model import Requirement
from codeloupe.requirements.versions.model import Change, Comparison, compared_tokens

_ALIKE = 0.6
_ALIKE_WITH_SAME_ID = 0.3
_RARE_WORDS, _COMMONEST, _CANDIDATES = 8, 50, 5


def compare(old: Sequence[Requirement], new: Sequence[Requirement]) -> Comparison:
    """Wording is trusted before ids, because one insertion renumbers all that follow it."""
    left, right = dict(enumerate(old)), dict(enumerate(new))
    pairs: dict[int, Change] = {}

    def pair(before: int, after: int) -> None:
        if before in left and after in right:
            pairs[after] = Change(left.pop(before), right.pop(after))

    for key in (lambda r: (r.own_id, compared_tokens(r)), compared_tokens):
        for before, after in _with_same(key, left, right):
            pair(before, after)
    scored = [(_likeness(left[b], right[a]), b, a) for b, a in _plausible(left, right)]
    for likeness, before, after in sorted(scored, key=lambda entry: (-entry[0], entry[1:])):
        if likeness >= _ALIKE:
            pair(before, after)
    changed = tuple(
        change
        for _, change in sorted(pairs.items())
        if compared_tokens(change.old) != compared_tokens(change.new)
        or change.old.level is not change.new.level
    )
    return Comparison(
        tuple(right.values()), tuple(left.values()), changed, len(pairs) - len(changed)
    )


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
        for token in dict.fromkeys(compared_tokens(requirement)):
            holders[token].append(before)
    for after, requirement in right.items():
        lists = sorted(
            filter(None, map(holders.get, dict.fromkeys(compared_tokens(requirement)))), key=len
        )
        votes = Counter(before for held in lists[:_RARE_WORDS] for before in held[:_COMMONEST])
        yield from ((before, after) for before, _ in votes.most_common(_CANDIDATES))


def _likeness(old: Requirement, new: Requirement) -> float:
    """By the words after the modal verb: every requirement begins "The system shall"."""
    ratio = SequenceMatcher(None, _predicate(old), _predicate(new)).ratio()
    same_id = bool(old.own_id) and old.own_id == new.own_id
    return ratio + (_ALIKE - _ALIKE_WITH_SAME_ID) * same_id


def _predicate(requirement: Requirement) -> tuple[str, ...]:
    tokens = compared_tokens(requirement)
    modals = (at for at, token in enumerate(tokens[:4]) if token in ("shall", "must", "should"))
    return tokens[next(modals, -1) + 1 :]
