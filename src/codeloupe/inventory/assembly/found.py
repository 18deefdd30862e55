"""The findings of all frameworks."""

from collections import defaultdict
from typing import Any, TypeVar

from codeloupe.inventory.findings import Finding

_Finding = TypeVar("_Finding")


class Found:
    def __init__(self) -> None:
        self._by_type: dict[type, list[tuple[str, Any]]] = defaultdict(list)

    def add(self, framework: str, finding: Finding) -> None:
        self._by_type[type(finding)].append((framework, finding))

    def named(self, finding_type: type[_Finding]) -> list[tuple[str, _Finding]]:
        """The findings of a type, each with the name of its framework."""
        return self._by_type[finding_type]

    def of(self, finding_type: type[_Finding]) -> list[_Finding]:
        return [finding for _, finding in self.named(finding_type)]
