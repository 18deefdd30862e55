"""Each model gives what transformers gave. `record_reference.py` wrote those outputs."""

import json
from pathlib import Path

import numpy as np
import pytest

from codeloupe.encoders.architecture import Architecture
from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.encoders.extractive_qa import EXTRACTIVE_QA
from codeloupe.encoders.runtime import Network

HERE = Path(__file__).parent
REFERENCE = json.loads((HERE / "reference.json").read_text(encoding="utf-8"))


def test_embeddings_differ_only_by_their_eight_bits():
    EMBEDDER.download()
    texts, expected = zip(*REFERENCE["embeddings"].items(), strict=True)
    cosines = (EMBEDDER.load().embed(texts, 64) * expected).sum(axis=1)
    assert cosines.min() > 0.98


def test_the_answering_sentence_and_its_margin_differ_only_by_eight_bits():
    EXTRACTIVE_QA.download()
    for case in REFERENCE["answers"]:
        found = EXTRACTIVE_QA.load().best_sentence(*case["given"])
        assert found[:2] == (case["position"], pytest.approx(case["margin"], abs=1))
        assert found.span in case["given"][2][found.position]


def test_entailment_differs_only_by_its_eight_bits():
    ENTAILMENT.download()
    for case in REFERENCE["inferences"]:
        found = ENTAILMENT.load().classify(*case["given"])
        assert found == pytest.approx(case["probabilities"], abs=0.03)


@pytest.mark.parametrize("family", REFERENCE["classifiers"])
def test_a_classifier_in_safetensors_gives_the_same_logits_in_a_padded_batch(family):
    case = REFERENCE["classifiers"][family]
    network = Network(str(HERE / f"{family}.safetensors"), Architecture(family, 2, 1e-7))
    logits = network.run(case["batch"], case["segments"])
    np.testing.assert_allclose(logits, case["logits"], atol=2e-4)
