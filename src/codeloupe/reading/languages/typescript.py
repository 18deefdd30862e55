"""TypeScript."""

from dataclasses import replace

import tree_sitter_typescript

from codeloupe.reading.languages import javascript

GRAMMAR = replace(
    javascript.GRAMMAR,
    load=tree_sitter_typescript.language_typescript,
    queries=("typescript.scm", "ecmascript.scm"),
)
