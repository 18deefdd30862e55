"""One source's files, definitions and call graph, with files numbered for use in arrays."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from codeloupe.evidence import Symbol
from codeloupe.graph.model import path_of
from codeloupe.planning.locating.roles import corrected_roles
from codeloupe.search.corpus import ROLES, Member
from codeloupe.search.roles import Role
from codeloupe.storage.content import Field
from codeloupe.storage.keywords import idf
from codeloupe.tools.graphs import SourceGraph
from codeloupe.tools.value_readers import definitions_around

_Derived = TypeVar("_Derived")


class Codebase:
    """Made for one request. `derived` caches values across requests."""

    def __init__(self, graph: SourceGraph) -> None:
        self.generation = graph.generation
        self.graph = graph.calls
        self.files = self.generation.files
        self.roles = self.derived("roles", self._roles)
        self.is_code = self.has_role(Role.CODE)
        self.numbers = self.derived("numbers", self._numbers)
        self._symbols: dict[int, list[Symbol]] = {}
        self._rarities: dict[tuple[str, Field], float] = {}

    def derived(self, name: str, compute: Callable[[], _Derived]) -> _Derived:
        """Cache a value for the life of the index. The value must not refer to the index."""
        return self.generation.derive(f"locating {name}", compute)

    def has_role(self, *roles: Role) -> NDArray[np.bool_]:
        return np.isin(self.roles, [ROLES.index(role) for role in roles])

    def symbols(self, file: int) -> list[Symbol]:
        if file not in self._symbols:
            self._symbols[file] = self.generation.symbols(self.files[file])
        return self._symbols[file]

    def symbol_at(self, file: int, line: int) -> Symbol | None:
        around = definitions_around(self.symbols(file), line)
        return around[-1] if around else None

    def symbol(self, symbol_id: str) -> Symbol | None:
        file = self.numbers[path_of(symbol_id)]
        return next((s for s in reversed(self.symbols(file)) if s.id == symbol_id), None)

    def files_defining(self, name: str) -> list[int]:
        """`name` is bare or `owner.member`, and may differ in case."""
        rows = self.generation.keywords[Field.DEFINES].rows_with(name.casefold())
        return list(dict.fromkeys(self.generation.file_of_row[rows].tolist()))

    def implementation_among(self, files: Iterable[int]) -> list[int]:
        """The implementation files, or all where there is none."""
        files = list(files)
        return [file for file in files if self.is_code[file]] or files

    def rarity(self, term: str, field: Field = Field.FILE) -> float:
        """From 0 for a term that is everywhere to 1 for one that occurs once."""
        if (term, field) not in self._rarities:
            index = self.generation.keywords[field]
            rows = max(index.rows, 1)
            self._rarities[term, field] = idf(len(index.rows_with(term)) or 1, rows) / idf(1, rows)
        return self._rarities[term, field]

    def _numbers(self) -> dict[str, int]:
        return {file.path: number for number, file in enumerate(self.files)}

    def _roles(self) -> NDArray[np.intp]:
        by_path = Member(self.generation, None, is_sample=False).file_roles
        return corrected_roles([f.path for f in self.files], by_path, self.graph.links.imports)
