"""PHP."""

import tree_sitter_php

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(
    load=tree_sitter_php.language_php,
    queries=("php.scm",),
    wrappers=frozenset({"const_declaration", "expression_statement"}),
)
