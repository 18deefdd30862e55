"""Score locating with each signal switched off, then with weights fitted on other repositories.

    python -m benchmarks.locating BENCH [--data DIR] [--home DIR]
    python -m benchmarks.locating BENCH --features {development,held-out} [--home DIR]

BENCH is the folder that holds the benchmark's `score.py` and its data. `--home` keeps the indexes
between runs. Every figure is the share of all requests whose file is in the first 1, 3 and 5.
`--features` scores the short requests in `data/features` instead, with the shipped weights.
"""

import argparse
import importlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from codeloupe import Workbench
from codeloupe.planning.locating import new_column
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.request import read_request
from codeloupe.planning.locating.signals import gather_signals
from codeloupe.planning.locating.weights import Weights

Vector = NDArray[np.float64]

SHIPPED = asdict(Weights())
GROUPS = {
    "keywords": ("passage", "file", "path", "heading"),
    "direct evidence": ("mention", "message", "name", "frame", "pasted"),
    "the graph": ("callee", "used"),
}
FEATURES = Path(__file__).with_name("data") / "features"
FEATURE_SETS = {
    "development": ("fastapi-template", "express-realworld", "microblog", "flask"),
    "held-out": ("petclinic", "gin-realworld", "express", "click"),
}
MISSED = 6
FOLDS = 10
RIDGE = 0.3
ROUNDS = 12
LONGEST_STEP = 3


@dataclass(frozen=True)
class Case:
    repository: str
    signals: Vector
    """A row for each file and a column for each signal."""
    wanted: int
    seconds: float


def cases(bench: Workbench, score: Any, run: Any) -> Iterator[Case]:
    for file in run.sets("localize"):
        run.ingest(file.stem)
        graph = bench._app.graphs.of(file.stem)
        bench.locate("warm up", file.stem)
        for row in score.rows(file):
            started = time.process_time()
            bench.locate(row["query"], file.stem)
            seconds = time.process_time() - started
            code = Codebase(graph)
            found = gather_signals(read_request(row["query"]), code)
            signals = np.stack([found.values[name] * found.factors for name in SHIPPED], axis=1)
            wanted = code.numbers[row["relevant"][0]["path"]]
            yield Case(run.spec(file.stem)["package"], signals, wanted, seconds)


def ranks(some: Sequence[Case], weights: Vector) -> list[int]:
    """A tie counts against the wanted file."""
    scores = ((case.signals @ weights, case.wanted) for case in some)
    return [int((score >= score[wanted]).sum()) for score, wanted in scores]


def fitted(some: Sequence[Case]) -> Vector:
    """Softmax regression from zero, by Newton's method."""
    weights = np.zeros(len(SHIPPED))
    for _ in range(ROUNDS):
        gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(weights))
        for case in some:
            scores = case.signals @ weights
            shares = np.exp(scores - scores.max())
            shares /= shares.sum()
            mean = shares @ case.signals
            gradient += mean - case.signals[case.wanted]
            hessian += (case.signals.T * shares) @ case.signals - np.outer(mean, mean)
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1, np.abs(step).max() / LONGEST_STEP)
    return weights


def without(names: Sequence[str]) -> Vector:
    return np.array([0 if name in names else weight for name, weight in SHIPPED.items()])


def show(label: str, found: Sequence[int]) -> None:
    print(f"{label:34}", *(f"{np.mean(np.array(found) <= k):.3f}" for k in (1, 3, 5)))


def report(every: Sequence[Case]) -> None:
    show(f"all signals, {len(every)} requests", ranks(every, without(())))
    for label, names in ({name: (name,) for name in SHIPPED} | GROUPS).items():
        show(f"without {label}", ranks(every, without(names)))
    show("keywords alone", ranks(every, without([*SHIPPED.keys() - GROUPS["keywords"]])))
    left_out: list[int] = []
    for repository in dict.fromkeys(case.repository for case in every):
        weights = fitted([case for case in every if case.repository != repository])
        own = ranks([case for case in every if case.repository == repository], weights)
        show(f"fitted without {repository}"[:34], own)
        left_out += own
    show("each repository left out", left_out)
    median, slowest = np.percentile([case.seconds for case in every], (50, 100))
    print(f"CPU seconds a request, warm: median {median:.3f}, slowest {slowest:.3f}")


def report_features(bench: Workbench, score: Any, run: Any, part: str) -> None:
    """Any of a request's files is right. Only the misses of the development sets are shown."""
    every: list[int] = []
    for name in FEATURE_SETS[part]:
        run.ingest(name)
        own = []
        for row in score.rows(FEATURES / f"{name}.jsonl"):
            paths = [found.path for found in bench.locate(row["query"], name, k=MISSED - 1)]
            right = (rank for rank, path in enumerate(paths, 1) if path in row["files"])
            own.append(next(right, MISSED))
            if own[-1] > 1 and part == "development":
                print(f"    {own[-1]}: {row['query']} -> {paths[:3]}")
        show(name, own)
        every += own
    show(f"{len(every)} requests", every)


def report_columns() -> None:
    """The classifier of requests for a new column, with each tenth of its examples left out."""
    examples = new_column.examples()
    taken: dict[bool, list[bool]] = {True: [], False: []}
    for fold in range(FOLDS):
        weights = new_column.fit([one for at, one in enumerate(examples) if at % FOLDS != fold])
        for label, said in examples[fold::FOLDS]:
            taken[label].append(new_column.log_odds(said, weights) > 0)
    for label, name in ((True, "requests for a column"), (False, "other requests")):
        print(f"read as a new column: {sum(taken[label])} of {len(taken[label])} {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Score locating without each signal.")
    parser.add_argument("bench", type=Path)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--features", choices=FEATURE_SETS)
    options = parser.parse_args()
    sys.path.insert(0, str(options.bench))
    score = importlib.import_module("score")
    os.environ["CODELOUPE_EMBEDDINGS"] = "false"
    with (
        tempfile.TemporaryDirectory() as scratch,
        Workbench(options.home or Path(scratch)) as bench,
    ):
        run = score.Run(bench, options.data or score.OPEN_DATA, [], False, Path(scratch))
        if options.features:
            report_features(bench, score, run, options.features)
            report_columns()
        else:
            report(list(cases(bench, score, run)))


if __name__ == "__main__":
    main()
