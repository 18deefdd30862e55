"""The local models that judge cover, which most tests run without."""

from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.encoders.reranker import RERANKER


def judging_cover():
    """The settings with which cover is judged."""
    for model in (EMBEDDER, RERANKER, ENTAILMENT):
        model.download()
    return {"embeddings": True, "reranker": True, "entailment": True}
