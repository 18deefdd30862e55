"""Kotlin."""

import tree_sitter_kotlin

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_kotlin.language, queries=("kotlin.scm",))
