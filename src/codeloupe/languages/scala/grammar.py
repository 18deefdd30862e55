"""How Scala is parsed, and its definitions are named."""

import tree_sitter_scala

from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_scala.language, queries=("scala/definitions.scm",))
