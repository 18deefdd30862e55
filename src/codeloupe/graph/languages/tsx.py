"""TypeScript with JSX."""

from dataclasses import replace

from codeloupe.graph.languages import typescript

DIALECT = replace(typescript.DIALECT, queries=(*typescript.DIALECT.queries, "jsx.scm"))
