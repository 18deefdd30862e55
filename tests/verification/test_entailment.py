"""The meaning of sentences about prose, with the real entailment model."""

import pytest

from codeloupe import Workbench
from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.verification.entailment import choose_premise
from tests.support.files import pdf, write
from tests.verification.support import BID

GUIDE = """# Guide

The supplier must not:

- copy customer data to laptops
- share passwords

Visitors may park in the yard unless a delivery is expected.

```
the cache is cleared every night
```

Der Mieter zahlt die Miete und nicht die Steuern.
"""


@pytest.fixture(scope="module")
def bid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entailment")
    with pytest.MonkeyPatch.context() as environment:
        environment.delenv("CODELOUPE_ENTAILMENT")
        with Workbench(folder / "home") as bench:
            files = {"bid.pdf": pdf(*BID), "guide.md": GUIDE}
            assert bench.ingest(write(folder / "bid", files)).notices == ()
            yield bench


def labels(bench, text):
    return [(s.verdict, s.checked_by) for s in bench.verify(text).sentences]


@pytest.mark.parametrize(
    ("sentence", "true", "false"),
    [
        ("The {} looks after the production servers", "Council", "Supplier"),
        ("Quotes with licence fees {} be considered", "won't", "will"),
        ("Staff receive customer data {} they sign the agreement", "after", "before"),
        ("Audit records must be kept for {} than 90 days", "no less", "less"),
    ],
)
@pytest.mark.parametrize("citation", [" (bid.pdf, p. 2).", "."])
def test_a_paraphrase_is_confirmed_and_its_twin_rejected(bid, sentence, true, false, citation):
    assert labels(bid, sentence.format(true) + citation) == [("supported", "entailment")]
    assert labels(bid, sentence.format(false) + citation) == [("unsupported", "entailment")]


@pytest.mark.parametrize(
    "text",
    [
        "The Supplier's test servers run in a data centre in Oslo (bid.pdf, p. 2).",
        "The cache is not cleared every night (guide.md:11).",
        "Der Mieter zahlt die Steuern und nicht die Miete (guide.md:14).",
    ],
)
def test_what_the_text_does_not_say_or_the_model_cannot_read_is_unconfirmed(bid, text):
    assert labels(bid, text) == [("unconfirmed", "")]


def test_half_a_sentence_is_not_the_source_s_own_words(bid):
    whole = "Visitors may park in the yard unless a delivery is expected (guide.md:8)."
    assert labels(bid, whole) == [("supported", "source")]
    assert labels(bid, "Visitors may park in the yard (guide.md:8).")[0][1] != "source"


def test_an_item_is_read_with_its_lead_in(bid):
    listed = "The supplier is {} to:\n- put customer data on laptops (guide.md:3-6)"
    assert bid.verify(listed.format("forbidden")).supported
    assert labels(bid, listed.format("allowed"))[-1] == ("unsupported", "entailment")


def test_the_premise_is_the_few_sentences_that_have_the_claim_s_words():
    sentences = ["Doors are green.", "Fees are due in May.", "Dogs may come.", "Late fees double."]
    premise = choose_premise("Fees are due in May, and double when late.", sentences)
    assert premise.text == "Fees are due in May. Late fees double."
    assert choose_premise("Ferries sink.", sentences) is None


def test_before_the_model_is_downloaded_nothing_is_confirmed_and_a_notice_says_why(
    bid, monkeypatch
):
    monkeypatch.setattr(ENTAILMENT, "_loaded", None)
    monkeypatch.setattr(ENTAILMENT, "_cached", lambda name: "")
    checked = bid.verify("The Council looks after the production servers (bid.pdf, p. 2).")
    assert checked.sentences[0].verdict == "unconfirmed"
    assert "is not downloaded" in checked.notices[0]
