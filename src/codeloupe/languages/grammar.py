"""What a language's `grammar.py` declares, and helpers for reading names from its trees."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from tree_sitter import Language, Node, Parser, Query, Tree

from codeloupe.errors import LimitError

MAX_DEPTH = 10_000  # a query takes time by the square of the depth
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_NAME_SEPARATOR = re.compile(r"\s*(?:::|\.)\s*")


def read_queries(paths: tuple[str, ...]) -> str:
    """The text of query files, whose paths are relative to `languages/`."""
    folder = files("codeloupe.languages")
    return "\n".join(folder.joinpath(path).read_text(encoding="utf-8") for path in paths)


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def blanked(source: bytes | bytearray) -> bytes:
    """Spaces in place of everything but the line feeds."""
    return b"\n".join(b" " * len(line) for line in source.split(b"\n"))


def plain_name(node: Node) -> list[str]:
    return [text_of(node)]


def split_name(name: str) -> list[str]:
    """The parts of a name such as `a::B<T>::c` or `a.b`, without type arguments."""
    removed = 1
    while removed:
        name, removed = _TYPE_ARGUMENTS.subn("", name)
    return [part for part in _NAME_SEPARATOR.split(name.strip()) if part]


def dotted_name(node: Node) -> list[str]:
    return split_name(text_of(node))


@dataclass(frozen=True, kw_only=True)
class Grammar:
    """A tree-sitter grammar and how to find definitions in its trees.

    docs/extending.md lists the captures that a query may use.
    """

    load: Callable[[], object]
    """The `language` function of the grammar's wheel."""
    queries: tuple[str, ...]
    """Paths under `languages/`. When several patterns match one name, the earliest wins."""
    wrappers: frozenset[str] = frozenset()
    """Nodes that belong to the one definition that they hold, such as an export statement."""
    name_parts: Callable[[Node], list[str]] = plain_name
    """A `@name` node's qualifiers and then its bare name; nothing if it defines no name."""
    docstring: Callable[[Node], str] | None = None
    """The documentation inside a `@body` node."""
    simplify: Callable[[bytes], bytes] = bytes
    """Blanks out what the grammar cannot parse. Every offset and line must stay in place."""
    is_embedded: bool = False
    """The code lies in markup, from which `simplify` takes it."""
    line_comment: str = r"//[/!]*"
    """A regular expression for the mark that begins a line comment."""
    block_comment: tuple[str, str] = (r"/\*[*!]*", r"\*+/")
    """Regular expressions for the marks that open and close a block comment."""
    other_language: Callable[[str], str | None] = lambda text: None
    """The language that a text is really in, if another one shares a file ending with this."""

    @cached_property
    def line_mark(self) -> re.Pattern[str]:
        """Matches the mark of a line comment that stands first on its line."""
        return re.compile(rf"^[ \t]*(?:{self.line_comment}) ?", re.MULTILINE)

    @cached_property
    def block_marks(self) -> re.Pattern[str]:
        """Matches the marks at both ends of a block comment's text."""
        opening, closing = self.block_comment
        return re.compile(rf"\A(?:{opening})[ \t]*|(?:{closing})\Z")

    @cached_property
    def language(self) -> Language:
        return Language(self.load())

    @cached_property
    def patterns(self) -> str:
        return read_queries(self.queries)

    @cached_property
    def query(self) -> Query:
        return Query(self.language, self.patterns)

    def parse(self, source: bytes) -> Tree:
        # A parser cannot be shared between threads, and a new one costs next to nothing.
        tree = Parser(self.language).parse(source)
        _check_depth(tree.root_node)
        return tree


def better_parsed(grammar: Grammar, source: bytes, rewritten: bytes) -> bytes:
    """A rewriting that works around a gap in the grammar is kept only if it mends an error."""
    if rewritten == source or not (errors := _count_errors(grammar, source)):
        return source
    return rewritten if _count_errors(grammar, rewritten) < errors else source


def _count_errors(grammar: Grammar, source: bytes) -> int:
    """The bytes that were not understood."""
    count, waiting = 0, [grammar.parse(source).root_node]
    while waiting:
        node = waiting.pop()
        damaged = [child for child in node.children if child.has_error]
        if node.is_error or (node.has_error and not damaged):
            count += node.end_byte - node.start_byte + 1
        waiting += damaged
    return count


def _check_depth(root: Node) -> None:
    waiting = [(root, MAX_DEPTH)]
    while waiting:
        node, room = waiting.pop()
        if room < 0:
            raise LimitError(f"found code nested more than {MAX_DEPTH:,} levels deep")
        waiting += ((child, room - 1) for child in node.children if child.descendant_count >= room)
