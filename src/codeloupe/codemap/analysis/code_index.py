"""The definitions, dependencies and text of one source, indexed for computing its map."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeVar

from codeloupe.codemap.analysis.file_selection import (
    DOCUMENTATION,
    EXAMPLES,
    MANIFEST,
    README,
    TESTS,
    select_files,
)
from codeloupe.codemap.analysis.manifests import names_entry
from codeloupe.codemap.analysis.web_ties import (
    Tie,
    is_template,
    request_ties,
    template_ties,
)
from codeloupe.evidence import Excerpt, Symbol, Unit
from codeloupe.graph.model import Call, EntryKind, EntryPoint, How, path_of, symbol_id
from codeloupe.inventory.model import BaseItem, Context, Dependency, Endpoint, Table
from codeloupe.tools.graphs import SourceGraph
from codeloupe.tools.symbols import FUNCTION_KINDS

TYPES = frozenset({"class", "struct", "interface", "trait", "enum", "object", "type", "union"})
HANDLER_SHARE = 0.015
"""Of all definitions, in an application. A framework has a few routes and commands too."""
PAGES = ("index.html", "public/index.html", "src/index.html")
_GIVEN = (How.GUARD, How.INJECTED)
_MANY_ENDPOINTS = 40
_Item = TypeVar("_Item", bound=BaseItem)
_CODE_LINE = re.compile(r"^[ \t]*(?!//|/?\*|#(?:\s|$))\S", re.MULTILINE)
_RESTRICTED = re.compile(r"\b(?:private|protected)\b|\bpub\(")
_RELEASE_NOTES = re.compile("release|change|history|migration.guide", re.IGNORECASE)
_INLINE_TEST = re.compile(r"::(?:\w+\.)*tests?\.")


class EdgeKind(StrEnum):
    """How one definition depends on another, the most informative kind first."""

    REQUESTS = "requests"
    RENDERS = "renders"
    EXTENDS = "extends"
    CALLS = "calls"
    CREATES = "creates"
    USES = "uses"
    IMPORTS = "imports"


class Edge(NamedTuple):
    """`user` certainly depends on `used`, as `line` of its file shows. Both are symbol ids."""

    user: str
    used: str
    kind: EdgeKind
    line: int
    user_path: str
    used_path: str
    name: str = ""
    """The endpoint that is requested, or the template that is rendered."""


class CodeIndex:
    """Covers only the files that `select_files` keeps. `size` is each one's lines of code."""

    def __init__(self, graph: SourceGraph) -> None:
        self.graph = graph
        self.generation = graph.generation
        self._lines: dict[str, list[str]] = {}
        self.inventory = graph.inventory
        self.selection = select_files(graph)
        self.root, texts = self.selection.root, self.selection.texts
        self._handlers = self._own_handlers()
        self.endpoints = [endpoint for _, endpoint in self._handlers]
        self.links = graph.wiring.links if self.endpoints else graph.calls.links
        self._anonymous: dict[str, list[Symbol]] = defaultdict(list)
        for handler, _ in self._handlers:
            symbol = graph.symbol(handler)
            # It has no name, or is a variable such as `login = wrap(() => {})`.
            if symbol and symbol.kind not in FUNCTION_KINDS | TYPES:
                self._anonymous[symbol.path].append(replace(symbol, kind="function"))
        self.symbols: dict[str, Symbol] = {}
        self.members: dict[str, list[Symbol]] = defaultdict(list)
        """What is defined directly in a definition, by its id, or in a file, by its path."""
        self.defined_in = {path: self._define(path) for path in texts}
        routes = len({endpoint.name for endpoint in self.endpoints})
        least = max(1, min(_MANY_ENDPOINTS, HANDLER_SHARE * len(self.symbols)))
        self.serves_routes = routes >= least and not self._is_the_framework()
        """Whether it is a web application."""
        self.templates = tuple(filter(is_template, self.selection.assets)) * self.serves_routes
        self.defined_in |= {path: [] for path in self.templates}
        self.size = {path: len(_CODE_LINE.findall(self.text(path))) for path in self.defined_in}
        self.uses: dict[str, list[Edge]] = {path: [] for path in self.size}
        self.used_by: dict[str, list[Edge]] = {path: [] for path in self.size}
        for edge in self._edges():
            self.uses[edge.user_path].append(edge)
            self.used_by[edge.used_path].append(edge)
        entries = [
            entry
            for entry in self.links.entry_points
            if entry.kind is not EntryKind.ROUTE
            and path_of(entry.symbol) in texts
            and (entry.path in texts or entry.kind is EntryKind.SCRIPT)
        ]
        entries += (
            EntryPoint(EntryKind.ROUTE, handler, each.name, each.path, each.start_line)
            for handler, each in self._handlers
        )
        self.is_imported = not self.serves_routes and not self._is_browser_application()
        """Whether it may be a library."""
        self.entries = entries if self.is_imported else self._without_inner_exports(entries)
        self.rank = self._ranks()
        self._descendants: dict[str, set[str]] = {}

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(file.path for file in self.generation.files)

    @cached_property
    def manifests(self) -> list[str]:
        """The package manifests in folders that hold code, outermost first."""
        folders = {""} | {p[: cut.end()] for p in self.size for cut in re.finditer("/", p)}
        found = [p for p in self.paths if MANIFEST.search(p) and folder_of(p) in folders]
        return sorted(found, key=lambda path: (path.count("/"), path))

    @cached_property
    def readmes(self) -> dict[str, str]:
        """The path of each folder's README."""
        return {folder_of(path): path for path in sorted(self.paths) if README.search(path)}

    @cached_property
    def entries_in(self) -> dict[str, list[EntryPoint]]:
        grouped: dict[str, list[EntryPoint]] = {path: [] for path in self.size}
        for entry in self.entries:
            grouped[path_of(entry.symbol)].append(entry)
        return grouped

    @cached_property
    def subtypes(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for child, base in self.links.inheritance:
            if child in self.symbols and base in self.symbols:
                found[base].append(child)
        return dict(found)

    @cached_property
    def bases(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for base, children in self.subtypes.items():
            for child in children:
                found[child].append(base)
        return dict(found)

    @cached_property
    def alternatives(self) -> frozenset[str]:
        """The types that share a folder and a base with at least three others."""
        found: set[str] = set()
        for children in self.subtypes.values():
            folders = Counter(folder_of(path_of(child)) for child in children)
            found.update(child for child in children if folders[folder_of(path_of(child))] >= 4)
        return frozenset(found)

    @cached_property
    def tests(self) -> frozenset[str]:
        return frozenset(file.path for file in self.selection.left_out if file.reason == TESTS)

    @cached_property
    def tests_and_examples(self) -> frozenset[str]:
        """Their paths. They are the best sign of what users call."""
        return self.tests | {
            file.path for file in self.selection.left_out if file.reason == EXAMPLES
        }

    @cached_property
    def manual(self) -> list[str]:
        """The documentation's pages, without release notes."""
        pages = (file.path for file in self.selection.left_out if file.reason == DOCUMENTATION)
        return [path for path in pages if not _RELEASE_NOTES.search(path.removeprefix(self.root))]

    @cached_property
    def test_calls(self) -> Counter[str]:
        """How many tests and examples call each definition."""
        calls, shown = (*self.links.calls, *self.links.instantiations), self.tests_and_examples
        pairs = {(c.caller, c.callee) for c in calls if not c.possible and c.path in shown}
        return Counter(callee for _, callee in pairs)

    @cached_property
    def tested(self) -> frozenset[str]:
        """The definitions that a test may reach through calls, and the files that hold them."""
        graph = self.graph.calls.graph
        pending = [s for s in graph if path_of(s) in self.tests or _INLINE_TEST.search(s)]
        seen = set(pending)
        while pending:
            fresh = graph[pending.pop()].keys() - seen
            seen |= fresh
            pending += fresh
        imported = {link.target for link in self.links.imports if link.path in self.tests}
        return frozenset(seen | set(map(path_of, seen)) | imported)

    @cached_property
    def calls_from(self) -> dict[str, list[Call]]:
        """Each definition's calls and instantiations."""
        found: dict[str, list[Call]] = defaultdict(list)
        for call in (*self.links.calls, *self.links.instantiations):
            found[call.caller].append(call)
        return dict(found)

    @cached_property
    def tables_in(self) -> dict[str, list[Table]]:
        """The tables that each file declares."""
        found: dict[str, list[Table]] = defaultdict(list)
        for table in self.own(Table) if self.serves_routes else ():
            found[table.path].append(table)
        return dict(found)

    def own(self, item_type: type[_Item]) -> list[_Item]:
        """The inventory's items of one type, without those of tests and of deployment."""
        items = self.inventory.of_type(item_type)
        return [item for item in items if item.context is Context.APPLICATION]

    def holder(self, symbol: str, line: int) -> str:
        """The definition that a line belongs to, which may be an anonymous handler in `symbol`."""
        for handler in self._anonymous.get(path_of(symbol), ()):
            outer = self.symbols.get(symbol)
            is_around = outer is None or outer.start_line <= handler.start_line
            if is_around and handler.start_line <= line <= handler.end_line:
                return handler.id
        return symbol

    def descendants(self, base: str) -> set[str]:
        if base not in self._descendants:
            found = {base}
            for name in (pending := [base]):
                fresh = [child for child in self.subtypes.get(name, ()) if child not in found]
                found.update(fresh)
                pending += fresh
            self._descendants[base] = found - {base}
        return self._descendants[base]

    def text(self, path: str) -> str:
        known = self.selection.texts.get(path)
        return self.generation.text(self.generation.file(path)) if known is None else known

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).removesuffix("\n").split("\n")
        return self._lines[path]

    def length(self, path: str) -> int:
        """The number of all lines in a file. `size` counts only those of code."""
        text = self.text(path)
        return text.count("\n") + (text[-1:] not in ("", "\n"))

    def excerpt(self, path: str, first: int, last: int | None = None) -> Excerpt:
        lines = self.lines(path)
        last = min(last or first, len(lines))
        first = min(first, last)
        return Excerpt(
            source=self.generation.source,
            path=path,
            start_line=first,
            end_line=last,
            text="\n".join(lines[first - 1 : last]),
        )

    def code_of(self, symbol: Symbol) -> Iterator[tuple[int, str]]:
        """A definition's numbered lines, without its comments and decorators."""
        lines = self.lines(symbol.path)[symbol.start_line - 1 : symbol.end_line]
        for number, line in enumerate(lines, symbol.start_line):
            if not line.lstrip().startswith(("//", "/*", "*", "#", "@")):
                yield number, line

    def naming_line(self, symbol: Symbol) -> int:
        """The line that spells a definition's name, below any decorators."""
        found = (number for number, line in self.code_of(symbol) if symbol.name in line)
        return next(found, symbol.start_line)

    def _define(self, path: str) -> list[Symbol]:
        found: dict[str, Symbol] = {}
        for symbol in (*self._symbols_in(path), *self._anonymous.get(path, ())):
            if symbol.kind in FUNCTION_KINDS | TYPES and not _INLINE_TEST.search(symbol.id):
                other = found.setdefault(symbol.id, symbol)
                if span(symbol) > span(other):  # of overloads, the one with a body
                    found[symbol.id] = symbol
        for symbol in found.values():
            owner = owner_id(symbol.id)
            while "::" in owner and owner not in found:  # as through a variable that holds it
                owner = owner_id(owner)
            self.members[owner if owner in found else path].append(symbol)
        self.symbols |= found
        return list(found.values())

    def _symbols_in(self, path: str) -> list[Symbol]:
        """The map reads a notebook as one text, so lines within a cell are moved down to it."""
        file = self.generation.file(path)
        symbols = self.generation.symbols(file)
        if file.type.unit is not Unit.CELL:
            return symbols
        cells = self.generation.texts(file)
        starts = accumulate((text.count("\n") + 1 for _, text in cells), initial=0)
        above = dict(zip((cell for cell, _ in cells), starts, strict=False))
        return [_moved_down(symbol, above[symbol.page or 0]) for symbol in symbols]

    def _own_handlers(self) -> list[tuple[str, Endpoint]]:
        """The application's endpoints, each after its handler's id."""
        if not self.own(Endpoint):
            return []
        return [
            (handler, endpoint)
            for handler, endpoints in self.graph.wiring.endpoints.items()
            for endpoint in endpoints
            if endpoint.context is Context.APPLICATION and path_of(handler) in self.selection.texts
        ]

    def _wiring(self) -> Iterator[Edge]:
        sure = (call for call in self.links.calls if not call.possible)
        sent = (
            u for u in self.links.uses if u.how is How.REQUEST and path_of(u.callee) in self.size
        )
        requests = request_ties(sent, sure, self.size)
        named = template_ties(self.templates, self.selection.texts)
        renderings = (t for t in named if _CODE_LINE.match(self.lines(path_of(t.user))[t.line - 1]))
        for kind, ties in ((EdgeKind.REQUESTS, requests), (EdgeKind.RENDERS, renderings)):
            for tie in (each for each in ties if path_of(each.user) in self.size):
                ends = path_of(tie.user), path_of(tie.used)
                yield Edge(self._user(tie), tie.used, kind, tie.line, *ends, tie.name)

    def _user(self, tie: Tie) -> str:
        defined = self.defined_in[path_of(tie.user)]
        around = (s for s in defined if s.start_line <= tie.line <= s.end_line)
        return innermost.id if (innermost := min(around, key=span, default=None)) else tie.user

    def _edges(self) -> Iterator[Edge]:
        code = self.size
        yield from self._wiring() if self.serves_routes else ()
        for kind, calls in (
            (EdgeKind.CALLS, self.links.calls),
            (EdgeKind.CREATES, self.links.instantiations),
            (EdgeKind.USES, [use for use in self.links.uses if use.how in _GIVEN]),
        ):
            for call in calls:
                if not call.possible and (path := call.path) in code:
                    target = path_of(call.callee)
                    if target in code and not _INLINE_TEST.search(call.caller):
                        yield Edge(call.caller, call.callee, kind, call.line, path, target)
        for child, base in self.links.inheritance:
            if (symbol := self.symbols.get(child)) and base in self.symbols:
                yield Edge(
                    child, base, EdgeKind.EXTENDS, symbol.start_line, symbol.path, path_of(base)
                )
        for path, target, line in self.links.imports:
            if path in code and target in code and path != target:
                yield Edge(symbol_id(path), symbol_id(target), EdgeKind.IMPORTS, line, path, target)

    def _is_the_framework(self) -> bool:
        """Whether a top folder is named for the endpoints' framework, which is no dependency."""
        inner = (path.removeprefix(self.root).removeprefix("src/") for path in self.defined_in)
        folders = {path.partition("/")[0].lower() for path in inner}
        folders -= {each.name.lower() for each in self.inventory.of_type(Dependency)}
        frameworks = Counter(each.framework.lower() for each in self.endpoints)
        [(framework, _)] = frameworks.most_common(1)
        return framework in folders

    def _is_browser_application(self) -> bool:
        """A package that has a page, and names nothing for other packages to import."""
        has_page = any(self.root + page in self.paths for page in PAGES)
        manifest = f"{self.root}package.json"
        return has_page and manifest in self.paths and not names_entry(self.text(manifest))

    def _without_inner_exports(self, entries: list[EntryPoint]) -> list[EntryPoint]:
        """An application has no public API, unlike a client package that it ships."""
        handlers = [path_of(handler) for handler, _ in self._handlers]
        shipped = tuple(
            folder_of(path)
            for path in self.manifests
            if path.endswith("package.json")
            and names_entry(self.text(path))
            and not any(handler.startswith(folder_of(path)) for handler in handlers)
        )
        return [e for e in entries if e.kind is not EntryKind.EXPORT or e.path.startswith(shipped)]

    def _ranks(self) -> dict[str, float]:
        """PageRank, with a type credited for its members."""
        own = self.graph.calls.pagerank
        ranks = {name: own.get(name, 0.0) for name in self.symbols}
        for name, symbol in self.symbols.items():
            if symbol.kind in TYPES:
                ranks[name] += sum(own.get(member.id, 0.0) for member in self.members.get(name, ()))
        return ranks


def _moved_down(symbol: Symbol, lines: int) -> Symbol:
    first, last = symbol.start_line + lines, symbol.end_line + lines
    return replace(symbol, start_line=first, end_line=last, page=None, unit=Unit.LINES)


def span(symbol: Symbol) -> int:
    return symbol.end_line - symbol.start_line + 1


def owner_id(name: str) -> str:
    """The id of the enclosing definition. For a top-level one, the result matches no symbol."""
    return name.rpartition(".")[0]


def folder_of(path: str) -> str:
    """A path's folder with its closing slash, or an empty string at the top."""
    return path[: path.rfind("/") + 1]


def stem_of(path: str) -> str:
    return posixpath.basename(path.rstrip("/")).partition(".")[0] or posixpath.basename(path)


def shown_name(symbol: Symbol) -> str:
    """A module's default export is known by the name of its file."""
    return stem_of(symbol.path) if symbol.qualified == "default" else symbol.qualified


def exported_name(entry: EntryPoint) -> str:
    return entry.label.removeprefix("default.")


def is_async(function: Symbol) -> bool:
    return "async " in function.signature


def is_public(symbol: Symbol) -> bool:
    if symbol.path.endswith(".go"):
        return symbol.name[:1].isupper()
    hidden = symbol.name.startswith(("_", "#")) and symbol.name != "__call__"
    return not hidden and not _RESTRICTED.search(symbol.signature.partition(symbol.name)[0])
