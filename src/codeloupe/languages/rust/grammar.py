"""How Rust is parsed, and its definitions are named."""

import re

import tree_sitter_rust

from codeloupe.languages.grammar import Grammar, blanked

_MACRO_AROUND_ITEMS = re.compile(
    rb"^([ \t]*)[\w:]+! *\{$"
    rb"(?=\s*(?://|#\[|(?:pub|fn|async|unsafe|impl|struct|enum|trait|mod|use|const|type)\b))",
    re.MULTILINE,
)
# Marks of a template, or of a macro with a syntax of its own.
_NOT_PLAIN_RUST = re.compile(rb"^[^/\n]*(?:\$\w|#[a-z(]|static ref )", re.MULTILINE)


def _unwrapped(source: bytes) -> bytes:
    """Blank `name! {` and its `}` around plain items, which the grammar would not look into."""
    if b"! {\n" not in source:
        return source
    result = bytearray(source)
    for opening in _MACRO_AROUND_ITEMS.finditer(source):
        closing = b"\n" + opening[1] + b"}"
        end = source.find(closing, opening.end())
        if end >= 0 and not _NOT_PLAIN_RUST.search(source, opening.end(), end):
            result[opening.start() : opening.end()] = blanked(opening[0])
            result[end : end + len(closing)] = blanked(closing)
    return bytes(result)


GRAMMAR = Grammar(
    load=tree_sitter_rust.language, queries=("rust/definitions.scm",), simplify=_unwrapped
)
