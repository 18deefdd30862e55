"""What a Svelte component means to the call graph."""

from dataclasses import replace

from codeloupe.languages.handlers import decorator
from codeloupe.languages.typescript.dialect import DIALECT as TYPESCRIPT_DIALECT

DIALECT = replace(
    TYPESCRIPT_DIALECT,
    queries=(*TYPESCRIPT_DIALECT.queries, "vue/component_calls.scm"),
    handlers={**TYPESCRIPT_DIALECT.handlers, "component": decorator},
    is_component=True,
)
