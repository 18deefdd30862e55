"""A small RoBERTa that points at the sentence which answers a question, or at none.

It writes no text. Its makers publish it as safetensors, so its six layers are run with numpy.
"""

import functools
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codeloupe.encoders.download import ModelFileError, model_file
from codeloupe.errors import raise_if_out_of_files

Array = NDArray[np.float32]

MODEL = "deepset/tinyroberta-squad2"
_WITHOUT_IT = "questions about documents are judged by their words alone"
_LAYERS = 6
_HEADS = 12
_FIRST_POSITION = 2
_QUESTION_TOKENS = 64
_TEXT_TOKENS = 256
_LONGEST_SPAN = 30
_loading = threading.Lock()


class Pointed(NamedTuple):
    sentence: int
    margin: float
    """How much better the best span scored than "no answer", in logits."""


class ExtractiveQA:
    def __init__(self, weights: str, tokenizer: str) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        self._weights = {k.removeprefix("roberta."): v for k, v in load_file(weights).items()}
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()

    def point(self, question: str, context: str, sentences: Sequence[str]) -> Pointed:
        """`context`, such as a title, is read but never pointed at."""
        texts = [question, context, *(f" {sentence}" for sentence in sentences)]
        encoded = self._tokenizer.encode_batch(texts, padding=None, truncation=None)
        asked, title, *rest = (list(encoding.ids) for encoding in encoded)
        end = asked[-1]
        opening = [*asked[:-1][:_QUESTION_TOKENS], end, end, *title[1:-1][:_QUESTION_TOKENS]]
        owned = [(n, token) for n, ids in enumerate(rest) for token in ids[1:-1]][:_TEXT_TOKENS]
        logits = self._logits([*opening, *(token for _, token in owned), end])
        starts, ends = logits[len(opening) : -1].T
        spans = [starts[at] + ends[at : at + _LONGEST_SPAN].max() for at in range(len(owned))]
        best = int(np.argmax(spans))
        return Pointed(owned[best][0], float(spans[best] - logits[0].sum()))

    def _logits(self, ids: list[int]) -> Array:
        weights = self._weights
        states = weights["embeddings.word_embeddings.weight"][ids]
        states += weights["embeddings.position_embeddings.weight"][_FIRST_POSITION:][: len(ids)]
        states += weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalised(states, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            states = self._added(states, self._attended(states, layer), f"{layer}.attention.output")
            wide = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._added(states, wide, f"{layer}.output")
        return self._linear(states, "qa_outputs")

    def _attended(self, states: Array, layer: str) -> Array:
        query, key, value = (
            self._linear(states, f"{layer}.attention.self.{part}")
            .reshape(len(states), _HEADS, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Array = shares / shares.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _added(self, states: Array, change: Array, name: str) -> Array:
        return self._normalised(states + self._linear(change, f"{name}.dense"), name)

    def _linear(self, states: Array, name: str) -> Array:
        result: Array = states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _normalised(self, states: Array, name: str) -> Array:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        centred = states - states.mean(axis=-1, keepdims=True)
        result: Array = (
            centred / np.sqrt(centred.var(axis=-1, keepdims=True) + 1e-5) * scale + shift
        )
        return result


def _gelu(x: Array) -> Array:
    result: Array = 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
    return result


def pointer_files(download: bool) -> list[str]:
    names = ("model.safetensors", "tokenizer.json")
    return [model_file(MODEL, name, download, _WITHOUT_IT) for name in names]


def is_downloaded() -> bool:
    try:
        return bool(pointer_files(download=False))
    except ModelFileError:
        return False


def load_pointer() -> ExtractiveQA:
    with _loading:
        return _cached_pointer()


@functools.cache
def _cached_pointer() -> ExtractiveQA:
    files = pointer_files(download=False)
    try:
        return ExtractiveQA(*files)
    except Exception as error:  # the errors of the two loaders share no base class
        raise_if_out_of_files(error)
        raise ModelFileError(
            f"The model in {files[0]} cannot be loaded, so {_WITHOUT_IT}. "
            "Delete that file and update the source to download it again."
        ) from error
