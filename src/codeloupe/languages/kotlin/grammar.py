"""How Kotlin is parsed, and its definitions are named."""

import tree_sitter_kotlin

from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_kotlin.language, queries=("kotlin/definitions.scm",))
