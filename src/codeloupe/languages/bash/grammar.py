"""How Bash is parsed, and its definitions are named."""

import tree_sitter_bash

from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(
    load=tree_sitter_bash.language,
    queries=("bash/definitions.scm",),
    wrappers=frozenset({"declaration_command"}),
    line_comment="#+:?",
)
