"""Extractive question answering: a small RoBERTa picks the sentence that answers a question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codeloupe.encoders.architecture import Architecture
from codeloupe.encoders.local_model import LocalModel
from codeloupe.encoders.runtime import Network, Tokenizer

_QUESTION_TOKENS = 64
_TEXT_TOKENS = 256
_LONGEST_SPAN = 30


class BestSentence(NamedTuple):
    position: int
    margin: float
    """How much better its best span scored than "no answer", in logits."""
    span: str
    """The words that answer."""


class ExtractiveQA:
    def __init__(self, weights: str, tokenizer: str) -> None:
        architecture = Architecture("roberta", heads=12, epsilon=1e-5, quantised=True)
        self._network = Network(weights, architecture)
        self._tokenizer = Tokenizer(tokenizer)

    def best_sentence(self, question: str, context: str, sentences: Sequence[str]) -> BestSentence:
        """`context`, such as a title, is read but never chosen."""
        texts = [question, context, *(f" {sentence}" for sentence in sentences)]
        asked, title, *rest = self._tokenizer.ids(texts)
        end = asked[-1]
        opening = [*asked[:-1][:_QUESTION_TOKENS], end, end, *title[1:-1][:_QUESTION_TOKENS]]
        owned = [(n, token) for n, ids in enumerate(rest) for token in ids[1:-1]][:_TEXT_TOKENS]
        (logits,) = self._network.run([[*opening, *(token for _, token in owned), end]])
        starts, ends = logits[len(opening) : -1].T
        spans = [starts[at] + ends[at : at + _LONGEST_SPAN].max() for at in range(len(owned))]
        best = int(np.argmax(spans))
        length = 1 + int(np.argmax(ends[best : best + _LONGEST_SPAN]))
        span = self._tokenizer.text([token for _, token in owned[best : best + length]])
        return BestSentence(owned[best][0], float(spans[best] - logits[0].sum()), span.strip())


EXTRACTIVE_QA = LocalModel(
    repository="deepset/tinyroberta-squad2",
    revision="12b287c9df677e28b07f0a023850dba68c997dbf",
    weights="model.safetensors",
    build=ExtractiveQA,
    without_it="the words that answer a question are not marked",
)
