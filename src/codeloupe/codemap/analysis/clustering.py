"""Clusters files into components: large folders are split, then small clusters are merged."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from codeloupe.codemap.analysis.code_index import CodeIndex, EdgeKind, folder_of, is_public, stem_of
from codeloupe.codemap.analysis.conventions import CORE_LOGIC, UTILITIES, WORDS, name_words
from codeloupe.codemap.analysis.display_names import (
    capitalised,
    in_words,
    name_of_root,
    project_names,
)
from codeloupe.codemap.analysis.elements import (
    OTHER,
    PUBLIC_API,
    Element,
    divide,
    family_in,
    is_index_file,
)
from codeloupe.codemap.analysis.similarity import Cluster, Similarity, named_alike
from codeloupe.codemap.model import NodeType, Role
from codeloupe.graph.model import EntryKind

FEWEST, MOST = 5, 12

# The share of all code below which a folder, or a loose file, is no component of its own.
_SMALLEST_FOLDER, _SMALLEST_FILE, _SMALLEST_FACADE = 0.005, 0.02, 0.05
_MOST_COMPARED = 60
_MOST_ADD_ONS = 2
_LEAST_CORE_LINES = 100  # lines
_FEWEST_WITH_SUFFIX = 3
_LEAST_SIMILARITY = 0.12
_NO_REEXPORTS = (".go", ".java", ".kt", ".cs", ".php")  # no file is the way into their packages
_CALLS_ITSELF = re.compile(
    r"\b\w+s an? (?:\w+ ){0,3}(middleware|plugin|interceptor)\b", re.IGNORECASE
)


def components(index: CodeIndex, files: Sequence[str], most: int = MOST) -> list[Element]:
    return _Clustering(index, files, most).elements()


def _largest_first(clusters: list[Cluster]) -> list[Cluster]:
    return sorted(clusters, key=lambda cluster: (-cluster.size, cluster.lead))


def _after_shared_words(name: str, earlier: str) -> str:
    """Beside "pet shop hints", "pet shop application" is "application"."""
    words = name.split()
    pairs = zip(words[:-1], earlier.split(), strict=False)
    return " ".join(words[len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))) :])


def _surrounding(cluster: Cluster) -> str:
    outer = [
        name
        for name in cluster.parent.split("/")
        if name and name not in WORDS["container_folders"]
    ]
    return outer[-1] if outer else cluster.parent.rstrip("/")


class _Clustering:
    def __init__(self, index: CodeIndex, files: Sequence[str], most: int) -> None:
        self._index = index
        self._most = most
        self._total = max(1, sum(index.size[path] for path in files))
        self._projects = {folder_of(path) for path in index.manifests}
        self._own_names = project_names(index)
        self._similarity = Similarity(index, files)
        self._clusters = self._divided(list(files))
        self._facades: set[str] = set()
        self._bases: set[str] = set()

    def elements(self) -> list[Element]:
        while (cluster := self._next_to_split()) is not None:
            self._clusters.remove(cluster)
            self._clusters += self._divided(cluster.files)
        self._merge_base_folders()
        self._split_out_add_ons()
        self._facades = {cluster.lead for cluster in self._clusters if self._is_facade(cluster)}
        self._merge_by_kind()
        self._merge_by_suffix()
        self._merge_small()
        for cluster in self._clusters:
            if cluster.label == OTHER and len(cluster.roots) == 1:
                cluster.label = ""
        clusters = _largest_first(self._clusters)
        return [
            self._element(*named) for named in zip(clusters, self._names(clusters), strict=True)
        ]

    def _divided(self, files: list[str]) -> list[Cluster]:
        size = self._index.size
        return [Cluster({r: sum(size[p] for p in held)}, held) for r, held in divide(files).items()]

    def _next_to_split(self) -> Cluster | None:
        """A folder that only contains others, or that would be most of the picture."""
        large = sum(not self._is_small(cluster) for cluster in self._clusters)
        for cluster in _largest_first(self._clusters):
            if len(cluster.files) < 2:
                continue
            share = cluster.size / self._total
            if cluster.lead in self._projects and large >= FEWEST:
                continue
            if share > 0.75 or any(
                p.startswith(cluster.lead) for p in self._projects - {cluster.lead}
            ):
                return cluster
            is_wrapper = (
                stem_of(cluster.lead).lower() in WORDS["container_folders"] | self._own_names
            )
            if is_wrapper and share > 0.3 and large < MOST:
                return cluster
            nested = sum(inner.size for inner in self._divided(cluster.files) if inner.is_folder)
            if nested > cluster.size * 0.6 and share > 0.4 and large < MOST - 4:
                return cluster
            if large < FEWEST - 1 and share > 0.3 and not self._is_family(cluster):
                return cluster
        return None

    def _merge_base_folders(self) -> None:
        """Where `app.py` extends `base/app.py`, merge the two and drop `base/` as a cluster."""
        loose = {(u.parent, stem_of(u.lead)): u for u in self._clusters if not u.is_folder}
        for folder in [cluster for cluster in self._clusters if cluster.is_folder]:
            inner = self._divided(folder.files)
            twins = {
                base: twin
                for base in inner
                if (twin := loose.get((folder.parent, stem_of(base.lead))))
                and any(
                    edge.kind is EdgeKind.EXTENDS and edge.used_path == base.lead
                    for edge in self._index.uses[twin.lead]
                )
            }
            if len(twins) >= max(2, len(inner) / 2):
                self._clusters.remove(folder)
                self._clusters += inner
                self._bases.update(cluster.lead for cluster in inner)
                # What is left lies under the twins, so it goes with the largest of them.
                rest = [cluster for cluster in inner if cluster not in twins]
                for base in _largest_first(list(twins)):
                    self._join([twins[base], base, *rest])
                    rest = []

    def _split_out_add_ons(self) -> None:
        """From a large folder of separate packages, split out those that the manual names most."""
        pages = [self._index.text(path) for path in self._index.manual]
        for cluster in [u for u in self._clusters if u.size > 0.2 * self._total and pages]:
            folders = [inner for inner in self._divided(cluster.files) if inner.is_folder]
            if len(folders) <= FEWEST or not self._is_optional(cluster):
                continue
            named = {}
            for inner in (each for each in folders if each.size > 0.02 * self._total):
                name = re.compile(
                    rf"{re.escape(stem_of(cluster.lead))}[./]{re.escape(stem_of(inner.lead))}\b"
                )
                named[inner] = sum(bool(name.search(page)) for page in pages)
            for inner in sorted(named, key=lambda each: (-named[each], each.lead))[:_MOST_ADD_ONS]:
                if named[inner] >= max(FEWEST, len(pages) / 20):
                    cluster.files = [path for path in cluster.files if path not in inner.files]
                    cluster.roots[cluster.lead] -= inner.size
                    self._clusters.append(inner)

    def _is_optional(self, cluster: Cluster) -> bool:
        """Whether almost no other file depends on it."""
        users = {edge.user_path for path in cluster.files for edge in self._index.used_by[path]}
        return len(users - set(cluster.files)) <= 0.02 * (
            len(self._index.size) - len(cluster.files)
        )

    def _is_family(self, cluster: Cluster) -> bool:
        return bool(family_in(self._index, Element("", "", NodeType.GROUP, tuple(cluster.files))))

    def _is_small(self, cluster: Cluster) -> bool:
        entries = (entry for path in cluster.files for entry in self._index.entries_in[path])
        if any(entry.kind in (EntryKind.ROUTE, EntryKind.COMMAND) for entry in entries):
            return False
        if cluster.label == PUBLIC_API:
            return cluster.size < 10
        if self._is_orchestrator(cluster):
            return False
        least = (
            _SMALLEST_FOLDER
            if cluster.is_folder
            else _SMALLEST_FILE / (2 if cluster.concept else 1)
        )
        least = _SMALLEST_FACADE if cluster.lead in self._facades else least
        return cluster.lead not in self._projects and cluster.size < max(3, least * self._total)

    def _is_orchestrator(self, cluster: Cluster) -> bool:
        """Such as `app.py`, which may be short and is still where a reader begins."""
        is_named = cluster.concept is not None and cluster.concept.role is Role.ORCHESTRATOR
        is_named = is_named and len(name_words(stem_of(cluster.lead))) == 1
        return is_named and any(self._index.defined_in[path] for path in cluster.files)

    def _is_facade(self, cluster: Cluster) -> bool:
        """A folder that little else uses, and whose definitions only delegate."""
        index = self._index
        if not cluster.is_folder or cluster.concept or not self._is_optional(cluster):
            return False
        defined = [symbol for path in cluster.files for symbol in index.members.get(path, ())]
        brief = sum(len(list(index.code_of(symbol))) <= 3 for symbol in defined)
        return brief > 0.9 * len(defined)

    def _merge_by_kind(self) -> None:
        """Merge files that only re-export, then utilities, and pairs such as `a.h` and `a.c`."""
        kinds: dict[tuple[str, str], list[Cluster]] = defaultdict(list)
        for cluster in self._clusters:
            if cluster.lead not in self._projects:
                kinds[self._kind(cluster)].append(cluster)
        for (_, kind), clusters in kinds.items():
            if kind == PUBLIC_API:
                self._join(clusters).label = kind
            elif len(clusters) > 1 and len(self._clusters) - len(clusters) + 1 >= FEWEST:
                self._join(clusters).label = kind if kind[0].isupper() else ""

    def _merge_by_suffix(self) -> None:
        """Merge loose files such as `zsh_completions` and `fish_completions`."""
        endings: dict[tuple[str, str], list[Cluster]] = defaultdict(list)
        for cluster in self._clusters:
            name_parts = [word for word in name_words(stem_of(cluster.lead)) if len(word) > 2]
            if name_parts and not cluster.is_folder and not cluster.label:
                endings[cluster.parent, name_parts[-1]].append(cluster)
        for (_, word), clusters in endings.items():
            if (
                len(clusters) >= _FEWEST_WITH_SUFFIX
                and len(self._clusters) - len(clusters) + 1 >= FEWEST
            ):
                self._join(clusters).label = capitalised(in_words(word))

    def _kind(self, cluster: Cluster) -> tuple[str, str]:
        stems = {stem_of(path).lower() for path in cluster.files if not is_index_file(path)}
        is_front = stems <= self._own_names and cluster.size < 0.04 * self._total
        if is_front and self._index.is_imported and not cluster.lead.endswith(_NO_REEXPORTS):
            return "", PUBLIC_API
        stem = stem_of(cluster.lead).lower().strip("_").removesuffix("_impl")
        if cluster.concept is UTILITIES or (
            stem in WORDS["minor_folders"] and cluster.size < 0.04 * self._total
        ):
            return cluster.parent, "Utilities"
        defined = self._index.members.get(cluster.lead, ())
        name_parts = (_CALLS_ITSELF.search(s.doc[:120]) for s in defined if is_public(s))
        if cluster.size < 0.1 * self._total and (found := next(filter(None, name_parts), None)):
            return cluster.parent, found[1].capitalize()
        return cluster.parent, stem or cluster.lead

    def _join(self, clusters: list[Cluster]) -> Cluster:
        kept, *others = clusters
        for other in others:
            kept.roots |= other.roots
            kept.files += other.files
            self._clusters.remove(other)
        return kept

    def _merge_small(self) -> None:
        if len(self._clusters) > _MOST_COMPARED:  # comparing every pair would take too long
            self._join(_largest_first(self._clusters)[_MOST_COMPARED:]).label = OTHER
        while len(self._clusters) > 1:
            free = [cluster for cluster in self._clusters if cluster.label != OTHER]
            empty = [cluster for cluster in free if self._is_empty(cluster)]
            small = [u for u in free if self._is_small(u) and len(self._clusters) > FEWEST]
            if not (
                waiting := empty or small or (free if len(self._clusters) > self._most else [])
            ):
                return
            self._merge(min(waiting, key=lambda cluster: (self._importance(cluster), cluster.lead)))

    def _is_empty(self, cluster: Cluster) -> bool:
        """A `doc.go` is all comment."""
        return cluster.size < 2 or all(p.rpartition("/")[2] == "doc.go" for p in cluster.files)

    def _importance(self, cluster: Cluster) -> float:
        """The least important is merged first. Folders and well-known names count for more."""
        larger = (other for other in self._clusters if other.size > cluster.size)
        is_offshoot = any(named_alike(cluster.lead, other.lead) for other in larger)
        factor = (2 if cluster.is_folder else 1) * (
            8 if self._is_orchestrator(cluster) else 2 if cluster.concept else 1
        )
        return cluster.size * factor / (8 if is_offshoot or cluster.label == PUBLIC_API else 1)

    def _merge(self, cluster: Cluster) -> None:
        others = _largest_first([other for other in self._clusters if other is not cluster])
        scores = self._similarity.scores(cluster, others)
        for other in others:  # separate packages belong together only if they are named alike
            if {cluster.lead, other.lead} & self._projects and not named_alike(
                cluster.lead, other.lead
            ):
                scores[other] = 0
            if other.concept is UTILITIES and cluster.concept and not self._is_small(cluster):
                scores[other] = 0  # it would be looked for anywhere but there
        best = max(others, key=lambda other: scores[other])
        if cluster.label == PUBLIC_API:
            best = max(others, key=self._is_core)
        elif scores[best] < _LEAST_SIMILARITY:
            if not (home := self._fallback(cluster, others, best)):
                cluster.label = OTHER
                return
            best = home
        if best.label == PUBLIC_API and cluster.size > best.size:
            best.label = ""
        self._join([best, cluster])

    def _is_core(self, cluster: Cluster) -> bool:
        stem = stem_of(cluster.lead).lower()
        return stem in WORDS["core_names"] | self._own_names

    def _fallback(self, cluster: Cluster, others: list[Cluster], best: Cluster) -> Cluster | None:
        """The cluster to merge into when none is similar enough."""
        shared = [o for o in others if o.concept is UTILITIES and o.parent == cluster.parent]
        cores = [o for o in others if o.concept is CORE_LOGIC and o.parent == cluster.parent]
        if cores and cluster.is_folder and cluster.size >= _LEAST_CORE_LINES:
            return cores[0]  # a sizeable folder is more than a utility
        is_slight = self._is_small(cluster) or any(cluster.size < o.size / 10 for o in shared)
        if is_slight and cluster.lead not in self._projects:
            return next(iter(shared), best)
        return next((other for other in others if other.label == OTHER), None)

    def _name(self, cluster: Cluster) -> str:
        if cluster.label:
            return cluster.label
        lead, *others = cluster.ordered
        name = name_of_root(self._index, lead)
        peers = [
            r
            for r in others
            if cluster.roots[r] >= 0.25 * cluster.roots[lead] and not is_index_file(r)
        ]
        peers = [root for root in peers if root not in self._facades | self._bases]
        if peers and not named_alike(lead, peers[0]):
            name += f" and {_after_shared_words(name_of_root(self._index, peers[0]), name)}"
        elif peers and len(name_parts := name_words(stem_of(lead))) > 1:
            rest = " ".join(name_words(stem_of(peers[0]))[1:])
            name = f"{name} and {rest}" if len(others) == 1 and rest else f"{name_parts[0]} family"
        return capitalised(name)

    def _names(self, clusters: list[Cluster]) -> list[str]:
        """Equal names are told apart by the enclosing folder, or else by the whole path."""
        plain = [self._name(cluster) for cluster in clusters]
        names = list(plain)
        for hint in (_surrounding, lambda cluster: cluster.lead.rstrip("/")):
            taken = Counter(names)
            for number, cluster in enumerate(clusters):
                if taken[names[number]] > 1 and (where := hint(cluster)):
                    names[number] = f"{plain[number]} ({where})"
        return names

    def _element(self, cluster: Cluster, name: str) -> Element:
        files, roots = tuple(sorted(cluster.files)), tuple(cluster.ordered)
        # The leading file is a node of its own one layer down, so its path is taken.
        is_more = len(files) > 1 and not cluster.is_folder
        identifier = f"{cluster.lead}#component" if is_more else cluster.lead.rstrip("/")
        return Element(identifier, name, NodeType.COMPONENT, files, roots=roots, kind=cluster.label)
