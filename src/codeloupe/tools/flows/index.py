"""What a source's graph and inventory say about each line, and the code behind each symbol."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator

from codeloupe.graph.model import MODULE_NAME, Call, How, bare_name, path_of, qualified_name
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File
from codeloupe.inventory.model import Command, Context, Endpoint, Kind, Request, Table
from codeloupe.tools.flows.model import StepKind
from codeloupe.tools.source_graph import SourceGraph, is_test
from codeloupe.tools.symbols import by_id

Line = tuple[str, int]

_SEVERAL_WORDS = re.compile(r"[a-z](?:_[a-z]|[A-Z])")

reading = threading.RLock()
"""A project remembers what it has resolved, so one thread reads it at a time."""


class FlowIndex:
    def __init__(self, graph: SourceGraph) -> None:
        links, inventory = graph.calls.links, graph.inventory
        self.source = graph.generation.source
        self.project = graph.others.project(graph)
        self.calls: dict[Line, list[Call]] = defaultdict(list)
        self.injected: dict[str, list[Call]] = defaultdict(list)
        """By the function that is given them."""
        self.constructions: dict[str, list[Call]] = defaultdict(list)
        """By constructor, tests left out."""
        self.requests: dict[Line, list[Request]] = defaultdict(list)
        self.tables: dict[Line, list[tuple[StepKind, Table]]] = defaultdict(list)
        self.endpoints = inventory.of_type(Endpoint)
        self.jobs = [c for c in inventory.of_type(Command) if c.kind is Kind.JOB and c.handler]
        self.unresolved = {(each.caller, each.name) for each in links.unresolved}
        self.incomplete = {each.path for each in links.incomplete}
        leaving = (gap for gap in inventory.gaps if gap.kind in (Kind.REQUEST, Kind.JOB))
        self.computed = {(gap.path, gap.line): gap.kind for gap in leaving}
        self._generation = graph.generation
        self._files = {file.path: file for file in self.project.files()}
        for call in (*links.calls, *links.uses):
            if call.how is not How.ALIAS and (is_test(call.path) or not _is_in_tests(call.callee)):
                self.calls[call.path, call.line].append(call)
            if call.how is How.CONSTRUCTOR and not is_test(call.path):
                self.constructions[call.callee].append(call)
        for use in links.uses:
            if use.how is How.INJECTED:
                self.injected[use.caller].append(use)
        for request in inventory.of_type(Request):
            self.requests[request.path, request.start_line].append(request)
        for table in inventory.of_type(Table):
            for kind, uses in (StepKind.READ, table.reads), (StepKind.WRITE, table.writes):
                for line in dict.fromkeys((use.path, use.line) for use in uses):
                    self.tables[line].append((kind, table))

    def file(self, path: str) -> File | None:
        return self._files.get(path)

    def definitions(self, symbol: str) -> list[Code]:
        """The code of a symbol: several for overloads, and none if it is not code."""
        file = self.file(path_of(symbol))
        if file is None:
            return []
        if qualified_name(symbol) == MODULE_NAME:
            return [file.root]
        found = (code for each in file.mentions(bare_name(symbol)) for code in _defined_by(each))
        if named := [code for code in dict.fromkeys(found) if code.symbol == symbol]:
            return named
        # Its name is no single word, as in `[FETCH]() {}` or `operator+`.
        place = by_id(self._generation, symbol)
        return self.functions_on(place.path, place.start_line, place.end_line)[:1] if place else []

    def functions_on(self, path: str, first: int, last: int) -> list[Code]:
        """The outermost functions that lie within some lines."""
        file = self.file(path)
        found, pending = [], [file.root] if file else []
        while pending:
            code = pending.pop()
            if code.is_function and first <= code.start_line and code.end_line <= last:
                found.append(code)
            elif code.start_line <= last and first <= code.end_line:
                pending += reversed(code.children)
        return found

    def functions_from(self, path: str, line: int) -> list[Code]:
        """The outermost functions that begin on a line or after it."""
        file = self.file(path)
        return self.functions_on(path, line, file.root.end_line) if file else []

    def only_method_named(self, name: str, asker: File) -> str:
        """A guess for a call on a value of unknown type. A one-word name says too little."""
        namesakes = self.project.evaluator.program.functions.get((asker.dialect.family, name), [])
        methods = {
            each.id
            for each in namesakes
            # Mongoose's `schema.methods.name = …` has no class.
            if (each.owner or each.kind == "method") and not _is_in_tests(each.id)
        }
        return methods.pop() if len(methods) == 1 and _SEVERAL_WORDS.search(name) else ""

    def endpoint_named(self, name: str) -> list[Endpoint]:
        named = [each for each in self.endpoints if each.name == name]
        return [each for each in named if each.context is not Context.TEST] or named


def index_of(graph: SourceGraph) -> FlowIndex:
    derived = graph.generation.derived
    if "flows" not in derived:
        derived["flows"] = FlowIndex(graph)
    index: FlowIndex = derived["flows"]
    return index


def _is_in_tests(symbol: str) -> bool:
    return is_test(path_of(symbol))


def _defined_by(name: Code) -> Iterator[Code]:
    outer = name.parent
    if outer.type == "function_declarator":
        outer = outer.enclosing_function
        yield outer
    elif (outer.is_function or outer.is_class) and outer.name == name.name:
        yield outer
    elif outer.target == name and outer.value:
        yield outer.value
    elif outer.type == "pair" and outer.child("value").is_function:
        yield outer.child("value")
