"""A property that is computed once. Python 3.11's `cached_property` takes a lock each time."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class once(Generic[_Value]):  # noqa: N801
    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, owner: object, _: type) -> _Value:
        value = owner.__dict__[self._name] = self._compute(owner)
        return value
