"""From files to components: the authors' own folders first, then what is tied together."""

import re
from collections import Counter, defaultdict

from codeloupe.codemap.affinity import Affinity, Unit, named_alike
from codeloupe.codemap.model import NodeType, Role
from codeloupe.codemap.naming import name_of_root, project_names
from codeloupe.codemap.parts import OTHER, PUBLIC_API, Part, divide, family_in, is_front
from codeloupe.codemap.survey import Survey, Use, folder_of, is_public, stem_of
from codeloupe.codemap.vocabulary import HEART, UTILITIES, capitalised, in_words, name_words
from codeloupe.graph.model import EntryKind

FEWEST, MOST = 5, 12

_CONTAINERS = frozenset(
    {"src", "lib", "libs", "source", "pkg", "packages", "apps", "crates", "modules", "internal"}
)
# The share of all code below which a folder, or a loose file, is no component of its own.
_SMALLEST_FOLDER, _SMALLEST_FILE, _SMALLEST_SHORTCUT = 0.005, 0.02, 0.05
# Small, these hold odds and ends. Large, they are where the work is done.
_MODEST = frozenset({"types", "internal"})
_MOST_WEIGHED = 60
_MOST_LIFTED = 2
_LEAST_MACHINERY = 100  # lines
_FEWEST_NAMESAKES = 3
_LEAST_AFFINITY = 0.12
_CALLS_ITSELF = re.compile(
    r"\b\w+s an? (?:\w+ ){0,3}(middleware|plugin|interceptor)\b", re.IGNORECASE
)


def components(survey: Survey) -> list[Part]:
    return _Grouping(survey).parts()


def _largest_first(units: list[Unit]) -> list[Unit]:
    return sorted(units, key=lambda unit: (-unit.size, unit.lead))


def _surrounding(unit: Unit) -> str:
    outer = [name for name in unit.parent.split("/") if name and name not in _CONTAINERS]
    return outer[-1] if outer else unit.parent.rstrip("/")


