"""CI fails if answers, verdicts or tracing on the samples get worse, with the default models on.

The cases are model-labelled. The floors of answers are a little under what is measured, since
vectors differ slightly between processors. Raise a floor when its figure improves.
"""

import re
import shutil
from collections import Counter

import pytest

from codeloupe import Workbench
from codeloupe.ingestion.samples import LIBRARY

ANSWER_FLOORS = {
    "passed_share": 0.86,
    "precision_at_3": 0.28,
    "ndcg_at_10": 0.76,
    "context_precision": 0.62,
    "context_recall": 0.93,
    "faithfulness": 1,
    "answer_relevancy": 0.69,
    "reference_recall": 0.87,
}
# Each gives a true sentence with its first choice, and a false one with its second.
CLAIMS = [
    "The daily storage fee is {150|200} cents (fees.py:8-18).",
    "Storage is free for the first {seventy-two|ninety-six} hours (fees.py:8-18).",
    "`storage_fee_cents` rounds the days with `math.{ceil|floor}` (fees.py:12-18).",
    "A pickup code has {six|eight} digits (pickup_codes.py:10-25).",
    "The lock-out lasts 15 {minutes|hours} (pickup_codes.py:10-12).",
    "`PickupCodes.issue` {generates|never generates} a random code (pickup_codes.py:21-25).",
    "{`publish` calls `sign_payload`|`sign_payload` calls `publish`} (webhooks.py:21-45).",
    "`sign_payload` signs the body with HMAC and {SHA-256|SHA-512} (webhooks.py:21-23).",
    "The signature is sent in the `X-{Parcel|Courier}-Signature` header (webhooks.py:14-45).",
    "A failed webhook delivery is retried, {doubling|halving} the delay (webhooks.py:47-57).",
    "Proposals are due on {21|28} March 2031.",
    "The budget is up to EUR {2,400,000|4,200,000} over the initial term.",
    "The Authority has bought {220|320} lockers under a separate contract.",
    "The Authority {will|will not} provide the sites, power and mobile connectivity.",
    "A parcel that is not collected within {7|14} days must be marked as expired.",
]
TRUE_CONFIRMED, FALSE_CAUGHT, TRACED_TO_THE_KEY = 6, 12, 16


@pytest.fixture(scope="module")
def samples(samples_home, tmp_path_factory):
    home = shutil.copytree(samples_home, tmp_path_factory.mktemp("quality") / "home")
    with pytest.MonkeyPatch.context() as environment:
        for model in ("RERANKER", "POINTER", "ENTAILMENT"):
            environment.delenv(f"CODELOUPE_{model}")
        with Workbench(home) as bench:
            assert bench.ingest(LIBRARY / "rfp").notices == ()  # it downloads the other models
            yield bench


def test_answers(samples):
    run = samples.evaluate("samples")
    misses = [f"{case.question.text} {case.reason}" for case in run.cases if case.reason]
    assert (run.failed, run.notices) == (0, ()), misses
    figures = {name: getattr(run.metrics, name) for name in ANSWER_FLOORS}
    assert {name: got for name, got in figures.items() if got < ANSWER_FLOORS[name]} == {}, misses
    assert 0.05 < run.metrics.declined_share < 0.25, misses


def test_verdicts(samples):
    true, false = ([re.sub(r"\{(.*)\|(.*)\}", side, c) for c in CLAIMS] for side in (r"\1", r"\2"))
    of_true, of_false = (
        Counter(samples.verify(claim).sentences[0].verdict for claim in side)
        for side in (true, false)
    )
    assert of_true["unsupported"] == of_true["not checked"] == of_false["supported"] == 0
    assert of_true["supported"] >= TRUE_CONFIRMED
    assert of_false["unsupported"] >= FALSE_CAUGHT


def test_tracing(samples):
    """Against the answer key in sample_repos/README.md."""
    key = (LIBRARY.parent / "README.md").read_text(encoding="utf-8")
    entries = re.findall(r"^\| (PS-[^|]+) \| ([^|]+) \|", key, re.MULTILINE)
    expected = {id: said for ids, said in entries for id in ids.split(", ")}
    rows = samples.trace(samples.requirements("parcel-spec"), ["parcel-service"])
    assert {row.requirement.id for row in rows} == set(expected)

    missed = []
    for row in rows:
        names = re.findall(r"`(.+?)`", expected[row.requirement.id])
        assert (row.verdict == "evidence") == bool(names), row.text
        if names and not any(s.endswith(tuple(names)) for s in row.symbols[:3]):
            missed.append(row.requirement.id)
    assert sum("`" in said for said in expected.values()) - len(missed) >= TRACED_TO_THE_KEY, missed
