"""A model's reply, against the numbered evidence that it was shown."""

import random

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "`late_fee` charges 25 for each overdue day [1].",
        "`late_fee` charges 25 for each overdue day. [1]",
        "`late_fee` charges 25 for each overdue day[1].",
        "`late_fee` charges 25 for each overdue day【1†L1-L3】.",
        "`late_fee` charges 25 for each overdue day (Source 1).",
        "`late_fee` charges 25 for each overdue day (fees.py, lines 10-13).",
        "- `late_fee` charges 25 for each overdue day [shop/fees.py:11].",
        "`late_fee` charges 25 for each overdue day.\n[1]",
        "`late_fee` charges 25 for each overdue day **[1]**.",
        "`late_fee` charges 25 for each overdue day ([1]).",
        "`late_fee` charges 25 for each overdue day [1] and [1].",
        "`late_fee` charges 25 for each overdue day (lines 10-12) [1†L1-L2].",
        "`late_fee` charges 25 for each overdue day [shop: shop/fees.py:10-13].",
        "According to [1], `late_fee` charges 25 for each overdue day.",
        "`late_fee` charges 25 for each overdue day. The evidence supporting this is [1].",
        "`late_fee` charges 25 for each overdue day.",
    ],
)
def test_citations_are_read_however_they_are_written(reply, evidence, text):
    [sentence] = reply(text)
    assert sentence.text == "`late_fee` charges 25 for each overdue day."
    assert (sentence.verdict, sentence.citations) == ("unconfirmed", (evidence[1],))


@pytest.mark.parametrize(
    "text",
    [
        "The late fee has a cap of 1,500 and uses `days[0]` [1].",
        "**Step 1:** The late fee returns an `int` on line 13 [1].",
        "| Function | Rate | Source |\n|---|---|---|\n| `late_fee` | 25 | [1] |",
        "Proposals are due in 3 weeks (bid.pdf, p. 1).",
        "The budget is 2400000 and the late fee is 25 [1, 2].",
        "```python\ndef late_fee(days):\n    ...\n    cap = 1_500\n```",
    ],
)
def test_true_statements_are_kept(reply, text):
    assert [s.is_kept for s in reply(text)] == [True]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The late fee is 25 [7].", "[7], which does not exist"),
        ("The late fee is 25 [1][0].", "[0], which does not exist"),
        ("The late fee is 25 (shop/fees.py:10-99).", "outside the evidence"),
        ("Proposals are due in three weeks (bid.pdf, p. 4).", "outside the evidence"),
        ("The late fee is 30 for each overdue day [1].", "`30`"),
        ("The late fee is 25 on line 99 [1].", "line 99"),
        ("The late fee raises OverdueError [1].", "`OverdueError`"),
        ("The late fee is in payments.py [1].", "`payments.py`"),
        ("Proposals are due in seven weeks [2].", "not `seven weeks`"),
        ("``` fees.py:13\nreturn min(2\n```", "not in the evidence"),
        ("`late_fee` calls `round_up` [1].", "`round_up`"),
        ('The late fee raises "too late" [1].', "`too late`"),
        ("The late fee is described at https://example.test/x [1].", "example.test"),
        ("```python\n# fees.py:12\ncap = 2_000\n```", "not in the evidence"),
    ],
)
def test_false_statements_are_caught_with_a_reason(reply, text, reason):
    [sentence] = reply(text)
    assert sentence.verdict == "unsupported"
    assert reason in sentence.reason


def test_repeats_fragments_and_copied_lines_are_not_statements(reply):
    text = "The late fee is 25 [1].\nOverdue\ncap = 1_500\nThe late fee is 25 [1]."
    assert [s.verdict for s in reply(text)] == [
        "unconfirmed",
        "not checked",
        "not checked",
    ]


def test_a_repeated_label_is_not_a_statement(reply):
    sentences = reply("[1] shop: shop/fees.py:10-13\n[2] bid: bid.pdf, p. 1 (printed 2)")
    assert [sentence.verdict for sentence in sentences] == ["not checked"] * 2
    (in_a_row,) = reply("[1] shop: shop/fees.py:10-13 [2] bid: bid.pdf, p. 1")
    assert in_a_row.verdict == "not checked"


def test_a_statement_about_proposals_is_not_taken_for_one(reply):
    (sentence,) = reply("Proposals must be printed on 40 sheets of vellum.")
    assert (sentence.verdict, sentence.lacks_evidence) == ("not checked", True)


def test_a_list_keeps_its_lead_in(reply, evidence):
    sentences = reply("These are never waived:\n- the late fee [1]")
    assert [(s.verdict, s.citations) for s in sentences] == [("unconfirmed", (evidence[1],))] * 2


def test_any_reply_gets_verdicts_and_every_kept_sentence_cites_real_evidence(reply, evidence):
    rng = random.Random(5)
    bits = "late_fee|[1]|[9]|[|]|`|```|\n|. | |fees.py:|12|-|(|【".split("|")  # noqa: SIM905
    for _ in range(500):
        for sentence in reply("".join(rng.choices(bits, k=14))):
            assert sentence.reason
            if sentence.is_kept:
                assert sentence.citations and set(sentence.citations) <= set(evidence.values())
