"""Moved to `codeloupe.languages.grammar`."""

from codeloupe.languages.grammar import text_of

__all__ = ["text_of"]
