"""How Kotlin is parsed, and its definitions are named."""

import re

import tree_sitter_kotlin

from codeloupe.languages.grammar import Grammar, better_parsed

_BODY_ON_ONE_LINE = re.compile(rb"\b(?:class|object|interface)\b[^\n{]{0,400}\{[^\n]*\}")
_BEFORE_BRACE = re.compile(rb"(?<=[^\s{;]) (?=\})")
_BARE_CLASS = re.compile(rb"\n((?:\w+ )?class \w+) \{([\r\n]+)[ \t]")
_TWO_DOLLARS = re.compile(rb'\$\$("[^"\n$]*)(\$[^"\n]*"|")')


def _simplified(source: bytes) -> bytes:
    """The grammar lacks `$$"${a}"`, in which one dollar is plain text. No byte may move."""

    def escaped(found: re.Match[bytes]) -> bytes:
        rest = found[2][:1] + found[2][1:].replace(b"$", b"_")
        return (found[1] + (b"\\" if rest != b'"' else b"") + rest).rjust(len(found[0]))

    plain = _TWO_DOLLARS.sub(escaped, source)
    return _with_brackets(_with_semicolons(better_parsed(GRAMMAR, source, plain)))


def _with_brackets(source: bytes) -> bytes:
    """After an annotation, the grammar may take `class A {}` for a call, but not `class A() {}`.

    The room comes from the next line's indentation.
    """
    if not _BARE_CLASS.search(source):
        return source
    mended = bytearray(source)
    for node in GRAMMAR.parse(source).root_node.children:
        if node.type == "annotated_expression":
            for found in _BARE_CLASS.finditer(source, node.start_byte, node.end_byte):
                mended[found.end(1) : found.end()] = b"(){" + found[2]
    return bytes(mended)


def _with_semicolons(source: bytes) -> bytes:
    """The grammar wants a line feed or a semicolon after a type's last member."""
    ended = _BODY_ON_ONE_LINE.sub(lambda found: _BEFORE_BRACE.sub(b";", found[0]), source)
    return better_parsed(GRAMMAR, source, ended)


GRAMMAR: Grammar = Grammar(
    load=tree_sitter_kotlin.language,
    queries=("kotlin/definitions.scm",),
    simplify=_simplified,
)
