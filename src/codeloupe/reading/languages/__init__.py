"""One module and one query file for each language that has a grammar."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codeloupe.reading.syntax.grammar import Grammar

LANGUAGES = frozenset(
    {
        *("python", "javascript", "typescript", "tsx", "go", "rust", "java", "kotlin", "scala"),
        *("c", "cpp", "csharp", "ruby", "php", "swift", "bash"),
    }
)
"""File type names, each of which is also a module here."""


def grammar_for(language: str, text: str) -> "Grammar":
    """The grammar for a text in one of `LANGUAGES`. It is loaded on first use."""
    if language == "c":
        from codeloupe.reading.languages.c_family import is_cpp

        # Both languages call their headers `.h`.
        language = "cpp" if is_cpp(text) else "c"
    grammar: Grammar = import_module(f"{__name__}.{language}").GRAMMAR
    return grammar
