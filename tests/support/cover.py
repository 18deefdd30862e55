"""The local models that judge cover, which most tests run without."""

from dataclasses import replace

from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.encoders.reranker import RERANKER
from codeloupe.requirements.rfp.model import Cover


def judging_cover():
    """The settings with which cover is judged."""
    for model in (EMBEDDER, RERANKER, ENTAILMENT):
        model.download()
    return {"embeddings": True, "reranker": True, "entailment": True}


def as_covered(analysis):
    """With all related work as full cover, for a test of what is done with cover."""
    studies = (
        replace(study, matches=tuple(replace(m, cover=Cover.FULL) for m in study.matches))
        for study in analysis.case_studies
    )
    return replace(analysis, case_studies=tuple(studies))
