"""Pasted text: its citations, its uncited sentences, its code blocks and its confidence."""

import random

import pytest

from codeloupe import CodeloupeError
from tests.support.files import write
from tests.verification.support import FEES

TRUE = "`late_fee` charges 25 for each overdue day"


def verdicts(verification):
    return [sentence.verdict for sentence in verification.sentences]


@pytest.mark.parametrize(
    "citation",
    [
        "shop/fees.py:10-13",
        "`shop/fees.py:10-13`",
        "[shop/fees.py:10-13]",
        "(shop/fees.py, lines 10-13)",
        "shop/fees.py#L10-L13",
        "(fees.py:10–13)",
        "(./shop/fees.py:10)",
        "(shop\\fees.py:10-13)",
        "(/home/me/work/shop/fees.py:10-13)",
        "[shop: shop/fees.py:10-13]",
        "[here](https://example.test/me/shop/blob/main/shop/fees.py#L10-L13)",
    ],
)
def test_every_form_of_citation_names_the_same_place(check, citation):
    sentence = check(f"{TRUE} {citation}.")
    assert sentence.verdict == "unconfirmed"
    assert [place.label for place in sentence.citations] == ["shop/fees.py:10-13"]
    assert check(f"{TRUE.replace('25', '30')} {citation}.").verdict == "unsupported"


@pytest.mark.parametrize(
    ("citation", "reason"),
    [
        ("shop/costs.py:10-13", "in none of the sources"),
        ("lib/fees.py:10-13", "there is shop/fees.py"),
        ("shop/fees.py:10-400", "only lines 1-39"),
        ("shop/fees.py:0", "only lines 1-39"),
        ("shop/fees.py:13-10", "runs backwards"),
        ("shop/fees.py, p. 2", "lines, not pages"),
        ("shop/fees.py:10-13, shop/costs.py:1", "in none of the sources"),
    ],
)
def test_a_place_that_does_not_exist_fails(check, citation, reason):
    sentence = check(f"{TRUE} ({citation}).")
    assert sentence.verdict == "unsupported"
    assert reason in sentence.reason


def test_a_file_that_was_skipped_is_not_checked(check):
    sentence = check("It exports 1 (node_modules/left/index.js:1).")
    assert sentence.verdict == "not checked"
    assert "was not indexed" in sentence.reason


def test_a_path_may_have_spaces_or_be_shared_by_two_files(check):
    assert check("A parcel costs 7 euros (notes/price list.md:3).").is_kept
    assert check("`whisper` lowers the text (util.py:1-2).").citations[0].path == "b/util.py"


def test_only_the_scope_counts(shop):
    assert not shop.verify(f"{TRUE} (fees.py:10-13).", sources=["bid"]).supported


@pytest.mark.parametrize(
    ("text", "verdict", "path"),
    [
        (f"{TRUE}.", "unconfirmed", "shop/fees.py"),
        ("Audit records must be kept for at least 90 days.", "unconfirmed", "bid.pdf"),
        ("`late_fee` calls `invoice_total`.", "unsupported", "shop/fees.py"),
        ("Audit records must be kept for at least 30 days.", "unsupported", "bid.pdf"),
        ("Parcels are tracked by satellite.", "not checked", None),
        ("We should track parcels by satellite.", "not checked", None),
        ("Here's an overview of how the fees work.", "not checked", None),
        ("## Late fees and invoices", "not checked", None),
    ],
)
def test_a_sentence_with_no_citation_is_matched_and_checked(check, text, verdict, path):
    sentence = check(text)
    assert sentence.verdict == verdict
    assert [place.path for place in sentence.citations] == ([path] if path else [])


def test_a_paragraph_may_be_cited_once(shop):
    text = "`checkout` takes an order (fees.py:30-31). It is a thin wrapper around `invoice_total`."
    assert verdicts(shop.verify(text)) == ["unconfirmed"] * 2


