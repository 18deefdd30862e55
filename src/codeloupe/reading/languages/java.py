"""Java."""

import tree_sitter_java

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_java.language, queries=("java.scm",))
