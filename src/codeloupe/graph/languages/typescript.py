"""TypeScript."""

from dataclasses import replace

from codeloupe.graph.languages import javascript

DIALECT = replace(javascript.DIALECT, queries=("typescript.scm", "ecmascript.scm"))
