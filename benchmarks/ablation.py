"""Score the ranking with each rule switched off in turn.

    python -m benchmarks.ablation BENCH [--home FOLDER] [--suites NAME...]

BENCH is the folder that holds the benchmark's `score.py` and its data.
"""

import argparse
import importlib
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from codeloupe import Workbench
from codeloupe.search.rules import Rules

FIGURES = {"search": "ndcg@10", "questions": "ndcg@10", "pages": "hit@5"}
SWITCHED_OFF: dict[str, Any] = {"document_name": 1.0, "same_file": 1.0, "roles": {}}


def variants() -> Iterator[tuple[str, Rules]]:
    yield "all rules", Rules()
    for field in fields(Rules):
        off: dict[str, Any] = {field.name: SWITCHED_OFF.get(field.name, 0.0)}
        yield f"without {field.name}", replace(Rules(), **off)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the ranking without each rule.")
    parser.add_argument("bench", type=Path)
    parser.add_argument("--home", type=Path, help="a home folder to reuse between runs")
    parser.add_argument("--suites", nargs="+", choices=FIGURES, default=list(FIGURES))
    given = parser.parse_args()
    sys.path.insert(0, str(given.bench))
    score = importlib.import_module("score")
    for suite in given.suites:
        with (
            tempfile.TemporaryDirectory() as scratch,
            Workbench(given.home or Path(scratch, "home")) as bench,
        ):
            unanswered = SimpleNamespace(status="declined", citations=())
            ranking_only = SimpleNamespace(
                ingest=bench.ingest, search=bench.search, ask=lambda *_, said=unanswered, **__: said
            )
            run = score.Run(ranking_only, score.OPEN_DATA, [], False, Path(scratch))
            for name, rules in variants():
                bench._app.searcher.rules = rules
                means = score.means([figures for _, figures in score.SUITES[suite](run)])
                print(f"{suite:10} {name:24} {means[FIGURES[suite]]:.3f}", flush=True)
                ranking_only.ingest = lambda *_, **__: None  # once is enough


if __name__ == "__main__":
    main()
