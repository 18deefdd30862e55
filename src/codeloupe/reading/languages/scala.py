"""Scala."""

import tree_sitter_scala

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_scala.language, queries=("scala.scm",))
