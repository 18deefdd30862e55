"""Train the classifier of questions. `--validate` prints its accuracy in cross-validation.

python -m benchmarks.classifier [--validate]
"""

import csv
import hashlib
import sys
from collections import Counter
from typing import Any

import numpy as np

from codeloupe.answering.understanding import classifier
from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.encoders.linear import Matrix, feature_matrix, softmax

LEAST_QUESTIONS = 3  # that have a word, for it to be a feature
FOLDS = 5
STEPS, RATE, MOMENTUM, DECAY = 400, 8.0, 0.95, 8e-6


def fitted(features: Matrix, targets: Matrix, steps: int = STEPS) -> Matrix:
    weights = np.zeros((features.shape[1], targets.shape[1]), np.float32)
    velocity = np.zeros_like(weights)
    for _ in range(steps):
        errors = softmax(features @ weights) - targets
        velocity = MOMENTUM * velocity - RATE * (
            features.T @ errors / len(errors) + DECAY * weights
        )
        weights += velocity
    return weights


def accuracy(features: Matrix, targets: Matrix) -> float:
    folds, right = np.random.default_rng(0).integers(FOLDS, size=len(features)), 0
    for fold in range(FOLDS):
        weights = fitted(features[folds != fold], targets[folds != fold])
        guesses = (features[folds == fold] @ weights).argmax(axis=1)
        right += int((guesses == targets[folds == fold].argmax(axis=1)).sum())
    return right / len(features)


def main() -> None:
    text = classifier.QUESTIONS.read_text(encoding="utf-8")
    rows = list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    questions = [row["question"] for row in rows]
    counts = Counter(word for question in questions for word in classifier.word_features(question))
    vocabulary = sorted(word for word, count in counts.items() if count >= LEAST_QUESTIONS)
    by_words = feature_matrix(
        list(map(classifier.word_features, questions)), {w: at for at, w in enumerate(vocabulary)}
    )
    EMBEDDER.download()
    embeddings = EMBEDDER.load().embed([classifier.masked(q) for q in questions], 64)
    stored: dict[str, Any] = {
        "vocabulary": np.array(vocabulary),
        "trained on": np.array(hashlib.sha256(text.encode()).hexdigest()),
    }
    for head in classifier.HEADS:
        stored[head], labels = np.unique([row[head] for row in rows], return_inverse=True)
        targets = np.eye(len(stored[head]), dtype=np.float32)[labels]
        for variant, features in (("full", np.hstack([embeddings, by_words])), ("words", by_words)):
            if "--validate" in sys.argv:
                print(f"{head}, {variant}: {accuracy(features, targets):.3f}", flush=True)
            stored[f"{head} {variant}"] = fitted(features, targets).astype(np.float16)
    np.savez_compressed(classifier.WEIGHTS, **stored)


if __name__ == "__main__":
    main()
