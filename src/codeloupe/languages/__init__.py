"""The programming languages that are parsed. Every folder here is one, named as its file type.

    __init__.py      FILES, the patterns of its file names. It is imported at start-up, so it
                     imports nothing.
    grammar.py       GRAMMAR, with definitions.scm: the parser, and how to find definitions
    dialect.py       DIALECT, with calls.scm: what the syntax means to the call graph
    modules.py       only if imports name modules in a way of their own: a ModuleFinder

The modules beside the folders declare what these files are written with. docs/extending.md has
the recipe.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # These import tree-sitter, which most processes never need.
    from codeloupe.languages.dialect import Dialect
    from codeloupe.languages.grammar import Grammar

LANGUAGES = frozenset(found.name for found in iter_modules(__path__) if found.ispkg)


def file_patterns() -> dict[str, str]:
    """Each language's file names: `*.ext` or a whole name, in lower case, separated by spaces."""
    return {name: import_module(f"{__name__}.{name}").FILES for name in sorted(LANGUAGES)}


def language_of(file_type: str, text: str) -> str:
    """The language of a text whose file type is in `LANGUAGES`. A `.h` file may hold C++."""
    return _grammar(file_type).other_language(text) or file_type


def grammar_for(file_type: str, text: str) -> "Grammar":
    """The grammar for a text whose file type is in `LANGUAGES`. It is loaded on first use."""
    return _grammar(language_of(file_type, text))


@cache
def dialect_for(language: str) -> "Dialect":
    dialect: Dialect = import_module(f"{__name__}.{language}.dialect").DIALECT
    return dialect


@cache
def _grammar(language: str) -> "Grammar":
    grammar: Grammar = import_module(f"{__name__}.{language}.grammar").GRAMMAR
    return grammar
