"""How TypeScript is parsed, and its definitions are named."""

from dataclasses import replace

import tree_sitter_typescript

from codeloupe.languages.javascript.grammar import GRAMMAR as JAVASCRIPT_GRAMMAR

GRAMMAR = replace(
    JAVASCRIPT_GRAMMAR,
    load=tree_sitter_typescript.language_typescript,
    queries=("typescript/definitions.scm", "javascript/common_definitions.scm"),
)
