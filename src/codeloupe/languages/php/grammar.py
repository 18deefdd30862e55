"""How PHP is parsed, and its definitions are named."""

import tree_sitter_php

from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(
    load=tree_sitter_php.language_php,
    queries=("php/definitions.scm",),
    wrappers=frozenset({"const_declaration", "expression_statement"}),
    line_comment="//[/!]*|#+:?",
)
