"""How Java is parsed, and its definitions are named."""

import tree_sitter_java

from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_java.language, queries=("java/definitions.scm",))
