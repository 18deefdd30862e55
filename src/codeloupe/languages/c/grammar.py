"""How C is parsed, and its definitions are named."""

import re

import tree_sitter_c

from codeloupe.languages.c.declarators import declared_name
from codeloupe.languages.c.preprocessor import preprocessed
from codeloupe.languages.grammar import Grammar

_CPP_ONLY = re.compile(
    r"^[ \t]*+(?:template\s*<|(?:public|protected|private):|using\s+\w+\s*[\w=:]"
    r"|namespace(?:\s+[\w:]+)?\s*\{|(?:enum\s+)?class\s+[\w ]+\s*[{:;]"
    r"|#\s*include\s*<\w+>|[\w \t(<,]*\w::\w)",
    re.MULTILINE,
)


def _other_language(text: str) -> str | None:
    """C++ headers end in `.h` too."""
    return "cpp" if _CPP_ONLY.search(text) else None


GRAMMAR = Grammar(
    load=tree_sitter_c.language,
    queries=("c/definitions.scm",),
    wrappers=frozenset({"type_definition"}),
    name_parts=declared_name,
    simplify=preprocessed,
    other_language=_other_language,
)
