"""What the syntax of TSX means to the call graph."""

from dataclasses import replace

from codeloupe.languages.typescript.dialect import DIALECT as TYPESCRIPT_DIALECT

DIALECT = replace(
    TYPESCRIPT_DIALECT, queries=(*TYPESCRIPT_DIALECT.queries, "javascript/jsx_calls.scm")
)
