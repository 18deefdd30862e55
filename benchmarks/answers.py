"""Fit the weights in `quoting/weights.json`, and score Ask on sources that are already indexed.

    python -m benchmarks.answers {rank,calibrate,score,speed} BENCH HOME [DATA...]

BENCH is the benchmark's folder. HOME holds its `answers`, `questions` and `pages` sources, and
those of `data/answers/development`, each under its own name. `rank` fits the ranker, and
`calibrate` the chances of an absent and of a right answer. Each prints its figures with one source
left out in turn. Run `rank` twice, since each stage chooses what the next one reads.
"""

import argparse
import importlib
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from codeloupe import Workbench
from codeloupe.answering import confidence, pipeline
from codeloupe.answering.model import Answer, Status
from codeloupe.answering.state import State
from codeloupe.quoting import weights
from codeloupe.quoting.model import Ranked, Shape

Array = NDArray[np.float64]
Features = Mapping[str, float]

DEVELOPMENT = Path(__file__).parent / "data/answers/development"
PLACE_ONLY = 0.6
"""The weight of a question whose label is a file or a page, and not the answer's words."""
ROOM, ROOM_A_FACT = 150, 220  # characters
RANK_PENALTY, CHANCE_PENALTY = 0.6, 0.4
POINTER = ("stated", "stated, for a short answer")


class Case(NamedTuple):
    source: str
    row: dict[str, Any]

    @property
    def is_absent(self) -> bool:
        return not (self.row.get("facts") or self.row.get("relevant"))

    @property
    def weight(self) -> float:
        return 1 if "facts" in self.row else PLACE_ONLY

    @property
    def places(self) -> set[tuple[str, int | None]]:
        labels = self.row["relevant"] + self.row.get("secondary", [])
        return {(label["path"], label.get("page")) for label in labels}


def cases(*folders: Path) -> list[Case]:
    return [
        Case(file.stem, json.loads(line))
        for folder in folders
        for file in sorted(folder.glob("*.jsonl"))
        for line in file.read_text("utf-8").splitlines()
    ]


def asked(bench: Workbench, case: Case) -> State:
    """The pipeline's last state, which has the ranking."""
    states: list[State] = []
    run = pipeline.run

    def recorded(start: State) -> Iterator[State]:
        for state in run(start):
            states.append(state)
            yield state

    with patch.object(pipeline, "run", recorded):
        bench.ask(case.row["query"], [case.source])
    return states[-1]


def is_right(score: Any, case: Case, answer: Answer) -> bool:
    if case.is_absent or answer.status is Status.DECLINED:
        return case.is_absent and answer.status is Status.DECLINED
    if "facts" in case.row:
        return bool(score.states_facts(answer.text, case.row, "code"))
    return any((p.path, p.page) in case.places for p in score.without_prose(answer.citations)[:3])


def worth(score: Any, case: Case, one: Ranked) -> float:
    place = one.snippet.place
    if "facts" not in case.row:
        is_list = one.snippet.shape is Shape.LIST  # a page's label says nothing for its lists
        return float((place.path, place.page) in case.places) / (1 + is_list)
    name = one.snippet.symbol.qualified if one.snippet.symbol else ""
    text = score.spaced(f"{name} {one.snippet.text} {place.path}")
    found = [any(score.spaced(form) in text for form in fact) for fact in case.row["facts"]]
    room = ROOM + ROOM_A_FACT * len(found)  # or a whole list would always be worth the most
    return float((sum(found) / len(found)) ** 2 * min(1, room / len(one.snippet.text)) ** 2)


def matrix(rows: Sequence[Features], names: Sequence[str]) -> Array:
    return np.array([[row.get(name, 0) for name in names] for row in rows], dtype=np.float64)


def newton(size: int, penalty: float, step: Callable[[Array], tuple[Array, Array]]) -> Array:
    found = np.zeros(size)
    for _ in range(25):
        gradient, curvature = step(found)
        found -= 0.7 * np.linalg.solve(
            curvature + penalty * np.eye(size), gradient + penalty * found
        )
    return found


