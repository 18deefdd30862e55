"""Precision and recall of cover, on labelled pairs of a requirement and past work.

python -m benchmarks.cover [--held-out]

Only the development part prints its misses. Choose no threshold on the other.
"""

import csv
import sys
from pathlib import Path

from codeloupe.requirements.rfp.cover import judge_cover

PAIRS = Path(__file__).with_name("data") / "cover.tsv"
MEASURED = {"full": {"full"}, "partial": {"partial"}, "full or partial": {"full", "partial"}}


def main() -> None:
    part = "held-out" if "--held-out" in sys.argv else "development"
    lines = PAIRS.read_text(encoding="utf-8").splitlines()
    outcomes = []
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["part"] == part:
            said = str(judge_cover(row["requirement"], row["past work"]).cover or "none")
            outcomes.append((row["cover"], said))
            if said != row["cover"] and part == "development":
                print(f"{said}, not {row['cover']}: {row['requirement']} | {row['past work']}")
    for name, covers in MEASURED.items():
        right = sum(label in covers and said in covers for label, said in outcomes)
        labelled, claimed = (sum(pair[side] in covers for pair in outcomes) for side in (0, 1))
        print(f"{name}: precision {right}/{claimed}, recall {right}/{labelled}")


if __name__ == "__main__":
    main()
