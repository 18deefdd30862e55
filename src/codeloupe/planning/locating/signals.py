"""All the evidence for one request, as one array over the files for each signal."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from codeloupe.planning.locating.application import endpoint_clues, table_clues
from codeloupe.planning.locating.call_graph import callee_clues, usage
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.frames import frame_clues
from codeloupe.planning.locating.keywords import Keywords, scaled
from codeloupe.planning.locating.model import Clue
from codeloupe.planning.locating.names import name_clues
from codeloupe.planning.locating.paths import Paths, path_clues
from codeloupe.planning.locating.quotes import line_clues, message_clues
from codeloupe.planning.locating.request import Part, Request
from codeloupe.planning.locating.roles import role_factors
from codeloupe.planning.locating.weights import Weights
from codeloupe.text.tokens import terms

FileScores = NDArray[np.float64]

_ADDING_UP = ("name", "pasted")  # several are surer than one; of the others, the best counts
_ONLY_ORDERING = ("tests", "used")
_ONE_OF_SEVERAL = 0.7
_NOT_EDITED = 0.5  # generated files and old migrations repeat the words of the code behind them


@dataclass(frozen=True)
class Signals:
    """Both mappings are keyed by the fields of `Weights`."""

    values: Mapping[str, FileScores]
    clues: Mapping[str, list[Clue]]
    keywords: Keywords
    factors: FileScores
    """Multiplies each file's score, by its role. It is 0 for a file with no evidence."""

    def total(self, weights: Weights) -> FileScores:
        added = [weight * self.values[name] for name, weight in asdict(weights).items()]
        total: FileScores = np.sum(added, axis=0) * self.factors
        return total


def gather_signals(request: Request, code: Codebase) -> Signals:
    paths = Paths(code)
    named = list(name_clues(request, code, paths))
    title = request.text(Part.TITLE)
    clues = {
        "mention": list(path_clues(request.text(Part.TITLE, Part.PROSE, Part.CODE), code, paths)),
        "message": list(message_clues(request, code)),
        "name": named,
        "frame": list(frame_clues(request, code, paths)),
        "pasted": list(line_clues(request, code)),
        "table": list(table_clues(title, code)),
        "endpoint": list(endpoint_clues(title, code)),
        "callee": list(callee_clues(named, code)),
    }
    keywords = Keywords(request, code, [clue.address for clue in (*clues["mention"], *named)])
    factors = role_factors(title, code.roles)
    factors[code.is_generated] *= _NOT_EDITED
    if "migrat" not in terms(title):
        factors[code.is_migration] *= _NOT_EDITED
    # A title that names one file is about that file, whatever its role.
    factors[[clue.file for clue in path_clues(title, code, paths) if clue.strength == 1]] = 1
    relative: dict[str, NDArray[np.floating]] = {
        "passage": keywords.best_passage,
        "file": keywords.files,
        "path": keywords.paths,
        "heading": keywords.best_heading,
        "tests": keywords.named_like_tests() * code.is_code,
        "used": usage(code),
    }
    values = {name: scaled(scores, factors).clip(max=1) for name, scores in relative.items()}
    values |= {
        name: _by_file(found, len(code.files), name in _ADDING_UP) for name, found in clues.items()
    }
    has_evidence = np.any([v > 0 for name, v in values.items() if name not in _ONLY_ORDERING], 0)
    return Signals(values, clues, keywords, factors * has_evidence)


def _by_file(clues: Iterable[Clue], files: int, adds_up: bool) -> FileScores:
    values = np.zeros(files)
    strongest_last = sorted(clues, key=lambda clue: clue.strength)
    for clue in {(clue.file, clue.reason): clue for clue in strongest_last}.values():
        if adds_up:
            values[clue.file] += (1 - values[clue.file]) * clue.strength * _ONE_OF_SEVERAL
        else:
            values[clue.file] = max(values[clue.file], clue.strength)
    return values
