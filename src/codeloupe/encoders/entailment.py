"""Natural language inference: whether one English text implies another, or contradicts it."""

from typing import NamedTuple

import numpy as np

from codeloupe.encoders.architecture import Architecture
from codeloupe.encoders.local_model import LocalModel
from codeloupe.encoders.runtime import Network, Tokenizer

_MOST_TOKENS = 512


class Inference(NamedTuple):
    """Probabilities, which add up to 1."""

    entailment: float
    neutral: float
    contradiction: float


class Entailment:
    def __init__(self, weights: str, tokenizer: str) -> None:
        architecture = Architecture("deberta", heads=12, epsilon=1e-7, quantised=True)
        self._network = Network(weights, architecture)
        self._tokenizer = Tokenizer(tokenizer)

    def classify(self, premise: str, hypothesis: str) -> Inference:
        """A pair that is too long is neutral, since the part that would be cut may decide it."""
        first, second = self._tokenizer.ids([premise, hypothesis])
        if len(pair := first + second[1:]) > _MOST_TOKENS:
            return Inference(0, 1, 0)
        (logits,) = self._network.run([pair])
        odds = np.exp(logits - logits.max())
        return Inference(*map(float, odds / odds.sum()))


ENTAILMENT = LocalModel(
    repository="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    weights="model.safetensors",
    build=Entailment,
    without_it="the meaning of sentences about documents is not checked",
)
