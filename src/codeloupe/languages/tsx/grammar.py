"""How TSX is parsed, and its definitions are named."""

from dataclasses import replace

import tree_sitter_typescript

from codeloupe.languages.grammar import Grammar
from codeloupe.languages.typescript.grammar import GRAMMAR as TYPESCRIPT_GRAMMAR
from codeloupe.languages.typescript.grammar import simplified

GRAMMAR: Grammar = replace(
    TYPESCRIPT_GRAMMAR,
    load=tree_sitter_typescript.language_tsx,
    simplify=lambda source: simplified(source, GRAMMAR),
)
