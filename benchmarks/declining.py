"""Fit the weights in `answering/absence.py`, and cross-validate them by code base.

    python -m benchmarks.declining BENCH [--home FOLDER]

BENCH is the folder that holds the benchmark's `corpora.py` and its data. Its `questions` are used
with those in `data/answerable.txt`. The last lines say how Ask itself does on the latter.
"""

import argparse
import importlib
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codeloupe import Workbench
from codeloupe.answering.absence import Features, absence
from codeloupe.answering.findings import Lookup, look_up
from codeloupe.ingestion.samples import sample_folders
from codeloupe.search.query import plain_query

Array = NDArray[np.float64]

PENALTY = 3.3
CAUTION = 0.2
"""Taken off the bias, since declining a good question costs more than answering a bad one."""


class Case(NamedTuple):
    source: str
    question: str
    is_absent: bool


def own_cases() -> Iterator[Case]:
    source = ""
    for line in (Path(__file__).parent / "data/answerable.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            source = line.strip("[]")
        elif line.startswith(("+", "-")):
            yield Case(source, line[2:], line[0] == "-")


def suite_cases(bench: Path) -> Iterator[Case]:
    for file in sorted(bench.glob("data/questions/*.jsonl")):
        for row in map(json.loads, file.read_text("utf-8").splitlines()):
            yield Case(file.stem, row["query"], not row["relevant"])


def location(name: str, bench: Path, scratch: Path) -> Path:
    if name == "rfps":
        notes = shutil.ignore_patterns("*.md")
        return Path(shutil.copytree(bench / "data/documents", scratch / name, ignore=notes))
    known = {folder.name: folder for folder in sample_folders()}
    known["squad-alps"] = bench / "data/pages/alps_wiki.pdf"
    corpora = importlib.import_module("corpora")
    return known.get(name) or Path(corpora.corpus_path(name, corpora.load_manifest()[name]))


def features_of(case: Case, workbench: Workbench) -> Features | None:
    app = workbench._app
    records = app.store.in_scope([case.source])
    (finding,) = look_up([Lookup(plain_query(case.question))], app.searcher, records)
    if finding.is_exact or not records[0].symbols:
        return None
    found = absence(finding, app.searcher, records)
    return found.features if found else None


def fit(features: Array, absent: Array) -> Array:
    """Logistic regression on standardised features, by Newton's method. The bias comes last."""
    mean, spread = features.mean(axis=0), features.std(axis=0)
    x = np.column_stack([(features - mean) / spread, np.ones(len(features))])
    penalty = np.diag([*[PENALTY] * len(mean), 0])
    weights = np.zeros(x.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = x.T * (chance * (1 - chance)) @ x + penalty
        weights -= np.linalg.solve(curvature, x.T @ (chance - absent) + penalty @ weights)
    slopes = weights[:-1] / spread
    return np.append(slopes, weights[-1] - slopes @ mean - CAUTION)


def report(title: str, absent: NDArray[np.bool_], declined: NDArray[np.bool_]) -> None:
    kept, caught = 1 - declined[~absent].mean(), declined[absent].mean()
    print(f"{title}: {kept:.2f} of {sum(~absent)} answered, {caught:.2f} of {sum(absent)} declined")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights for declining.")
    parser.add_argument("bench", type=Path)
    parser.add_argument("--home", type=Path, help="a home folder to reuse between runs")
    given = parser.parse_args()
    sys.path.insert(0, str(given.bench))
    own, suite = list(own_cases()), list(suite_cases(given.bench))
    with tempfile.TemporaryDirectory() as scratch, Workbench(given.home or scratch) as workbench:
        for name in {case.source for case in own + suite} - {s.name for s in workbench.sources()}:
            workbench.ingest(location(name, given.bench, Path(scratch)), name)
        judged = {
            case: features for case in own + suite if (features := features_of(case, workbench))
        }
        x = np.array(list(judged.values()), dtype=float)
        absent = np.array([case.is_absent for case in judged])
        sources = np.array([case.source for case in judged])
        declined = np.zeros(len(x), dtype=bool)
        for source in set(sources):
            weights = fit(x[sources != source], absent[sources != source])
            declined[sources == source] = x[sources == source] @ weights[:-1] + weights[-1] > 0
        *slopes, bias = fit(x, absent).round(2).tolist()
        print(Features(*slopes), f"bias={bias}")
        is_own = np.array([case in own for case in judged])
        report("left out, the suite", absent[~is_own], declined[~is_own])
        report("left out, our own", absent[is_own], declined[is_own])
        has_code = {source.name: bool(source.symbols) for source in workbench.sources()}
        for title, wanted in (("Ask, code", True), ("Ask, documents", False)):
            cases = [case for case in own if has_code[case.source] == wanted]
            answers = [workbench.ask(case.question, [case.source]) for case in cases]
            declined = np.array([answer.status == "declined" for answer in answers])
            report(title, np.array([case.is_absent for case in cases]), declined)


if __name__ == "__main__":
    main()
