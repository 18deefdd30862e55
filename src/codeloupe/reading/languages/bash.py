"""Bash."""

import tree_sitter_bash

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(
    load=tree_sitter_bash.language,
    queries=("bash.scm",),
    wrappers=frozenset({"declaration_command"}),
)
