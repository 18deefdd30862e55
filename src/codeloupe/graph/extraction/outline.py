"""Declarations and scopes, from the reader's definitions and a dialect's captures."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node

from codeloupe.languages.dialect import Dialect, child
from codeloupe.languages.facts import (
    ANONYMOUS,
    EXTENSION,
    FUNCTIONS,
    MODULE,
    NAMESPACE,
    PACKAGE,
    UNNAMED,
    VARIABLES,
    Declaration,
)
from codeloupe.languages.grammar import split_name, text_of
from codeloupe.languages.scopes import Scope, ScopeKind, Scopes
from codeloupe.reading.syntax.definitions import Match, Outline
from codeloupe.reading.syntax.lines import Lines

Captures = Mapping[str, list[Node]]

_MAX_HEADER_LENGTH = 200


class ScopedDefinition(NamedTuple):
    match: Match
    scope: Scope
    decorators: list[Node]


class FileOutline:
    """Everything in a file that holds names or code."""

    def __init__(self, outline: Outline, nodes: Captures, lines: Lines, dialect: Dialect) -> None:
        self.declarations: list[Declaration] = []
        self.defined: list[ScopedDefinition] = []
        self.owners: list[tuple[Scope, Match]] = []
        """The extensions that stand around definitions such as `Owner::name`."""
        self.bodies: dict[int, int] = {}
        self._lines = lines
        self._dialect = dialect
        self._scopes: list[Scope] = []
        self._add_packages(nodes.get("package", []))
        decorators = _by_definition(outline)
        members = {node.id for node in nodes.get("extension", ())}
        detached = {node.id for node in nodes.get("detached", ())}
        for match in outline.matches:
            is_extension = match.name.id in members
            if len(match.path) > 1 and match.kind in FUNCTIONS and match.name.id not in detached:
                extension = self._declare(ScopeKind.TYPE, EXTENSION, match.start, match.end)
                self.owners.append((extension, match))
            scope = self._define(match, is_extension)
            self.defined.append(
                ScopedDefinition(match, scope, decorators.get(match.name.start_byte, []))
            )
        self._add_unnamed(nodes)
        self.scopes = Scopes(len(lines.source), self._scopes)

    def _declare(
        self,
        kind: ScopeKind,
        declared: str,
        start: int,
        end: int,
        name: str = "",
        qualified: str = "",
    ) -> Scope:
        scope = Scope(kind, start, end, start, len(self.declarations), declared not in UNNAMED)
        line = self._lines.row_at(start) + 1
        self.declarations.append(Declaration(name, qualified, declared, line, MODULE))
        self._scopes.append(scope)
        return scope

    def _define(self, match: Match, is_extension: bool) -> Scope:
        declared = EXTENSION if is_extension else match.kind
        if declared == "members":
            declared = NAMESPACE
        kind = ScopeKind.FUNCTION if declared in FUNCTIONS else ScopeKind.TYPE
        if declared in VARIABLES:
            kind = ScopeKind.VARIABLE
        elif match.kind == NAMESPACE:
            kind = ScopeKind.NAMESPACE
        name, name_start = match.path[-1], match.name.start_byte
        scope = self._declare(kind, declared, match.start, match.end, name, match.qualified)
        scope.body_start = match.body.start_byte if match.body else match.name.end_byte
        header = self._lines.source[max(match.start, name_start - _MAX_HEADER_LENGTH) : name_start]
        self.declarations[-1] = self.declarations[-1]._replace(
            line=self._lines.row_at(name_start) + 1,
            is_public=self._dialect.is_public(name, header.decode(errors="replace")),
        )
        if match.body:
            self.bodies[match.body.id] = scope.declaration
        return scope

    def _add_packages(self, nodes: list[Node]) -> None:
        """A package without a body goes on to the next one, or to the end of the file."""
        end = len(self._lines.source)
        for node in sorted(nodes, key=lambda node: -node.start_byte):
            has_body = node.child_by_field_name("body") is not None
            name = node.child_by_field_name("name") or (None if has_body else child(node, -1))
            dotted = ".".join(split_name(text_of(name).replace("\\", "."))) if name else ""
            last = node.end_byte if has_body else end
            self._declare(ScopeKind.NAMESPACE, PACKAGE, node.start_byte, last, dotted)
            if not has_body and not self._dialect.nested_packages:
                end = node.start_byte

    def _add_unnamed(self, nodes: Captures) -> None:
        for node in nodes.get("anonymous", ()):
            scope = self._declare(ScopeKind.TYPE, ANONYMOUS, node.start_byte, node.end_byte)
            members = child(node, -1) or node
            scope.body_start = members.start_byte
            self.bodies[members.id] = scope.declaration
        for node in nodes.get("lambda", ()):
            body = node.child_by_field_name("body")
            if not body or body.id not in self.bodies:
                start = body.start_byte if body else node.start_byte
                self._scopes.append(
                    Scope(ScopeKind.LAMBDA, node.start_byte, node.end_byte, start, node=node)
                )
        self._scopes += [
            Scope(ScopeKind.BLOCK, node.start_byte, node.end_byte)
            for node in nodes.get("block", ())
            if node.id not in self.bodies
        ]


def _by_definition(outline: Outline) -> dict[int, list[Node]]:
    """The decorators of each definition, by where its name starts."""
    found: dict[int, list[Node]] = defaultdict(list)
    matches = sorted(outline.matches, key=lambda match: match.name.start_byte)
    names = [match.name.start_byte for match in matches]
    leading = {node.id for node in (*outline.decorators, *outline.comments)}
    for decorator in outline.decorators:
        place = bisect_left(names, decorator.end_byte)
        if place == len(matches):
            continue
        following: Node | None = decorator
        while following and following.id in leading:
            following = following.next_named_sibling
        if matches[place].start <= (following or decorator).start_byte:
            found[names[place]].append(decorator)
    return found
