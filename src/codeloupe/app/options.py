"""Checks an argument that has to be one of a few strings."""

from enum import StrEnum
from typing import TypeVar

from codeloupe.errors import CodeloupeError

_Option = TypeVar("_Option", bound=StrEnum)


def option(options: type[_Option], value: str, what: str) -> _Option:
    """`what` names the argument in the error, which lists the choices."""
    try:
        return options(value)
    except ValueError:
        listed = ", ".join(f"“{one}”" for one in options)
        raise CodeloupeError(f"There is no {what} “{value}”. Choose one of {listed}.") from None
