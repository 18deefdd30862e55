"""TypeScript with JSX."""

from dataclasses import replace

import tree_sitter_typescript

from codeloupe.reading.languages import typescript

GRAMMAR = replace(typescript.GRAMMAR, load=tree_sitter_typescript.language_tsx)
