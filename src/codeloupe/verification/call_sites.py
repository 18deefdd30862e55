"""The calls in some cited code, from its syntax tree, and which of them run before which."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from codeloupe.languages import LANGUAGES, dialect_for, grammar_for, language_of
from codeloupe.text.markdown import code_span
from codeloupe.text.tokens import terms, words
from codeloupe.verification.evidence import CitedText

if TYPE_CHECKING:
    from tree_sitter import Node

# Parts of node types, which the grammars name alike.
_DEFERRED = ("function", "lambda", "closure", "method", "func", "defer", "go")
_SEQUENCES = ("block", "body", "statements", "list", "compound", "module", "program", "file")
_LONGEST_CALL = 12  # lines


@dataclass(frozen=True)
class CallSite:
    node: "Node"
    name: str

    @cached_property
    def name_terms(self) -> frozenset[str]:
        return frozenset(terms(self.name))

    @cached_property
    def argument_terms(self) -> frozenset[str]:
        """Empty for a call that wraps a block of code, which would have any sentence's words."""
        if self.node.end_point.row - self.node.start_point.row > _LONGEST_CALL:
            return frozenset()
        return frozenset(terms((self.node.text or b"").decode(errors="replace"))) - self.name_terms

    def always_precedes(self, other: "CallSite") -> bool:
        """Whether it is in an earlier statement of one block, and not in a callback there."""
        mine, theirs = list(_ancestors(self.node)), list(_ancestors(other.node))
        shared = next(node for node in mine if node in theirs)
        enclosing = mine[1 : mine.index(shared)]
        is_sequence = shared.type.endswith(_SEQUENCES) and "argument" not in shared.type
        return (
            self.node.end_byte <= other.node.start_byte
            and (is_sequence or _is(shared, ("try",)))
            and not any(_is(node, _DEFERRED) and "call" not in node.type for node in enclosing)
        )

    def __str__(self) -> str:
        return f"{code_span(self.name)} (line {self.node.start_point.row + 1})"


def call_sites(part: CitedText) -> list[CallSite]:
    """Empty where the language has no grammar."""
    from codeloupe.languages.dialect import Shape

    if part.type.name not in LANGUAGES or not part.file_lines:
        return []
    text = "\n".join(part.file_lines)
    forms = dialect_for(language_of(part.type.name, text)).forms
    grammar, source = grammar_for(part.type.name, text), text.encode()
    first, last = part.excerpt.start_line - 1, part.excerpt.end_line - 1
    found, waiting = [], [grammar.parse(grammar.simplify(source)).root_node]
    while waiting:
        node = waiting.pop()
        waiting += (
            child
            for child in reversed(node.named_children)
            if child.start_point.row <= last and child.end_point.row >= first
        )
        if node.start_point.row < first or not node.named_children:
            continue
        if (form := forms.get(node.type)) and form.shape is Shape.CALL:
            arguments = node.child_by_field_name("arguments") or node.named_children[-1]
            found.append(CallSite(node, _last_name(source[node.start_byte : arguments.start_byte])))
    return found


def _last_name(code: bytes) -> str:
    return "".join(words(code.decode(errors="replace"))[-1:])


def _ancestors(node: "Node | None") -> Iterator["Node"]:
    while node:
        yield node
        node = node.parent


def _is(node: "Node", kinds: tuple[str, ...]) -> bool:
    return not set(node.type.split("_")).isdisjoint(kinds)
