"""The weights of the linear models in `weights.json`, which `benchmarks/answers.py` fits."""

import functools
import json
import math
from collections.abc import Mapping
from pathlib import Path

FILE = Path(__file__).with_name("weights.json")


def weighted(model: str, features: Mapping[str, float]) -> float:
    weights = _weights().get(model, {})
    return math.fsum(weights.get(name, 0) * value for name, value in features.items())


def probability(model: str, features: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-weighted(model, {"bias": 1, **features})))


@functools.cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(FILE.read_text(encoding="utf-8")))
