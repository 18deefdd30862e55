import random

import pytest

from codeloupe.evidence import Excerpt, Unit
from codeloupe.grounding.drafts import parse_reply
from codeloupe.grounding.verifier import verify_reply

CODE = Excerpt(
    source="shop",
    path="shop/fees.py",
    start_line=10,
    end_line=13,
    text='def late_fee(days):\n    """Charge for each overdue day."""\n'
    "    cap = 1_500\n    return min(25 * days[0], cap)",
)
PAGE = Excerpt(
    source="bid",
    path="bid.pdf",
    start_line=1,
    end_line=1,
    page=3,
    unit=Unit.PAGE,
    text="Proposals are due in three weeks, and the budget is EUR 2,400,000.",
)
EVIDENCE = {1: CODE, 2: PAGE}


@pytest.mark.parametrize(
    "reply",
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
def test_citations_are_read_however_they_are_written(reply):
    [sentence] = verify_reply(reply, EVIDENCE)
    assert sentence.text == "`late_fee` charges 25 for each overdue day."
    assert (sentence.verdict, sentence.citations) == ("supported", (CODE,))


@pytest.mark.parametrize(
    "reply",
    [
        "The late fee has a cap of 1,500 and uses `days[0]` [1].",
        "**Step 1:** The late fee returns an `int` on line 13 [1].",
        "| Function | Rate | Source |\n|---|---|---|\n| `late_fee` | 25 | [1] |",
        "Proposals are due in 3 weeks (bid.pdf, p. 3).",
        "The budget is 2400000 and the late fee is 25 [1, 2].",
        "```python\ndef late_fee(days):\n    ...\n    cap = 1_500\n```",
    ],
)
def test_true_statements_are_kept(reply):
    assert [s.verdict for s in verify_reply(reply, EVIDENCE)] == ["supported"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("The late fee is 25 [7].", "[7], which does not exist"),
        ("The late fee is 25 [1][0].", "[0], which does not exist"),
        ("The late fee is 25 (shop/fees.py:10-99).", "outside the evidence"),
        ("Proposals are due in three weeks (bid.pdf, p. 4).", "outside the evidence"),
        ("The late fee is 30 for each overdue day [1].", "`30`"),
        ("The late fee is 25 on line 99 [1].", "line 99"),
        ("The late fee is hashed with MD5 [1].", "`MD5`"),
        ("The late fee is kept in Redis [1].", "`Redis`"),
        ("The late fee raises PermissionError [1].", "`PermissionError`"),
        ("The late fee is in payments.py [1].", "`payments.py`"),
        ("Proposals are due in seven weeks [2].", "`seven`"),
        ("```\nreturn min(2\n```", "not in the evidence"),
        ("`late_fee` calls `round_up` [1].", "`round_up`"),
        ('The late fee raises "too late" [1].', "`too late`"),
        ("The late fee is described at https://example.test/x [1].", "example.test"),
        ("Customers adore punctual couriers [1].", "something else"),
        ("Customers adore punctual couriers.", "cites nothing"),
        ("```python\ncap = 2_000\n```", "not in the evidence"),
    ],
)
def test_false_statements_are_caught_with_a_reason(reply, reason):
    [sentence] = verify_reply(reply, EVIDENCE)
    assert sentence.verdict == "unsupported"
    assert reason in sentence.reason


def test_repeats_fragments_and_copied_lines_are_not_statements():
    reply = "The late fee is 25 [1].\nOverdue\ncap = 1_500\nThe late fee is 25 [1]."
    assert [s.verdict for s in verify_reply(reply, EVIDENCE)] == [
        "supported",
        "not checked",
        "not checked",
    ]


def test_a_repeated_label_is_not_a_statement():
    sentences = verify_reply(
        "[1] shop: shop/fees.py:10-13\n[2] bid: bid.pdf, p. 3 (printed 2)", EVIDENCE
    )
    assert [sentence.verdict for sentence in sentences] == ["not checked"] * 2


def test_a_list_keeps_its_lead_in():
    sentences = verify_reply("These are never waived:\n- the late fee [1]", EVIDENCE)
    assert [(s.verdict, s.citations) for s in sentences] == [("supported", (CODE,))] * 2


def test_sentences_split_where_a_reader_would():
    reply = (
        "Use `a. B` here, e.g. Flask. It is 2.5 times faster [1]. Then stop!\n\n1. First. Second."
    )
    assert [(d.text, d.continues) for d in parse_reply(reply)] == [
        ("Use `a. B` here, e.g. Flask.", False),
        ("It is 2.5 times faster.", True),
        ("Then stop!", True),
        ("First.", False),
        ("Second.", True),
    ]


def test_images_and_links_are_taken_out():
    [draft] = parse_reply(
        "See [the fee](http://x.test/a) ![x](http://x.test/b.png)<img src=x>[1](u)."
    )
    assert (draft.text, draft.numbers) == ("See the fee.", (1,))


def test_any_reply_gets_verdicts_and_every_kept_sentence_cites_real_evidence():
    rng = random.Random(5)
    bits = [
        "late_fee",
        "[1]",
        "[9]",
        "[",
        "]",
        "`",
        "```",
        "\n",
        ". ",
        " ",
        "fees.py:",
        "12",
        "-",
        "(",
        "【",
    ]
    for _ in range(500):
        for sentence in verify_reply("".join(rng.choices(bits, k=14)), EVIDENCE):
            assert sentence.reason
            if sentence.verdict == "supported":
                assert sentence.citations and set(sentence.citations) <= {CODE, PAGE}
