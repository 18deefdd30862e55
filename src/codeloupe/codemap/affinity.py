"""How well two groups of files belong together."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from codeloupe.codemap.survey import Survey, Use, folder_of, stem_of
from codeloupe.codemap.vocabulary import (
    UTILITIES,
    Concept,
    concept_of,
    is_about_requests,
    name_words,
    singular,
)


@dataclass(eq=False)
class Unit:
    roots: dict[str, int]
    """The size of each folder and file in it."""
    files: list[str]
    label: str = ""

    @property
    def size(self) -> int:
        return sum(self.roots.values())

    @property
    def ordered(self) -> list[str]:
        return sorted(self.roots, key=lambda root: (-self.roots[root], root))

    @property
    def lead(self) -> str:
        return self.ordered[0]

    @property
    def is_folder(self) -> bool:
        return self.lead.endswith("/")

    @property
    def parent(self) -> str:
        return folder_of(self.lead.rstrip("/"))

    @property
    def concept(self) -> Concept | None:
        return concept_of(self.label or stem_of(self.lead))


class Affinity:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._words: dict[str, Counter[str]] = {}
        self._pairs: Counter[tuple[str, str]] = Counter()
        ties = chain.from_iterable(survey.uses.values())
        for user, used, _, use in {(t.user_path, t.used_path, t.used, t.use) for t in ties}:
            self._pairs[user, used] += 3 if use is Use.EXTENDS else 1

    def scores(self, unit: Unit, others: Sequence[Unit]) -> dict[Unit, float]:
        """Ties count for less with a group that is tied to everything."""
        owner = {path: each for each in (unit, *others) for path in each.files}
        used_here: Counter[Unit] = Counter()
        between: Counter[Unit] = Counter()
        degree: Counter[Unit] = Counter()
        for (user, used), weight in self._pairs.items():
            if (source := owner[user]) is not (target := owner[used]):
                degree[source] += weight
                degree[target] += weight
                if unit in (source, target):
                    between[source if target is unit else target] += weight
                    used_here[target] += weight
        found = {}
        for other in others:
            score = 0.5 * self._likeness(unit, other)
            if between[other]:
                score += between[other] / math.sqrt(degree[unit] * degree[other])
                score += 0.2 * (unit.concept is not None and unit.concept is other.concept)
                score += 0.3 * all(is_about_requests(stem_of(each.lead)) for each in (unit, other))
            if unit.is_folder and len(between) >= 4 and used_here[other] < between[other] / 5:
                score /= 4  # what many use belongs to none of its users
            score *= 0.5 if other.concept is UTILITIES else 1
            score *= 1 if unit.is_folder == other.is_folder else 0.4
            score += 0.5 * named_alike(unit.lead, other.lead)
            found[other] = score * (1 if unit.parent == other.parent else 0.5)
        return found

    def _likeness(self, one: Unit, other: Unit) -> float:
        """The cosine of the words in what they define."""
        first, second = self._vocabulary(one), self._vocabulary(other)
        product = sum(count * second[word] for word, count in first.items())
        norms = math.prod(sum(n * n for n in counts.values()) for counts in (first, second))
        return product / math.sqrt(norms) if product else 0

    def _vocabulary(self, unit: Unit) -> Counter[str]:
        if (root := unit.lead) not in self._words:
            files = (path for path in unit.files if path.startswith(root))
            names = (s.name for path in files for s in self._survey.members.get(path, ()))
            found = (singular(word) for name in names for word in name_words(name))
            self._words[root] = Counter(word for word in found if len(word) > 3)
        return self._words[root]


def named_alike(one: str, other: str) -> bool:
    """As `template` and `templatetags` are, or `plugin-a` and `plugin-b`."""
    first, second = (singular("".join(name_words(stem_of(root))[:1])) for root in (one, other))
    shorter, longer = sorted((first, second), key=len)
    return len(shorter) > 3 and longer.startswith(shorter)
