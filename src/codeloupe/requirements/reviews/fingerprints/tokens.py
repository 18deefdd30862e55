"""Code as a list of tokens that changes when its meaning does, and not with its formatting."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, is_token_subtype
from pygments.util import ClassNotFound
from tree_sitter import Node

from codeloupe.languages.grammar import text_of

_ECMASCRIPT = frozenset({"javascript", "typescript", "tsx"})
# In the other languages, line breaks or indentation shape the tree, so its shape is recorded.
_FREE_FORM = frozenset({"c", "cpp", "csharp", "java", "php", "rust"})
# Languages with no grammar here, in which indentation means nothing.
_FREE_FORM_WITHOUT_GRAMMAR = _FREE_FORM | {
    *("clojure", "css", "dart", "elixir", "erlang", "graphql", "groovy", "html", "ini", "jinja"),
    *("julia", "less", "lisp", "lua", "objective-c", "pascal", "perl", "powershell", "prisma"),
    *("properties", "protobuf", "r", "solidity", "sql", "svelte", "terraform", "vb", "vue"),
    *("xml", "zig", "javascript", "typescript", "tsx", "go", "kotlin", "swift", "ruby", "bash"),
}
_LEXERS = {"notebook": "python", "starlark": "python", "svelte": "html", "astro": "html"}

_TUPLES = frozenset(
    {"tuple", "tuple_pattern", "tuple_expression", "expression_list", "pattern_list"}
)
_OPTIONAL_PARENTHESES = frozenset(
    {"parenthesized_expression", "tuple", "tuple_pattern", "import_from_statement", "with_clause"}
)
_TEXTS = frozenset(
    {"heredoc_body", "heredoc", "nowdoc", "regex", "text_block", "format_specifier"}
    | {"char_literal", "character_literal", "rune_literal"}
)
_INTERPOLATIONS = frozenset({"interpolation", "template_substitution"})
_QUOTED = re.compile(r"""(?P<prefix>[A-Za-z]{0,2})(?P<quote>['"]{3}|['"])(?P<body>.*)\2""", re.S)
_ESCAPE = re.compile(r"""\\(['"])|\\.""", re.S)
_WORD_OR_SIGN = re.compile(r"\w+|\S")


class Span(NamedTuple):
    """A range of bytes in a file."""

    start: int
    end: int

    @classmethod
    def of(cls, node: Node) -> "Span":
        return cls(node.start_byte, node.end_byte)

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


def nodes_in(root: Node, span: Span) -> Iterator[Node]:
    """The largest nodes that lie within a span, in order."""
    waiting = [root.descendant_for_byte_range(*span) or root]
    while waiting:
        node = waiting.pop()
        if span.holds(Span.of(node)):
            yield node
        elif node.start_byte < span.end and span.start < node.end_byte:
            waiting += reversed(node.children)


def is_comment(node: Node) -> bool:
    """A statement that is only a string is a docstring."""
    if node.type == "expression_statement" and node.child_count == 1:
        return node.children[0].type == "string"
    return node.type.endswith("comment") or node.type == "line_continuation"


def is_string(node: Node) -> bool:
    return node.is_named and (
        node.type in _TEXTS
        or (
            node.type.endswith(("string", "string_literal", "string_expression"))
            and node.type != "concatenated_string"
        )
    )


def tree_tokens(root: Node, span: Span, language: str, omitted: Sequence[Span] = ()) -> list[str]:
    """Each node with several children is followed by their number, which encodes the nesting."""

    def counts(node: Node) -> bool:
        return not (is_comment(node) or any(hole.holds(Span.of(node)) for hole in omitted))

    tokens: list[str] = []
    waiting: list[Node | str] = [*filter(counts, nodes_in(root, span))]
    waiting.reverse()
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            tokens.append(node)
        elif is_string(node):
            code = [child for child in node.children if child.type in _INTERPOLATIONS]
            tokens.append(_with_one_kind_of_quote("\0".join(_between(node, code)), language))
            waiting += reversed(code)
        elif node.type == "preproc_arg":  # the grammar leaves a macro's body unparsed
            tokens += lexed_tokens(text_of(node).replace("\\\n", " "), language)
        elif not node.child_count:
            tokens += text_of(node).split()
        else:
            children = _significant(node, list(filter(counts, node.children)), language)
            # Some grammars give part of a node's text to none of its children.
            tokens += re.findall(r"[^\s;\\]+", " ".join(_between(node, node.children)))
            if len(children) > 1 and language not in _FREE_FORM:
                waiting.append(f"\0{len(children)}")
            waiting += reversed(children)
    return tokens


def lexed_tokens(text: str, language: str) -> list[str]:
    """For a language with no grammar. Each line's depth is a token, where it may matter."""
    tokens: list[str] = []
    indents, indent = [0], ""
    at_line_start = keeps_depth = language not in _FREE_FORM_WITHOUT_GRAMMAR
    for is_text, piece in _code_and_strings(text, language):
        for line in [piece] if is_text else piece.splitlines(keepends=True):
            if at_line_start and not is_text:
                indent += line[: len(line) - len(line.lstrip())]
            if at_line_start and line.strip():
                tokens.append(f"\0{_depth(indents, len(indent.expandtabs()))}")
                at_line_start = False
            tokens += [line] if is_text else _WORD_OR_SIGN.findall(line)
            if line.endswith("\n") and not is_text:
                at_line_start, indent = keeps_depth, ""
    return tokens


def _between(node: Node, children: Sequence[Node]) -> list[str]:
    """A node's text before, between and after some of its children."""
    text, edges = node.text or b"", [0]
    edges += (edge - node.start_byte for child in children for edge in Span.of(child))
    pairs = zip(edges[::2], [*edges[1::2], len(text)], strict=True)
    return [text[start:end].decode(errors="replace") for start, end in pairs]


def _code_and_strings(text: str, language: str) -> Iterator[tuple[bool, str]]:
    """Runs of text without the comments, each with whether it is a string."""
    try:
        lexer = get_lexer_by_name(_LEXERS.get(language, language), stripnl=False)
    except ClassNotFound:
        yield False, text
        return
    pieces = []
    for kind, value in lexer.get_tokens(text):
        is_directive = kind in (Comment.Preproc, Comment.PreprocFile)
        if kind is String.Doc or (is_token_subtype(kind, Comment) and not is_directive):
            pieces.append((False, "\n" if value.endswith("\n") else ""))
        else:
            pieces.append((is_token_subtype(kind, String), value))
    for is_text, run in groupby(pieces, key=lambda piece: piece[0]):
        yield is_text, "".join(value for _, value in run)


def _depth(indents: list[int], width: int) -> int:
    while indents[-1] > width:
        indents.pop()
    if indents[-1] < width:
        indents.append(width)
    return len(indents)


def _significant(node: Node, children: list[Node], language: str) -> list[Node]:
    """Without the punctuation that formatters add and remove."""
    kind, named = node.type, sum(child.is_named for child in children)
    optional = {"\n", "\0"}
    if language not in _FREE_FORM:
        is_lone_parameter = kind == "formal_parameters" and named == 1
        if kind in _OPTIONAL_PARENTHESES or is_lone_parameter:
            optional |= {"(", ")"} if named else set()
        if not (kind.startswith(("for", "c_style_for")) or kind == "empty_statement"):
            optional.add(";")
    kept = [child for child in children if child.is_named or child.type not in optional]
    makes_a_tuple = named == 1 if kind in _TUPLES else kind == "subscript" and named == 2
    if not makes_a_tuple:
        last = -2 if kept and kept[-1].type in (")", "]", "}", ">") else -1
        if len(kept) >= -last and kept[last].type == ",":
            del kept[last]
    return kept


def _with_one_kind_of_quote(literal: str, language: str) -> str:
    if not (quoted := _QUOTED.fullmatch(literal)):
        return literal
    prefix, body = quoted["prefix"].lower(), quoted["body"]
    if language == "python" or language in _ECMASCRIPT:
        if "r" not in prefix:
            body = _ESCAPE.sub(lambda escape: escape[1] or escape[0], body)
    elif language not in ("ruby", "php", "bash") or re.search(r"[\\$#`]", body):
        return literal
    return f'{prefix}"{body}"'
