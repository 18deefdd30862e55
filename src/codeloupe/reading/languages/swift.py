"""Swift."""

import tree_sitter_swift

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_swift.language, queries=("swift.scm",))
