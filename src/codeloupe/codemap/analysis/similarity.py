"""Scores how well two clusters of files belong together, by their dependencies and names."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.codemap.analysis.code_index import CodeIndex, EdgeKind, folder_of, stem_of
from codeloupe.codemap.analysis.conventions import (
    UTILITIES,
    Concept,
    concept_of,
    is_about_requests,
    name_words,
    singular,
)


@dataclass(eq=False)
class Cluster:
    """Folders and files that may become one component. `lead` is the largest of them."""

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


class Similarity:
    def __init__(self, index: CodeIndex, files: Sequence[str]) -> None:
        self._index = index
        self._words: dict[str, Counter[str]] = {}
        self._pairs: Counter[tuple[str, str]] = Counter()
        inside = set(files)
        edges = (edge for path in files for edge in index.uses[path] if edge.used_path in inside)
        for user, used, _, kind in {(t.user_path, t.used_path, t.used, t.kind) for t in edges}:
            self._pairs[user, used] += 3 if kind is EdgeKind.EXTENDS else 1

    def scores(self, cluster: Cluster, others: Sequence[Cluster]) -> dict[Cluster, float]:
        """Each other cluster's score. Edges count for less with one that has many."""
        owner = {path: each for each in (cluster, *others) for path in each.files}
        used_here: Counter[Cluster] = Counter()
        between: Counter[Cluster] = Counter()
        degree: Counter[Cluster] = Counter()
        for (user, used), weight in self._pairs.items():
            if (source := owner[user]) is not (target := owner[used]):
                degree[source] += weight
                degree[target] += weight
                if cluster in (source, target):
                    between[source if target is cluster else target] += weight
                    used_here[target] += weight
        found = {}
        for other in others:
            score = 0.5 * self._name_similarity(cluster, other)
            if between[other]:
                score += between[other] / math.sqrt(degree[cluster] * degree[other])
                score += 0.2 * (cluster.concept is not None and cluster.concept is other.concept)
                score += 0.3 * all(
                    is_about_requests(stem_of(each.lead)) for each in (cluster, other)
                )
            if cluster.is_folder and len(between) >= 4 and used_here[other] < between[other] / 5:
                score /= 4  # what many use belongs to none of its users
            score *= 0.5 if other.concept is UTILITIES else 1
            score *= 1 if cluster.is_folder == other.is_folder else 0.4
            score += 0.5 * named_alike(cluster.lead, other.lead)
            found[other] = score * (1 if cluster.parent == other.parent else 0.5)
        return found

    def _name_similarity(self, one: Cluster, other: Cluster) -> float:
        """The cosine similarity of the words in the names that they define."""
        first, second = self._vocabulary(one), self._vocabulary(other)
        product = sum(count * second[word] for word, count in first.items())
        norms = math.prod(sum(n * n for n in counts.values()) for counts in (first, second))
        return product / math.sqrt(norms) if product else 0

    def _vocabulary(self, cluster: Cluster) -> Counter[str]:
        if (root := cluster.lead) not in self._words:
            files = (path for path in cluster.files if path.startswith(root))
            names = (s.name for path in files for s in self._index.members.get(path, ()))
            found = (singular(word) for name in names for word in name_words(name))
            self._words[root] = Counter(word for word in found if len(word) > 3)
        return self._words[root]


def named_alike(one: str, other: str) -> bool:
    """Whether two paths begin alike, as `template` and `templatetags` do."""
    first, second = (singular("".join(name_words(stem_of(root))[:1])) for root in (one, other))
    shorter, longer = sorted((first, second), key=len)
    return len(shorter) > 3 and longer.startswith(shorter)
