"""Moved to `codeloupe.languages`."""

from codeloupe.languages import LANGUAGES, grammar_for

__all__ = ["LANGUAGES", "grammar_for"]
