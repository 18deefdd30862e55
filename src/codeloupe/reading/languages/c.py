"""C."""

import tree_sitter_c

from codeloupe.reading.languages.c_family import declared_name
from codeloupe.reading.languages.preprocessor import preprocessed
from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(
    load=tree_sitter_c.language,
    queries=("c.scm",),
    wrappers=frozenset({"type_definition"}),
    name_parts=declared_name,
    simplify=preprocessed,
)
