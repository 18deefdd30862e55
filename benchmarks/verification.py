"""Verification: its error rates, the worth of each exact check, and its speed.

python -m benchmarks.verification score HOME CASES.jsonl...
python -m benchmarks.verification ablate HOME CASES.jsonl...
python -m benchmarks.verification speed HOME CASES.jsonl

HOME holds a source named after each file of cases; see `data/verification/README.md`. `ablate`
leaves out each exact check in turn, with no local model. `speed` checks the file's sentences ten at
a time, against 200 searches for the same sentences.
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codeloupe import Workbench
from codeloupe.verification.checks import CHECKS

SENTENCES, SEARCHES = 10, 200


class Case(NamedTuple):
    source: str
    text: str
    is_true: bool


def read_cases(files: Sequence[Path]) -> list[Case]:
    lines = ((f.stem, line) for f in files for line in f.read_text(encoding="utf-8").splitlines())
    rows = ((source, json.loads(line)) for source, line in lines)
    return [Case(source, row["text"], row["supported"]) for source, row in rows]


def verdicts(bench: Workbench, case: Case) -> set[str]:
    return {sentence.verdict for sentence in bench.verify(case.text, [case.source]).sentences}


def score(bench: Workbench, files: Sequence[Path]) -> None:
    for file in files:
        for is_true in (True, False):
            found = [verdicts(bench, c) for c in read_cases([file]) if c.is_true is is_true]
            confirmed = statistics.fmean(each == {"supported"} for each in found)
            rejected = statistics.fmean("unsupported" in each for each in found)
            print(f"{file.stem:20} {is_true!s:6} confirmed {confirmed:.3f} rejected {rejected:.3f}")


def ablate(bench: Workbench, files: Sequence[Path]) -> None:
    rejected = [case for case in read_cases(files) if "unsupported" in verdicts(bench, case)]
    truths = [case.is_true for case in rejected]
    print(f"all: {truths.count(False)} false, {truths.count(True)} true")
    for at, check in enumerate(list(CHECKS)):
        del CHECKS[at]
        freed = [case.is_true for case in rejected if "unsupported" not in verdicts(bench, case)]
        CHECKS.insert(at, check)
        print(f"only {check.__name__}: {freed.count(False)} false, {freed.count(True)} true")


def speed(bench: Workbench, files: Sequence[Path]) -> None:
    cases = read_cases(files[:1])
    scope, texts = [cases[0].source], [case.text for case in cases]
    batches = [" ".join(texts[at : at + SENTENCES]) for at in range(0, len(texts), SENTENCES)]
    checks = [seconds(partial(bench.verify, batch, scope)) for batch in batches]
    searches = [seconds(partial(bench.search, text.rpartition("(")[0], scope)) for text in texts]
    checking, searching = statistics.median(checks), SEARCHES * statistics.median(searches)
    print(f"checking {checking:.2f} s, searching {searching:.2f} s: {checking / searching:.2f}")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    command, home, *names = sys.argv[1:]
    if command == "ablate":
        os.environ["CODELOUPE_ENTAILMENT"] = "false"
    with Workbench(home) as workbench:
        {"score": score, "ablate": ablate, "speed": speed}[command](workbench, [*map(Path, names)])
