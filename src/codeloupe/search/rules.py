"""The ranking rules. `docs/benchmarks.md` gives what each adds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from codeloupe.search.roles import Role


@dataclass(frozen=True)
class Rules:
    """The first six weigh evidence that is added up. The rest scale that sum."""

    passage: float = 1.0
    """BM25 on the passage."""
    title: float = 0.2
    """BM25 on its heading or the names it defines, which say what it is about."""
    file: float = 0.6
    """BM25 on its whole file: a file on the subject beats a passing mention."""
    path: float = 0.3
    """BM25 on its path: people name files after what they do."""
    definition: float = 1.5
    """It defines a name that the query spells like code."""
    meaning: float = 4.0
    """Cosine of its card with the query, which finds what is said in other words."""

    roles: Mapping[Role, float] = field(
        default_factory=lambda: {
            Role.TEST: 0.5,
            Role.EXAMPLE: 0.6,
            Role.COPY: 0.6,
            Role.CONFIG: 0.75,
            Role.DOCS: 0.75,
            Role.HISTORY: 0.5,
            Role.DATA: 0.5,
        }
    )
    """Implementation comes first, unless the query asks for one of these."""
    same_file: float = 0.75
    """For each better hit from the same file, so that one file does not fill the list."""
    same_page: float = 0.75
    neighbours: int = 150
    floor: float = 0.0
    power: float = 1.0
    prefix: float = 0.0