def fit_ranker(lists: Sequence[tuple[Array, Array, float]]) -> Array:
    """Raise the softmax share of each question's right snippets."""

    def step(found: Array) -> tuple[Array, Array]:
        gradient, curvature = np.zeros(len(found)), np.zeros((len(found), len(found)))
        for features, worths, weight in lists:
            shares = np.exp((logits := features @ found) - logits.max())
            shares /= shares.sum()
            wanted = shares * worths / (shares @ worths)
            gradient += weight * features.T @ (shares - wanted)
            centred = features - shares @ features
            curvature += weight * centred.T @ (centred * shares[:, None])
        return gradient, curvature

    return newton(lists[0][0].shape[1], RANK_PENALTY, step)


def fit_chance(features: Array, outcomes: Array, weight: Array) -> Array:
    def step(found: Array) -> tuple[Array, Array]:
        chances = 1 / (1 + np.exp(-features @ found))
        spread = weight * chances * (1 - chances)
        return features.T @ (weight * (chances - outcomes)), features.T @ (
            features * spread[:, None]
        )

    return newton(features.shape[1], CHANCE_PENALTY, step)


def save(model: str, names: Sequence[str], found: Array) -> None:
    stored = json.loads(weights.FILE.read_text("utf-8"))
    stored[model] = {name: round(float(w), 2) for name, w in zip(names, found, strict=True)}
    weights.FILE.write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n", "utf-8")


def rank(score: Any, home: Path, every: Sequence[Case]) -> None:
    for model, with_models in (("first", False), ("second", True)):
        with open_bench(home, with_models) as bench:
            states = [(case, asked(bench, case)) for case in every if not case.is_absent]
        ranked = [(c, s.findings[0].ranked) for c, s in states if len(s.findings) == 1]
        scored = [(c, r, np.array([worth(score, c, one) for one in r])) for c, r in ranked]
        scored = [(c, r, w) for c, r, w in scored if w.any()]
        names = sorted({n for _, r, _ in scored for one in r for n in one.features} - {*POINTER})
        names = [name for name in names if name not in ("pointed at", "reranked")]
        lists = [
            (matrix([o.features for o in r], names), w, c.weight * w.max()) for c, r, w in scored
        ]
        save(model, names, fit_ranker(lists))
        first = []
        for source in {case.source for case, *_ in scored}:
            own = [case.source == source for case, *_ in scored]
            found = fit_ranker([one for one, out in zip(lists, own, strict=True) if not out])
            first += [
                w[(x @ found).argmax()] for (x, w, _), out in zip(lists, own, strict=True) if out
            ]
        print(f"{model}: the first snippet is worth {np.mean(first):.3f} in {len(first)} questions")
    second = dict(zip(names, fit_ranker(lists), strict=True))
    last = []
    for case, found_snippets, worths in scored:
        read = [at for at, one in enumerate(found_snippets) if "pointed at" in one.features]
        if len(read) > 1 and worths[read].any():
            rows = [found_snippets[at].features for at in read]
            base = [[sum(second.get(n, 0) * v for n, v in row.items())] for row in rows]
            last.append((np.hstack([base, matrix(rows, POINTER)]), worths[read], case.weight))
    scale, *added = fit_ranker(last)
    save("third", POINTER, np.array(added) / scale)


def calibrate(score: Any, home: Path, every: Sequence[Case]) -> None:
    outlooks: dict[str, list[tuple[Case, Features, bool]]] = defaultdict(list)
    never = dict.fromkeys(confidence.DECLINE_FROM, 2)
    for with_models in (False, True):
        with open_bench(home, with_models) as bench, patch.dict(confidence.DECLINE_FROM, never):
            for case in every:
                state = asked(bench, case)
                if state.outlook and state.answer and state.answer.is_quoted:
                    found = (case, state.outlook.features, is_right(score, case, state.answer))
                    outlooks[state.outlook.model("")].append(found)
    for kind, found_for in sorted(outlooks.items()):
        side = kind.split(", ")[1]
        asked_cases, rows, outcomes = zip(*found_for, strict=True)
        right = np.array(outcomes)
        absent = np.array([case.is_absent for case in asked_cases])
        names = confidence.ABSENCE_FEATURES[side]
        chances = fit_and_validate(f"absent{kind}", asked_cases, rows, names, absent, False)
        for least in (0.13, 0.17, 0.2, 0.25, 0.3, 0.35, 0.4):
            over = chances >= least
            print(f"absent{kind} from {least}: {over[absent].mean():.2f} of the absent, ", end="")
            print(f"{over[right].mean():.2f} of those that would be answered rightly")
        chances = fit_and_validate(f"right{kind}", asked_cases, rows, sorted(rows[0]), right, True)
        for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 1)):
            within = (low <= chances) & (chances < high)
            print(f"right{kind}, {low} to {high}: {right[within].sum()} of {within.sum()}")


