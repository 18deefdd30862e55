"""Train the classifier of commitments. `--validate` prints its accuracy in cross-validation.

python -m benchmarks.commitments [--validate]
"""

import csv
import hashlib
import sys
from typing import Any

import numpy as np

from benchmarks.classifier import accuracy, fitted
from codeloupe.encoders.linear import feature_matrix
from codeloupe.requirements.extraction import commitments
from codeloupe.requirements.extraction.parties import Parties


def main() -> None:
    text = commitments.SENTENCES.read_text(encoding="utf-8")
    rows = list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    parties = Parties([])
    placed, bare = (
        [commitments.features(row["sentence"], row.get(column, ""), parties) for row in rows]
        for column in ("section", "")
    )
    vocabulary = sorted(set().union(*placed))
    columns = {feature: at for at, feature in enumerate(vocabulary)}
    targets = np.eye(2, dtype=np.float32)[[int(row["binds"] == "yes") for row in rows]]
    if "--validate" in sys.argv:
        print(f"{accuracy(feature_matrix(placed, columns), targets):.3f}")
    # Each sentence is also shown with no section, since many documents have no telling titles.
    weights = fitted(feature_matrix(placed + bare, columns), np.vstack([targets, targets]))
    stored: dict[str, Any] = {
        "vocabulary": np.array(vocabulary),
        "weights": weights.astype(np.float16),
        "trained on": np.array(hashlib.sha256(text.encode()).hexdigest()),
    }
    np.savez_compressed(commitments.WEIGHTS, **stored)


if __name__ == "__main__":
    main()
