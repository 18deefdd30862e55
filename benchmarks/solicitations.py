"""Train the classifier of solicitations' sentences, dates and titles.

python -m benchmarks.solicitations
"""

import hashlib
import random
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.classifier import fitted
from codeloupe.encoders.linear import feature_matrix
from codeloupe.requirements.rfp import classifier

DRAWS = 14  # wordings of each example
SCALE = 0.65  # of the features, at which the descent settles
KEPT = 0.85  # of a wording's features, so that no label rests on one word
NOISE = {
    "sentence": ("none", 400, 20),
    "role": ("none", 200, 5),
    "date": ("other", 60, 8),
    "stands": ("yes", 60, 8),
}
Example = tuple[str, str, set[str]]
"""A head, a label and features."""
_CHOICE = re.compile(r"\{([^{}]*)\}")


def examples(text: str) -> Iterator[Example]:
    names: dict[str, str] = {}
    head = label = ""
    for line in text.splitlines():
        if defined := re.fullmatch(r"\$(\w+) = (.+)", line):
            names[defined[1]] = f"{{{defined[2]}}}"
        elif line.startswith("["):
            head, label = line.strip("[]").split()
        elif line and not line.startswith("#"):
            chance = random.Random(line)  # so that an edit leaves the other wordings alone
            read = classifier.sentence_features
            if classifier.HERE in line:
                read = classifier.date_features
            template = re.sub(r"\$(\w+)", lambda name: names[name[1]], line)
            for wording in _wordings(template, chance):
                title, _, sentence = wording.rpartition(" >> ")
                features = sorted(read(sentence, title))
                kept = {feature for feature in features if chance.random() < KEPT}
                yield head, label, kept if len(features) > 4 else set(features)


def _wordings(template: str, chance: random.Random) -> Iterator[str]:
    for _ in range(DRAWS + template.count("|") // 2):
        wording = template
        while _CHOICE.search(wording):
            wording = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), wording)
        yield wording


def noise(rows: list[Example], chance: random.Random) -> list[Example]:
    """Words drawn at random are about nothing, and so is most of a real document."""
    words = sorted(word for *_, features in rows for word in features if " " not in word)
    return [
        (head, label, set(chance.sample(drawn_from, chance.randint(0, longest))))
        for head, (label, count, longest) in NOISE.items()
        for drawn_from in (words, sorted(set(words)))
        for _ in range(count)
    ]


def main() -> None:
    text = classifier.EXAMPLES.read_text(encoding="utf-8")
    rows = list(examples(text))
    rows += [("stands", "yes", features) for head, _, features in rows[::3] if head == "date"]
    rows += noise(rows, random.Random(0))
    vocabulary = sorted(set().union(*(features for *_, features in rows)))
    columns = {feature: at for at, feature in enumerate(vocabulary)}
    stored: dict[str, Any] = {
        "vocabulary": np.array(vocabulary),
        "trained on": np.array(hashlib.sha256(text.encode()).hexdigest()),
    }
    for head in sorted({head for head, *_ in rows}):
        own = [row for row in rows if row[0] == head]
        stored[head], labels = np.unique([label for _, label, _ in own], return_inverse=True)
        matrix = feature_matrix([features for *_, features in own], columns)
        targets = np.eye(len(stored[head]), dtype=np.float32)[labels]
        used = matrix.any(axis=0)
        weights = np.zeros((matrix.shape[1], targets.shape[1]), np.float16)
        weights[used] = SCALE * fitted(SCALE * np.ascontiguousarray(matrix[:, used]), targets)
        stored[f"{head} weights"] = weights
    np.savez_compressed(classifier.WEIGHTS, **stored)


if __name__ == "__main__":
    main()