def fit_and_validate(
    model: str,
    asked_cases: Sequence[Case],
    rows: Sequence[Features],
    names: Sequence[str],
    outcomes: NDArray[np.bool_],
    by_label: bool,
) -> Array:
    """Save the weights, and return each case's chance by a fit without its source."""
    names = ["bias", *names]
    features, wanted = matrix([{"bias": 1, **row} for row in rows], names), outcomes.astype(float)
    weight = np.array([case.weight if by_label else 1 for case in asked_cases])
    save(model, names, fit_chance(features, wanted, weight))
    sources, chances = np.array([case.source for case in asked_cases]), np.zeros(len(rows))
    for own in (sources == source for source in set(sources)):
        found = fit_chance(features[~own], wanted[~own], weight[~own])
        chances[own] = 1 / (1 + np.exp(-features[own] @ found))
    return chances


def report(score: Any, home: Path, every: Sequence[Case], misses: bool) -> None:
    flags: dict[str, list[bool]] = defaultdict(list)
    in_code = {case.source for case in every if case.row.get("kind") == "flow"}
    with open_bench(home, with_models=True) as bench:
        for case in every:
            answer = bench.ask(case.row["query"], [case.source])
            right, sure = is_right(score, case, answer), answer.confidence >= score.SURE
            subject = "code" if case.source in in_code else "document"
            subject = subject if "facts" in case.row else "cited"
            flags[f"declined {subject}" if case.is_absent else subject].append(right)
            flags["sure"].append(sure)
            flags["misled"].append(sure and not right)
            if "facts" in case.row:
                flags[f"  {subject} {case.row['kind']}"].append(right)
            if misses and not right:
                print(f"\n== {case.source} {case.row['query']} {case.row.get('facts', '')}"[:300])
                print(f"[{answer.intent} {answer.confidence}] {answer.text[:700]}")
    for name, values in sorted(flags.items()):
        print(f"{name}: {np.mean(values):.3f} of {len(values)}")


def speed(score: Any, home: Path, every: Sequence[Case]) -> None:
    """Each source is asked once beforehand, which pays for loading it."""
    answers, searches = [], []
    with open_bench(home, with_models=True) as bench:
        for source in {case.source for case in every}:
            bench.ask("What are the limits?", [source])
        for source, row in every:
            searches.append(score.timed(bench.search, row["query"], [source]))
            answers.append(score.timed(bench.ask, row["query"], [source]))
    answer, search = np.median(answers), np.median(searches)
    print(f"median answer {answer:.3f} s, search {search:.4f} s: {answer / search:.0f} searches")


def open_bench(home: Path, with_models: bool) -> Workbench:
    switches = dict.fromkeys(("CODELOUPE_RERANKER", "CODELOUPE_POINTER"), str(with_models))
    with patch.dict("os.environ", switches, CODELOUPE_PROVIDER="none"):
        return Workbench(home)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=("rank", "calibrate", "score", "speed"))
    parser.add_argument("bench", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("data", type=Path, nargs="*")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    sys.path.insert(0, str(args.bench))
    score = importlib.import_module("score")
    folders = [args.bench / "data" / name for name in ("answers", "questions", "pages")]
    every = cases(*(args.data or [*folders, DEVELOPMENT / "answers"]))
    if args.command == "score":
        report(score, args.home, every, args.misses)
    else:
        {"rank": rank, "calibrate": calibrate, "speed": speed}[args.command](
            score, args.home, every
        )


if __name__ == "__main__":
    main()
