"""The graph tools with which a model explores a source."""

from codeloupe.codemap.analysis.code_index import CodeIndex
from codeloupe.codemap.analysis.elements import by_rank, divide
from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evidence import Symbol
from codeloupe.graph.model import qualified_name
from codeloupe.search.searcher import Searcher
from codeloupe.tools import symbols
from codeloupe.tools.actions import Tool, ToolResult

_LISTED = 20
_LINES = 40


def map_tools(index: CodeIndex, searcher: Searcher) -> list[Tool]:
    look = _Lookups(index, searcher)
    return [
        Tool("directories", "a folder", "its folders and files, with sizes", look.directories),
        Tool("ranking", "a folder or file", "its most central definitions", look.ranking),
        Tool("subgraph", "a symbol", "its callers and callees", look.subgraph),
        Tool("paths", "two symbols", "chains of calls from the first to the second", look.paths),
        Tool("entry_points", "a folder", "its routes, commands and exports", look.entry_points),
        Tool("inheritance", "a type", "its bases and subclasses", look.inheritance),
        Tool("source", "a symbol or a file", "its first lines", look.source),
        Tool("search", "some words", "the passages that match best", look.search),
    ]


class _Lookups:
    def __init__(self, index: CodeIndex, searcher: Searcher) -> None:
        self._index = index
        self._graph = index.graph.calls
        self._searcher = searcher

    def directories(self, folder: str) -> ToolResult:
        size = self._index.size
        groups = divide(self._under(folder)).items()
        return _rows([f"{root} ({sum(size[p] for p in held)} lines)" for root, held in groups])

    def ranking(self, folder: str) -> ToolResult:
        defined = (s for path in self._under(folder) for s in self._index.members.get(path, ()))
        ranked = by_rank(self._index, defined)[:_LISTED]
        return _rows([f"{s.id} {s.doc.partition(chr(10))[0]}" for s in ranked])

    def subgraph(self, name: str) -> ToolResult:
        calls = self._graph.neighbourhood(self._symbol(name).id, 1).calls
        return _rows([f"{call.caller} calls {call.callee}" for call in calls])

    def paths(self, names: str) -> ToolResult:
        ends = [word for word in names.replace(",", " ").split() if word not in ("to", "->")]
        if len(ends) != 2:
            raise CodeloupeError("Give two symbols with a space between them.")
        chains = self._graph.paths(self._symbol(ends[0]).id, self._symbol(ends[1]).id)
        steps = ([chain[0].caller, *(call.callee for call in chain)] for chain in chains)
        return _rows([" -> ".join(map(qualified_name, each)) for each in steps])

    def entry_points(self, folder: str) -> ToolResult:
        entries = (e for path in self._under(folder) for e in self._index.entries_in[path])
        return _rows([f"{entry.kind} {entry.label}: {entry.symbol}" for entry in entries])

    def inheritance(self, name: str) -> ToolResult:
        tree = self._graph.inheritance_tree(self._symbol(name).id)
        bases = [f"base {relative.id}" for relative in tree.bases]
        return _rows(bases + [f"subclass {relative.id}" for relative in tree.subclasses])

    def source(self, name: str) -> ToolResult:
        if name in self._index.size:
            excerpt = self._index.excerpt(name, 1, _LINES)
        else:
            excerpt = symbols.first_lines(self._index.generation, self._symbol(name), 1 + _LINES)
        return ToolResult(f"{excerpt.label}\n{excerpt.text}", (excerpt,))

    def search(self, words: str) -> ToolResult:
        hits = self._searcher.search(words, [self._index.generation.source], 3).hits
        excerpts = tuple(hit.lines(hit.start_line, hit.start_line + _LINES // 2) for hit in hits)
        return ToolResult(
            "\n\n".join(f"{e.label}\n{e.text}" for e in excerpts) or "None.", excerpts
        )

    def _under(self, folder: str) -> list[str]:
        start = folder.removeprefix("./").strip("/").removesuffix(".")
        found = [p for p in self._index.size if not start or f"{p}/".startswith(f"{start}/")]
        if not found:
            raise NotFoundError(f"There is no code in {folder!r}. Call directories with a dot.")
        return found

    def _symbol(self, name: str) -> Symbol:
        return symbols.only([self._index.generation], name)


def _rows(rows: list[str]) -> ToolResult:
    more = [f"and {len(rows) - _LISTED} more"] if len(rows) > _LISTED else []
    return ToolResult("\n".join(rows[:_LISTED] + more) or "None.")
