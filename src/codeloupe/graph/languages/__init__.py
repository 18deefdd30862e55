"""A dialect and a query for each language that has a grammar."""

from functools import cache
from importlib import import_module

from codeloupe.graph.dialect import Dialect


@cache
def dialect_for(language: str) -> Dialect:
    dialect: Dialect = import_module(f"{__name__}.{language}").DIALECT
    return dialect