class _Grouping:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._total = max(1, sum(survey.size.values()))
        self._projects = {folder_of(path) for path in survey.manifests}
        self._own_names = project_names(survey)
        self._affinity = Affinity(survey)
        self._units = self._divided(list(survey.size))
        self._shortcuts: set[str] = set()
        self._bases: set[str] = set()

    def parts(self) -> list[Part]:
        while (unit := self._to_open()) is not None:
            self._units.remove(unit)
            self._units += self._divided(unit.files)
        self._dissolve_mirrors()
        self._lift_add_ons()
        self._shortcuts = {unit.lead for unit in self._units if self._is_shortcut(unit)}
        self._gather_kinds()
        self._gather_namesakes()
        self._merge_small()
        for unit in self._units:
            if unit.label == OTHER and len(unit.roots) == 1:
                unit.label = ""
        units = _largest_first(self._units)
        return [self._part(*named) for named in zip(units, self._names(units), strict=True)]

    def _divided(self, files: list[str]) -> list[Unit]:
        size = self._survey.size
        return [Unit({r: sum(size[p] for p in held)}, held) for r, held in divide(files).items()]

    def _to_open(self) -> Unit | None:
        """A folder that is a mere container, or that would be most of the picture."""
        standing = sum(not self._is_small(unit) for unit in self._units)
        for unit in _largest_first(self._units):
            if len(unit.files) < 2:
                continue
            share = unit.size / self._total
            if unit.lead in self._projects and standing >= FEWEST:
                continue
            if share > 0.75 or any(p.startswith(unit.lead) for p in self._projects - {unit.lead}):
                return unit
            is_wrapper = stem_of(unit.lead).lower() in _CONTAINERS | self._own_names
            if is_wrapper and share > 0.3 and standing < MOST:
                return unit
            nested = sum(inner.size for inner in self._divided(unit.files) if inner.is_folder)
            if nested > unit.size * 0.6 and share > 0.4 and standing < MOST - 4:
                return unit
            if standing < FEWEST - 1 and share > 0.3 and not self._is_family(unit):
                return unit
        return None

    def _dissolve_mirrors(self) -> None:
        """Where `app.py` extends `base/app.py`, they are one thing, and the folder is none."""
        loose = {(u.parent, stem_of(u.lead)): u for u in self._units if not u.is_folder}
        for folder in [unit for unit in self._units if unit.is_folder]:
            inner = self._divided(folder.files)
            twins = {
                base: twin
                for base in inner
                if (twin := loose.get((folder.parent, stem_of(base.lead))))
                and any(
                    tie.use is Use.EXTENDS and tie.used_path == base.lead
                    for tie in self._survey.uses[twin.lead]
                )
            }
            if len(twins) >= max(2, len(inner) / 2):
                self._units.remove(folder)
                self._units += inner
                self._bases.update(unit.lead for unit in inner)
                # What is left lies under the twins, so it goes with the largest of them.
                rest = [unit for unit in inner if unit not in twins]
                for base in _largest_first(list(twins)):
                    self._join([twins[base], base, *rest])
                    rest = []

    def _lift_add_ons(self) -> None:
        """From a large folder of separate packages, take those that the manual keeps naming."""
        pages = [self._survey.text(path) for path in self._survey.manual]
        for unit in [u for u in self._units if u.size > 0.2 * self._total and pages]:
            folders = [inner for inner in self._divided(unit.files) if inner.is_folder]
            if len(folders) <= FEWEST or not self._is_optional(unit):
                continue
            named = {}
            for inner in (each for each in folders if each.size > 0.02 * self._total):
                name = re.compile(
                    rf"{re.escape(stem_of(unit.lead))}[./]{re.escape(stem_of(inner.lead))}\b"
                )
                named[inner] = sum(bool(name.search(page)) for page in pages)
            for inner in sorted(named, key=lambda each: (-named[each], each.lead))[:_MOST_LIFTED]:
                if named[inner] >= max(FEWEST, len(pages) / 20):
                    unit.files = [path for path in unit.files if path not in inner.files]
                    unit.roots[unit.lead] -= inner.size
                    self._units.append(inner)

    def _is_optional(self, unit: Unit) -> bool:
        """Next to nothing else depends on it."""
        users = {tie.user_path for path in unit.files for tie in self._survey.used_by[path]}
        return len(users - set(unit.files)) <= 0.02 * (len(self._survey.size) - len(unit.files))

    def _is_family(self, unit: Unit) -> bool:
        return bool(family_in(self._survey, Part("", "", NodeType.GROUP, tuple(unit.files))))

    def _is_small(self, unit: Unit) -> bool:
        entries = (entry for path in unit.files for entry in self._survey.entries_in[path])
        if any(entry.kind in (EntryKind.ROUTE, EntryKind.COMMAND) for entry in entries):
            return False
        if unit.label == PUBLIC_API:
            return unit.size < 10
        if self._directs(unit):
            return False
        least = _SMALLEST_FOLDER if unit.is_folder else _SMALLEST_FILE / (2 if unit.concept else 1)
        least = _SMALLEST_SHORTCUT if unit.lead in self._shortcuts else least
        return unit.lead not in self._projects and unit.size < max(3, least * self._total)

    def _directs(self, unit: Unit) -> bool:
        """An application's own class may be short, and is still where a reader begins."""
        is_named = unit.concept is not None and unit.concept.role is Role.ORCHESTRATOR
        is_named = is_named and len(name_words(stem_of(unit.lead))) == 1
        return is_named and any(self._survey.defined_in[path] for path in unit.files)

    def _is_shortcut(self, unit: Unit) -> bool:
        """A folder that nothing uses, and whose definitions only hand on to others."""
        survey = self._survey
        if not unit.is_folder or unit.concept or not self._is_optional(unit):
            return False
        defined = [symbol for path in unit.files for symbol in survey.members.get(path, ())]
        brief = sum(len(list(survey.code_of(symbol))) <= 3 for symbol in defined)
        return brief > 0.9 * len(defined)

    def _gather_kinds(self) -> None:
        """Files that only pass names on are one thing; so are utilities, and `a.h` with `a.c`."""
        kinds: dict[tuple[str, str], list[Unit]] = defaultdict(list)
        for unit in self._units:
            if unit.lead not in self._projects:
                kinds[self._kind(unit)].append(unit)
        for (_, kind), units in kinds.items():
            if kind == PUBLIC_API:
                self._join(units).label = kind
            elif len(units) > 1 and len(self._units) - len(units) + 1 >= FEWEST:
                self._join(units).label = kind if kind[0].isupper() else ""

    def _gather_namesakes(self) -> None:
        """In a flat package, `zsh_completions` and `fish_completions` stand for a folder."""
        endings: dict[tuple[str, str], list[Unit]] = defaultdict(list)
        for unit in self._units:
            said = [word for word in name_words(stem_of(unit.lead)) if len(word) > 2]
            if said and not unit.is_folder and not unit.label:
                endings[unit.parent, said[-1]].append(unit)
        for (_, word), units in endings.items():
            if len(units) >= _FEWEST_NAMESAKES and len(self._units) - len(units) + 1 >= FEWEST:
                self._join(units).label = capitalised(in_words(word))

    def _kind(self, unit: Unit) -> tuple[str, str]:
        stems = {stem_of(path).lower() for path in unit.files if not is_front(path)}
        if stems <= self._own_names and unit.size < 0.04 * self._total:
            return "", PUBLIC_API
        stem = stem_of(unit.lead).lower().strip("_").removesuffix("_impl")
        if unit.concept is UTILITIES or (stem in _MODEST and unit.size < 0.04 * self._total):
            return unit.parent, "Utilities"
        defined = self._survey.members.get(unit.lead, ())
        said = (_CALLS_ITSELF.search(s.doc[:120]) for s in defined if is_public(s))
        if unit.size < 0.1 * self._total and (found := next(filter(None, said), None)):
            return unit.parent, found[1].capitalize()
        return unit.parent, stem or unit.lead

    def _join(self, units: list[Unit]) -> Unit:
        kept, *others = units
        for other in others:
            kept.roots |= other.roots
            kept.files += other.files
            self._units.remove(other)
        return kept

    def _merge_small(self) -> None:
        if len(self._units) > _MOST_WEIGHED:  # weighing every pair would take too long
            self._join(_largest_first(self._units)[_MOST_WEIGHED:]).label = OTHER
        while len(self._units) > 1:
            free = [unit for unit in self._units if unit.label != OTHER]
            empty = [unit for unit in free if unit.size < 2]
            small = [u for u in free if self._is_small(u) and len(self._units) > FEWEST]
            if not (waiting := empty or small or (free if len(self._units) > MOST else [])):
                return
            self._merge(min(waiting, key=lambda unit: (self._standing(unit), unit.lead)))

    def _standing(self, unit: Unit) -> float:
        """A folder is a deliberate boundary, and a well-known concept earns a place."""
        larger = (other for other in self._units if other.size > unit.size)
        is_offshoot = any(named_alike(unit.lead, other.lead) for other in larger)
        factor = (2 if unit.is_folder else 1) * (
            8 if self._directs(unit) else 2 if unit.concept else 1
        )
        return unit.size * factor / (8 if is_offshoot or unit.label == PUBLIC_API else 1)

    def _merge(self, unit: Unit) -> None:
        others = _largest_first([other for other in self._units if other is not unit])
        scores = self._affinity.scores(unit, others)
        for other in others:  # separate packages belong together only if they are named alike
            if {unit.lead, other.lead} & self._projects and not named_alike(unit.lead, other.lead):
                scores[other] = 0
            if other.concept is UTILITIES and unit.concept and not self._is_small(unit):
                scores[other] = 0  # it would be looked for anywhere but there
        best = max(others, key=lambda other: scores[other])
        if unit.label == PUBLIC_API:
            best = max(others, key=self._is_heart)
        elif scores[best] < _LEAST_AFFINITY:
            if not (home := self._last_resort(unit, others, best)):
                unit.label = OTHER
                return
            best = home
        if best.label == PUBLIC_API and unit.size > best.size:
            best.label = ""
        self._join([best, unit])

    def _is_heart(self, unit: Unit) -> bool:
        stem = stem_of(unit.lead).lower()
        return stem in {"app", "application", "core", "engine", "main", *self._own_names}

    def _last_resort(self, unit: Unit, others: list[Unit], best: Unit) -> Unit | None:
        """Where something goes that has no close neighbour."""
        shared = [o for o in others if o.concept is UTILITIES and o.parent == unit.parent]
        hearts = [o for o in others if o.concept is HEART and o.parent == unit.parent]
        if hearts and unit.is_folder and unit.size >= _LEAST_MACHINERY:
            return hearts[0]  # machinery with a folder of its own is no mere utility
        is_slight = self._is_small(unit) or any(unit.size < o.size / 10 for o in shared)
        if is_slight and unit.lead not in self._projects:
            return next(iter(shared), best)
        return next((other for other in others if other.label == OTHER), None)

    def _name(self, unit: Unit) -> str:
        if unit.label:
            return unit.label
        lead, *others = unit.ordered
        name = name_of_root(self._survey, lead)
        peers = [r for r in others if unit.roots[r] >= 0.25 * unit.roots[lead] and not is_front(r)]
        peers = [root for root in peers if root not in self._shortcuts | self._bases]
        if peers and not named_alike(lead, peers[0]):
            name += f" and {name_of_root(self._survey, peers[0])}"
        elif peers and len(said := name_words(stem_of(lead))) > 1:
            rest = " ".join(name_words(stem_of(peers[0]))[1:])
            name = f"{name} and {rest}" if len(others) == 1 and rest else f"{said[0]} family"
        return capitalised(name)

    def _names(self, units: list[Unit]) -> list[str]:
        """Namesakes are told apart by the folder around them, or else by their whole path."""
        plain = [self._name(unit) for unit in units]
        names = list(plain)
        for hint in (_surrounding, lambda unit: unit.lead.rstrip("/")):
            taken = Counter(names)
            for number, unit in enumerate(units):
                if taken[names[number]] > 1 and (where := hint(unit)):
                    names[number] = f"{plain[number]} ({where})"
        return names

    def _part(self, unit: Unit, name: str) -> Part:
        files, roots = tuple(sorted(unit.files)), tuple(unit.ordered)
        # The leading file is a node of its own one layer down, so its path is taken.
        is_more = len(files) > 1 and not unit.is_folder
        identifier = f"{unit.lead}#component" if is_more else unit.lead.rstrip("/")
        return Part(identifier, name, NodeType.COMPONENT, files, roots=roots, kind=unit.label)
