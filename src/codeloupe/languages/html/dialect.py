"""The scripts of a page mean what any JavaScript does."""

from codeloupe.languages.javascript.dialect import DIALECT

__all__ = ["DIALECT"]
