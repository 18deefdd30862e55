"""What the syntax of TypeScript means to the call graph."""

from dataclasses import replace

from codeloupe.languages.javascript.dialect import DIALECT as JAVASCRIPT_DIALECT

DIALECT = replace(
    JAVASCRIPT_DIALECT, queries=("typescript/calls.scm", "javascript/common_calls.scm")
)
