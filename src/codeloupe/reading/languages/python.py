"""Python."""

import tree_sitter_python
from tree_sitter import Node

from codeloupe.reading.syntax.grammar import Grammar, text_of


def _docstring(body: Node) -> str:
    if not body.child_count or (statement := body.child(0)).type != "expression_statement":
        return ""
    string = statement.child(0)
    if string.type != "string":
        return ""
    return "".join(text_of(part) for part in string.children if part.type == "string_content")


GRAMMAR = Grammar(load=tree_sitter_python.language, queries=("python.scm",), docstring=_docstring)
