"""Turn the matches of a language's query into named, nested definitions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from codeloupe.languages.grammar import Grammar, dotted_name
from codeloupe.reading.model import Definition
from codeloupe.reading.syntax.lines import Lines
from codeloupe.reading.syntax.trivia import Trivia, comment_text, shorten, tidy_doc

MAX_SIGNATURE_LENGTH = 240

CALLABLES = frozenset({"function", "method"})
VALUES = frozenset({"constant", "variable"})
TYPES = frozenset({"class", "enum", "interface", "object", "struct", "trait", "union"})
# Scopes qualify the names inside them and are not definitions themselves.
_SCOPES = frozenset({"members", "namespace"})
_WITH_METHODS = TYPES | {"members"}
_DETAILS = frozenset({"name", "body", "owner"})
_MAX_WRAPPER_CHILDREN = 12
_BRACKET_PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])| (?=,)")


class LocatedDefinition(NamedTuple):
    """A definition with what the cutting of passages needs to know about it."""

    definition: Definition
    first_row: int
    """Where its leading comments begin."""
    name_byte: int


@dataclass(slots=True)
class Match:
    """A definition or a scope, as it lies in the tree."""

    kind: str
    path: list[str]
    start: int
    end: int
    name: Node
    body: Node | None
    qualified: str = ""

    def holds(self, other: "Match") -> bool:
        """Names declared side by side, as in `a = b = function () {}`, do not nest."""
        inside = self.body.start_byte if self.body else self.name.end_byte
        return self.start < other.start and inside <= other.name.start_byte < self.end


class Outline(NamedTuple):
    matches: list[Match]
    """Definitions and scopes in source order, each before those that it holds."""
    comments: list[Node]
    decorators: list[Node]


def find_definitions(
    grammar: Grammar, root: Node, source: bytes, lines: Lines
) -> list[LocatedDefinition]:
    """The definitions under `root` in source order, each before those that it holds."""
    matches, comments, decorators = outline_of(grammar, QueryCursor(grammar.query).matches(root))
    trivia = Trivia(source, comments, decorators)
    return [
        _locate(match, grammar, trivia, lines) for match in matches if match.kind not in _SCOPES
    ]


def outline_of(grammar: Grammar, found: Iterable[tuple[int, dict[str, list[Node]]]]) -> Outline:
    """`found` are the matches of the grammar's patterns."""
    comments: list[Node] = []
    decorators: list[Node] = []
    by_name: dict[int, tuple[int, dict[str, list[Node]]]] = {}
    for pattern, captures in found:
        if "name" in captures:
            position = captures["name"][0].start_byte
            if position not in by_name or pattern < by_name[position][0]:
                by_name[position] = (pattern, captures)
        else:
            comments += captures.get("comment", ())
            decorators += captures.get("decorator", ())
    matches = [match for _, captures in by_name.values() if (match := _match(grammar, captures))]
    matches.sort(key=lambda match: (match.start, -match.end, match.name.start_byte))
    return Outline(list(_nest(matches)), comments, decorators)


def _match(grammar: Grammar, captures: dict[str, list[Node]]) -> Match | None:
    kind = next(key for key in captures if key not in _DETAILS and not key.startswith("_"))
    name = captures["name"][0]
    if kind == "skip":
        return None
    path = dotted_name(name) if kind in _SCOPES else grammar.name_parts(name)
    if not path or not path[-1]:
        return None
    if "owner" in captures:
        path = dotted_name(captures["owner"][0]) + path
    node = captures[kind][0]
    body = captures["body"][0] if "body" in captures else node.child_by_field_name("body")
    node = _with_wrappers(node, grammar.wrappers)
    return Match(kind, path, node.start_byte, node.end_byte, name, body)


def _with_wrappers(node: Node, wrappers: frozenset[str]) -> Node:
    while wrappers and (parent := node.parent) and parent.type in wrappers:
        if parent.named_child_count > _MAX_WRAPPER_CHILDREN:
            break
        if sum(child.kind_id == node.kind_id for child in parent.named_children) > 1:
            break
        node = parent
    return node


def _nest(matches: list[Match]) -> Iterator[Match]:
    """Qualify each match by those around it, and leave out local variables."""
    around: list[Match] = []
    seen: set[tuple[str, int]] = set()
    for match in matches:
        while around and around[-1].end <= match.start:
            around.pop()
        parent = next((outer for outer in reversed(around) if outer.holds(match)), None)
        parent_kind = parent.kind if parent else ""
        if match.kind in VALUES and (parent_kind in CALLABLES or parent_kind in VALUES):
            continue
        if match.kind == "function" and (parent_kind in _WITH_METHODS or len(match.path) > 1):
            match.kind = "method"
        elif match.kind == "variable" and match.path[-1].isupper():
            match.kind = "constant"
        match.qualified = ".".join([parent.qualified, *match.path] if parent else match.path)
        around.append(match)
        # `typedef struct a {} a;` names one thing twice.
        if (match.qualified, match.start) not in seen:
            seen.add((match.qualified, match.start))
            yield match


def _locate(match: Match, grammar: Grammar, trivia: Trivia, lines: Lines) -> LocatedDefinition:
    preamble = trivia.preamble(match.start)
    docstring = grammar.docstring(match.body) if grammar.docstring and match.body else ""
    comments = "\n".join(comment_text(comment, grammar) for comment in preamble.comments)
    definition = Definition(
        name=match.path[-1],
        qualified=match.qualified,
        kind=match.kind,
        start_line=lines.row_at(preamble.decorators_start) + 1,
        end_line=lines.last_row(match.start, match.end) + 1,
        signature=_signature(match, trivia, lines.source),
        doc=tidy_doc(docstring or comments),
    )
    return LocatedDefinition(definition, lines.row_at(preamble.start), match.name.start_byte)


def _signature(match: Match, trivia: Trivia, source: bytes) -> str:
    name_start = match.name.start_byte
    end = min(match.end, name_start + 8 * MAX_SIGNATURE_LENGTH)
    if match.body and match.body.start_byte > name_start:
        end = min(end, match.body.start_byte)
    elif match.kind not in CALLABLES and (line_end := source.find(b"\n", name_start, end)) >= 0:
        end = line_end
    header = trivia.header(match.start, name_start, end).strip()
    one_line = " ".join(header.split())
    if "\n" in header:
        one_line = _BRACKET_PADDING.sub("", one_line)
    return shorten(one_line.rstrip(" {([:;,\\").removesuffix(" ="), MAX_SIGNATURE_LENGTH)
