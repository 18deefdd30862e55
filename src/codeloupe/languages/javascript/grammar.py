"""How JavaScript is parsed, and its definitions are named."""

import tree_sitter_javascript
from tree_sitter import Node

from codeloupe.languages.grammar import Grammar, text_of

# Assigning to a member of these says nothing about whom the function belongs to.
_NOT_OWNERS = frozenset({"exports", "globalThis", "module", "prototype", "this", "window"})


def _name_parts(node: Node) -> list[str]:
    """`Foo.prototype.bar` is `Foo.bar`, and `exports.run` is `run`."""
    if node.type != "member_expression":
        return [text_of(node).strip("'\"")]
    *owners, name = (part.strip() for part in text_of(node).split("."))
    if not all(owner.replace("$", "_").isidentifier() for owner in owners):
        return [name]
    return [*(owner for owner in owners if owner not in _NOT_OWNERS), name]


GRAMMAR = Grammar(
    load=tree_sitter_javascript.language,
    queries=("javascript/definitions.scm", "javascript/common_definitions.scm"),
    wrappers=frozenset(
        {
            "ambient_declaration",
            "export_statement",
            "expression_statement",
            "lexical_declaration",
            "variable_declaration",
        }
    ),
    name_parts=_name_parts,
)
