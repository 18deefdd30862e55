"""What a Vue component means to the call graph."""

from dataclasses import replace
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder
from codeloupe.languages.dialect import child, parts
from codeloupe.languages.facts import MODULE, WILDCARD, Op
from codeloupe.languages.handlers import decorator
from codeloupe.languages.typescript.dialect import DIALECT as TYPESCRIPT_DIALECT


def _options(binder: Binder, group: Node) -> None:
    """The template, the hooks and the other groups all see the members of a group."""
    builder, options = binder.builder, group.parent.parent if group.parent else None
    members = partial(builder.value, group)
    binder.member(MODULE, WILDCARD, members)

    def share() -> None:
        for record in (options, *(child(pair, "value") for pair in parts(options))):
            if record and record != group and record.type == "object":
                op, _, operands = builder.expressions[builder.value(record)]
                if op == Op.DECLARATION:
                    binder.member(operands[0], WILDCARD, members)

    binder.later(share)


DIALECT = replace(
    TYPESCRIPT_DIALECT,
    queries=(*TYPESCRIPT_DIALECT.queries, "vue/component_calls.scm", "vue/calls.scm"),
    handlers={**TYPESCRIPT_DIALECT.handlers, "component": decorator, "options": _options},
    is_component=True,
)
