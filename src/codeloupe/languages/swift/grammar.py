"""How Swift is parsed, and its definitions are named."""

import tree_sitter_swift

from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_swift.language, queries=("swift/definitions.scm",))
