"""MiniLM sentence embeddings, through onnxruntime."""

import functools
import math
import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from codeloupe.encoders.download import ModelFileError, model_file
from codeloupe.errors import CodeloupeError, raise_if_out_of_files

Vectors = NDArray[np.float32]

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_BATCH_TOKENS = 1024  # larger batches leave the processor's cache and are slower
_FIRST_WORD = 1996  # before it come marks and single characters
_COMMON_RANK = 300
_UNLISTED_RANK = 40_000
_loading = threading.Lock()


class EmbedderError(CodeloupeError):
    """The embedding model is not available."""


class Embedder:
    def __init__(self, weights: str, tokenizer: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        # Threads that spin on after a run take the cores from ranking and from the pages.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        """Return a unit vector for the first `max_tokens` tokens of each text."""
        encoded = self._tokenizer.encode_batch(list(texts), padding=None, truncation=None)
        tokens = [ids[:-1][: max_tokens - 1] + ids[-1:] for ids in (e.ids for e in encoded)]
        by_length = sorted(range(len(tokens)), key=lambda at: len(tokens[at]))
        vectors = np.empty((len(tokens), DIMENSIONS), dtype=np.float32)
        size = max(1, _BATCH_TOKENS // max_tokens)
        for start in range(0, len(tokens), size):
            batch = by_length[start : start + size]
            vectors[batch] = self._run([tokens[at] for at in batch])
        return vectors

    def rarity(self, word: str) -> float:
        """From 0 for the commonest English words to 1. The vocabulary is ordered by frequency."""
        (encoded,) = self._tokenizer.encode_batch([word], padding=None, truncation=None)
        ids = encoded.ids[1:-1]
        rank = max(ids[0] - _FIRST_WORD, 1) if len(ids) == 1 else _UNLISTED_RANK
        return max(0.0, math.log(rank / _COMMON_RANK) / math.log(_UNLISTED_RANK / _COMMON_RANK))

    def _run(self, batch: list[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), max(map(len, batch))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, inputs)[0]
        pooled: Vectors = np.einsum("btd,bt->bd", states, mask.astype(np.float32))
        pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
        return pooled


def fetch_model() -> None:
    """Download the model unless it is cached. Only ingestion does this; a query never waits."""
    _model_files(download=True)


def load_embedder() -> Embedder:
    with _loading:
        return _cached_embedder()


@functools.cache
def _cached_embedder() -> Embedder:
    files = _model_files(download=False)
    try:
        return Embedder(*files)
    except Exception as error:  # onnxruntime's errors share no base class
        raise_if_out_of_files(error)
        raise EmbedderError(
            f"The embedding model in {files[0]} cannot be loaded, so search uses keywords only. "
            "Delete that file and update the source to download it again."
        ) from error


def _model_files(download: bool) -> list[str]:
    names = ("onnx/model_quantized.onnx", "tokenizer.json")
    try:
        return [model_file(MODEL, name, download, "search uses keywords only") for name in names]
    except ModelFileError as error:
        raise EmbedderError(str(error)) from error
