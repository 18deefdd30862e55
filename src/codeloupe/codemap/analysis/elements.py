"""Elements: the groups of files or definitions that become the nodes of the map."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from codeloupe.codemap.analysis.code_index import (
    TYPES,
    CodeIndex,
    Edge,
    folder_of,
    is_public,
    shown_name,
    span,
    stem_of,
)
from codeloupe.codemap.model import MapNode, NodeType
from codeloupe.evidence import Symbol
from codeloupe.graph.model import EntryPoint
from codeloupe.inventory.model import Table
from codeloupe.tools.symbols import FUNCTION_KINDS

PUBLIC_API, OTHER, TEMPLATES = "Public API", "Other parts", "Templates"
STEPS = "Steps"
INDEX_FILE_STEMS = frozenset({"__init__", "index", "mod", "lib", "doc", "package-info"})
_FEWEST_IN_A_FAMILY = 3


@dataclass(frozen=True)
class Element:
    """A component, folder, file, type or function, before it is described."""

    id: str
    name: str
    type: NodeType
    files: tuple[str, ...]
    symbols: tuple[Symbol, ...] = ()
    """Where given, the element is these definitions and not the whole of its files."""
    roots: tuple[str, ...] = ()
    """The folders and files that it was made from, the main one first."""
    kind: str = ""
    """What its roots have in common, where none of them is the main one: "Utilities", say."""
    parts: tuple["Element", ...] = ()
    """The components of a whole program, such as a front end."""

    @property
    def definition(self) -> Symbol | None:
        return self.symbols[0] if self.type in (NodeType.TYPE, NodeType.FUNCTION) else None


def of_symbol(symbol: Symbol, name: str = "") -> Element:
    kind = NodeType.FUNCTION if symbol.kind in FUNCTION_KINDS else NodeType.TYPE
    return Element(symbol.id, name or shown_name(symbol), kind, (symbol.path,), (symbol,))


def of_symbols(identifier: str, name: str, symbols: Sequence[Symbol]) -> Element:
    files = tuple(sorted({symbol.path for symbol in symbols}))
    return Element(identifier, name, NodeType.GROUP, files, tuple(symbols))


def common_folder(paths: Iterable[str]) -> str:
    return folder_of(posixpath.commonprefix([folder_of(path) for path in paths]))


def divide(files: Sequence[str]) -> dict[str, list[str]]:
    """Group files by the folder or file directly under their common folder."""
    top = common_folder(files)
    found: dict[str, list[str]] = defaultdict(list)
    for path in files:
        name, slash, _ = path.removeprefix(top).partition("/")
        found[top + name + slash].append(path)
    return dict(found)


def size_of(index: CodeIndex, element: Element) -> int:
    if not element.symbols:
        return sum(index.size[path] for path in element.files)
    return sum(extent(index, symbol) for symbol in element.symbols)


def extent(index: CodeIndex, symbol: Symbol) -> int:
    """A definition's lines, with those of methods written outside it, as in Go and Rust."""
    members = index.members.get(symbol.id, ())
    return span(symbol) + sum(
        span(m) for m in members if not symbol.start_line <= m.start_line <= symbol.end_line
    )


def top_level(index: CodeIndex, element: Element) -> list[Symbol]:
    if element.symbols:
        return list(element.symbols)
    return [symbol for path in element.files for symbol in index.members.get(path, ())]


def everything_in(index: CodeIndex, element: Element) -> list[Symbol]:
    if not element.symbols:
        return [symbol for path in element.files for symbol in index.defined_in[path]]
    found = list(element.symbols)
    for symbol in found:
        found += index.members.get(symbol.id, ())
    return found


def tables_of(index: CodeIndex, element: Element) -> list[Table]:
    """The tables that an element declares."""
    found = [table for path in element.files for table in index.tables_in.get(path, ())]
    ids = {symbol.id for symbol in element.symbols}
    return [table for table in found if not ids or table.model in ids]


def by_rank(index: CodeIndex, symbols: Iterable[Symbol]) -> list[Symbol]:
    """Public definitions first, and among them the most central."""
    return sorted(symbols, key=lambda s: (not is_public(s), -index.rank[s.id], s.id))


class Boundary:
    """The definitions inside an element, and the edges that lead into it and out of it."""

    def __init__(self, index: CodeIndex, element: Element) -> None:
        self.element = element
        self.symbols = everything_in(index, element)
        self.keys = frozenset([s.id for s in self.symbols] if element.symbols else element.files)
        """Symbol ids or paths, whichever the part is made of."""
        self._index = index

    def outgoing(self) -> Iterator[Edge]:
        edges = (edge for path in self.element.files for edge in self._index.uses[path])
        if not self.element.symbols:
            return (edge for edge in edges if edge.used_path not in self.keys)
        return (edge for edge in edges if edge.user in self.keys and edge.used not in self.keys)

    def incoming(self) -> Iterator[Edge]:
        edges = (edge for path in self.element.files for edge in self._index.used_by[path])
        if not self.element.symbols:
            return (edge for edge in edges if edge.user_path not in self.keys)
        return (edge for edge in edges if edge.used in self.keys and edge.user not in self.keys)

    def entries(self) -> list[EntryPoint]:
        found = [entry for path in self.element.files for entry in self._index.entries_in[path]]
        return [entry for entry in found if not self.element.symbols or entry.symbol in self.keys]


@dataclass(frozen=True)
class TypeFamily:
    """Types that share a base, such as plug-ins."""

    base: Symbol
    members: tuple[Symbol, ...]

    def has_member_in(self, root: str) -> bool:
        return any(member.path.startswith(root) for member in self.members)


def family_in(index: CodeIndex, element: Element) -> TypeFamily | None:
    """The element's interchangeable types under one base, if they are a large share of it."""
    inside = {s.id: s for s in top_level(index, element) if s.kind in TYPES}
    if len(inside) < _FEWEST_IN_A_FAMILY:
        return None
    families = [
        TypeFamily(index.symbols[base], tuple(inside[name] for name in found))
        for base in {base for name in inside for base in index.bases.get(name, ())}
        if len(found := index.descendants(base) & inside.keys()) >= _FEWEST_IN_A_FAMILY
    ]
    public = sum(map(is_public, inside.values()))
    size = size_of(index, element)

    def is_most_of_it(family: TypeFamily) -> bool:
        count, files = len(family.members), {member.path for member in family.members}
        if len({member.name for member in family.members}) < _FEWEST_IN_A_FAMILY:
            return False
        if count >= 8 and len(files) >= max(4, 0.5 * len(element.files)):
            return True
        lines = (extent(index, member) for member in family.members)
        return count >= 0.35 * public and sum(lines) >= 0.4 * size

    def merit(family: TypeFamily) -> tuple[float, str]:
        """A base that is defined here says more than a general one from elsewhere."""
        return len(family.members) * (1.5 if family.base.id in inside else 1), family.base.id

    best = max(filter(is_most_of_it, families), key=merit, default=None)
    return best and TypeFamily(best.base, tuple(by_rank(index, best.members)))


def is_overflow(node: MapNode | Element) -> bool:
    """Whether it only collects what a layer had no room for."""
    return node.type is NodeType.GROUP and node.id.endswith(("#more", "#files", "#definitions"))


def is_index_file(path: str) -> bool:
    """Whether it stands for its folder, as `__init__.py` and `index.ts` do."""
    return not path.endswith("/") and stem_of(path) in INDEX_FILE_STEMS