@pytest.mark.parametrize(
    ("block", "verdict"),
    [
        ("```\ndef late_fee(days):\n    ...\n    return min(25 * days[0], cap)\n```", "supported"),
        ("```python\n# shop/fees.py:10-13\ncap = 1_500\n```", "supported"),
        ("```python shop/fees.py:10-13\ncap = 2_000\n```", "unsupported"),
        ("Here is the code:\n```\ndef late_fee(days):\n    return days * 9\n```", "unsupported"),
        ("You could write:\n```\ndef late_fee(days):\n    return days * 9\n```", "not checked"),
        ("```\npip install shop\n```", "not checked"),
    ],
)
def test_a_code_block_that_claims_to_quote_must_match(shop, block, verdict):
    assert verdicts(shop.verify(block))[-1] == verdict


def test_a_lead_in_does_not_rest_on_what_follows_its_block(shop):
    text = f"Use it like this:\n```\nshop --help\n```\n- {TRUE} (fees.py:10-13)."
    assert verdicts(shop.verify(text)) == ["not checked", "not checked", "unconfirmed"]


def test_confidence_comes_from_the_verdicts_alone(shop):
    mixed = shop.verify(f"# Fees\n{TRUE}. Parcels are tracked by satellite with 100% confidence.")
    assert (mixed.supported, mixed.confidence) == (False, 0.33)
    assert shop.verify(f"{TRUE}.").confidence == 0.5
    assert shop.verify("`GRACE_DAYS` is 3.").confidence == 1


@pytest.mark.parametrize("text", ["", " \n", "Is it so?", "\ud800\x00"])
def test_a_text_that_states_nothing_is_not_supported(shop, text):
    assert not shop.verify(text).supported


def test_bad_requests_name_their_cause(shop, bench):
    with pytest.raises(CodeloupeError, match="100,000"):
        shop.verify("word " * 30_000)
    with pytest.raises(CodeloupeError, match="Ingest"):
        bench.verify(TRUE)


def test_any_jumble_of_claim_words_gets_a_verdict_with_a_reason(shop):
    rng = random.Random(4)
    scraps = """`late_fee` `validate` `EmptyOrder` `x=1` `"a"` `401 Gone` `()` calls extends is
        not when unless before returns raises defaults to by The Supplier must 25 0x 1e99 May 3
        days on default , . → @1 #2 it silently chain call""".split()  # noqa: SIM905
    for _ in range(120):
        place = rng.choice(["", "(fees.py:10-39)", "(bid.pdf, p. 2)"])
        for sentence in shop.verify(" ".join([*rng.choices(scraps, k=9), place])).sentences:
            assert sentence.reason
            assert sentence.citations or not sentence.is_kept


@pytest.mark.parametrize("name", ["$()", "$::$", "`$()`"])
def test_a_name_with_no_letter_in_it_gets_a_verdict(check, name):
    assert check(f"{TRUE} with {name} (fees.py:10-13).").reason


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(bench, project):
    saved = b"\xef\xbb\xbf" + FEES.replace("\n", "\r\n").encode()
    bench.ingest(write(project, {"fees.py": saved}))
    text = f"\ufeff- {TRUE} (fees.py:10-13).\r\n- `GRACE_DAYS` is 120 (fees.py:3-7).\r\n"
    checked = bench.verify(text)
    assert verdicts(checked) == ["unconfirmed", "unsupported"]
    assert checked.sentences[0].text == f"{TRUE}."


def test_an_image_is_listed_as_not_checked_and_one_in_backticks_stays(bench, project):
    bench.ingest(write(project, {"fees.py": FEES}), "shop")
    result = bench.verify(f"{TRUE} ![a](a.png) (fees.py:10-13).\nWe should add `<img src=x>`.")
    assert [(s.text, s.verdict) for s in result.sentences] == [
        (f"{TRUE}.", "unconfirmed"),
        ("We should add `<img src=x>`.", "not checked"),
        ("![a](a.png)", "not checked"),
    ]
