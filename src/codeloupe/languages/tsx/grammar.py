"""How TSX is parsed, and its definitions are named."""

from dataclasses import replace

import tree_sitter_typescript

from codeloupe.languages.typescript.grammar import GRAMMAR as TYPESCRIPT_GRAMMAR

GRAMMAR = replace(TYPESCRIPT_GRAMMAR, load=tree_sitter_typescript.language_tsx)
