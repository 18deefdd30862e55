"""How C++ is parsed, and its definitions are named."""

import tree_sitter_cpp

from codeloupe.languages.c.declarators import declared_name
from codeloupe.languages.c.preprocessor import preprocessed
from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(
    load=tree_sitter_cpp.language,
    queries=("cpp/definitions.scm", "c/definitions.scm"),
    wrappers=frozenset({"template_declaration", "type_definition"}),
    name_parts=declared_name,
    simplify=preprocessed,
)
