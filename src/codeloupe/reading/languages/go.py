"""Go."""

import tree_sitter_go

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(
    load=tree_sitter_go.language,
    queries=("go.scm",),
    wrappers=frozenset({"type_declaration", "const_declaration", "var_declaration"}),
)
