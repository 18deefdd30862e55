"""How Python is parsed, and its definitions are named."""

import tree_sitter_python
from tree_sitter import Node

from codeloupe.languages.grammar import Grammar, text_of


def _docstring(body: Node) -> str:
    if not body.child_count or (statement := body.child(0)).type != "expression_statement":
        return ""
    string = statement.child(0)
    if string.type != "string":
        return ""
    return "".join(text_of(part) for part in string.children if part.type == "string_content")


GRAMMAR = Grammar(
    load=tree_sitter_python.language,
    queries=("python/definitions.scm",),
    docstring=_docstring,
    line_comment="#+:?",
)
