"""A piece of the code before anything is said about it: some files, or some definitions."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from codeloupe.codemap.model import MapNode, NodeType
from codeloupe.codemap.survey import (
    TYPES,
    Survey,
    Tie,
    folder_of,
    is_public,
    shown_name,
    span,
    stem_of,
)
from codeloupe.evidence import Symbol
from codeloupe.graph.model import EntryPoint
from codeloupe.tools.symbols import FUNCTION_KINDS

PUBLIC_API, OTHER = "Public API", "Other parts"
STEPS = "Steps"
FRONT_STEMS = frozenset({"__init__", "index", "mod", "lib", "doc", "package-info"})
_FEWEST_IN_A_FAMILY = 3


@dataclass(frozen=True)
class Part:
    id: str
    name: str
    type: NodeType
    files: tuple[str, ...]
    symbols: tuple[Symbol, ...] = ()
    """Where given, the part is these definitions and not the whole of its files."""
    roots: tuple[str, ...] = ()
    """The folders and files that it was made from, the leading one first."""
    kind: str = ""
    """What its roots have in common, where none of them leads: "Utilities", say."""

    @property
    def definition(self) -> Symbol | None:
        return self.symbols[0] if self.type in (NodeType.TYPE, NodeType.FUNCTION) else None


def of_symbol(symbol: Symbol, name: str = "") -> Part:
    kind = NodeType.FUNCTION if symbol.kind in FUNCTION_KINDS else NodeType.TYPE
    return Part(symbol.id, name or shown_name(symbol), kind, (symbol.path,), (symbol,))


def of_symbols(identifier: str, name: str, symbols: Sequence[Symbol]) -> Part:
    files = tuple(sorted({symbol.path for symbol in symbols}))
    return Part(identifier, name, NodeType.GROUP, files, tuple(symbols))


def common_folder(paths: Iterable[str]) -> str:
    return folder_of(posixpath.commonprefix([folder_of(path) for path in paths]))


def divide(files: Sequence[str]) -> dict[str, list[str]]:
    """The folders and loose files directly under what the files have in common."""
    top = common_folder(files)
    found: dict[str, list[str]] = defaultdict(list)
    for path in files:
        name, slash, _ = path.removeprefix(top).partition("/")
        found[top + name + slash].append(path)
    return dict(found)


def size_of(survey: Survey, part: Part) -> int:
    if not part.symbols:
        return sum(survey.size[path] for path in part.files)
    return sum(extent(survey, symbol) for symbol in part.symbols)


def extent(survey: Survey, symbol: Symbol) -> int:
    """Its lines, with those of methods that are written outside it, as in Go and Rust."""
    members = survey.members.get(symbol.id, ())
    return span(symbol) + sum(
        span(m) for m in members if not symbol.start_line <= m.start_line <= symbol.end_line
    )


def top_level(survey: Survey, part: Part) -> list[Symbol]:
    if part.symbols:
        return list(part.symbols)
    return [symbol for path in part.files for symbol in survey.members.get(path, ())]


def everything_in(survey: Survey, part: Part) -> list[Symbol]:
    if not part.symbols:
        return [symbol for path in part.files for symbol in survey.defined_in[path]]
    found = list(part.symbols)
    for symbol in found:
        found += survey.members.get(symbol.id, ())
    return found


def by_rank(survey: Survey, symbols: Iterable[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda s: (not is_public(s), -survey.rank[s.id], s.id))


class Reach:
    """What a part holds, uses and is used by."""

    def __init__(self, survey: Survey, part: Part) -> None:
        self.part = part
        self.symbols = everything_in(survey, part)
        self.keys = frozenset([s.id for s in self.symbols] if part.symbols else part.files)
        """Symbol ids or paths, whichever the part is made of."""
        self._survey = survey

    def outgoing(self) -> Iterator[Tie]:
        ties = (tie for path in self.part.files for tie in self._survey.uses[path])
        if not self.part.symbols:
            return (tie for tie in ties if tie.used_path not in self.keys)
        return (tie for tie in ties if tie.user in self.keys and tie.used not in self.keys)

    def incoming(self) -> Iterator[Tie]:
        ties = (tie for path in self.part.files for tie in self._survey.used_by[path])
        if not self.part.symbols:
            return (tie for tie in ties if tie.user_path not in self.keys)
        return (tie for tie in ties if tie.used in self.keys and tie.user not in self.keys)

    def entries(self) -> list[EntryPoint]:
        found = [entry for path in self.part.files for entry in self._survey.entries_in[path]]
        return [entry for entry in found if not self.part.symbols or entry.symbol in self.keys]


@dataclass(frozen=True)
class Family:
    base: Symbol
    members: tuple[Symbol, ...]

    def stands_in(self, root: str) -> bool:
        return any(member.path.startswith(root) for member in self.members)


def family_in(survey: Survey, part: Part) -> Family | None:
    """Interchangeable types under one base, if they are much of what the part is."""
    inside = {s.id: s for s in top_level(survey, part) if s.kind in TYPES}
    if len(inside) < _FEWEST_IN_A_FAMILY:
        return None
    families = [
        Family(survey.symbols[base], tuple(inside[name] for name in found))
        for base in {base for name in inside for base in survey.bases.get(name, ())}
        if len(found := survey.descendants(base) & inside.keys()) >= _FEWEST_IN_A_FAMILY
    ]
    public = sum(map(is_public, inside.values()))
    size = size_of(survey, part)

    def is_most_of_it(family: Family) -> bool:
        count, files = len(family.members), {member.path for member in family.members}
        if len({member.name for member in family.members}) < _FEWEST_IN_A_FAMILY:
            return False
        if count >= 8 and len(files) >= max(4, 0.5 * len(part.files)):
            return True
        lines = (extent(survey, member) for member in family.members)
        return count >= 0.35 * public and sum(lines) >= 0.4 * size

    def merit(family: Family) -> tuple[float, str]:
        """A base that is defined here says more than a general one from elsewhere."""
        return len(family.members) * (1.5 if family.base.id in inside else 1), family.base.id

    best = max(filter(is_most_of_it, families), key=merit, default=None)
    return best and Family(best.base, tuple(by_rank(survey, best.members)))


def is_overflow(node: MapNode | Part) -> bool:
    """It gathers what a layer had no room for, so it means nothing as a whole."""
    return node.type is NodeType.GROUP and node.id.endswith(("#more", "#files", "#definitions"))


def is_front(path: str) -> bool:
    """A file that stands for its folder, and mostly passes on what is defined elsewhere."""
    return not path.endswith("/") and stem_of(path) in FRONT_STEMS
