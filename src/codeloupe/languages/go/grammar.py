"""How Go is parsed, and its definitions are named."""

import tree_sitter_go

from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(
    load=tree_sitter_go.language,
    queries=("go/definitions.scm",),
    wrappers=frozenset({"type_declaration", "const_declaration", "var_declaration"}),
)
