"""The exact checks on the pages of a PDF, with no local model."""

import pytest


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("The budget is EUR 2.4 million", 1),
        ("Bidders have 21 days until proposals are due", 1),
        ("Production servers are the Council's job to maintain", 2),
        ("The vendor will maintain the test servers", 2),
        ("Audit records are kept for 90 days or more", 2),
        ("Quotes with licence fees won't be considered", 2),
        ("Staff receive customer data after they sign the agreement", 2),
        ("Quotes are due by 5 pm Eastern on 24 August 2031", 3),
        ("The budget is about EUR 2.5 million", 1),
        ("Staff changes are reported within a period such as 14 days", 2),
        ("The budget is EUR\u202f2\u202f400\u202f000", 1),
        ("The build has no linting errors", 3),
        ("The agent has no authority to change the price", 3),
    ],
)
def test_paraphrases_are_kept(check, text, page):
    sentence = check(f"{text} (bid.pdf, p. {page}).")
    assert sentence.verdict == "unconfirmed", sentence.reason


@pytest.mark.parametrize(
    ("text", "page", "reason"),
    [
        ("The budget is EUR 2.5 million", 1, "2.5 million"),
        ("The budget is EUR 2,400,000", 2, "2,400,000"),
        ("Staff changes are reported within 90 days", 2, "15 calendar days"),
        ("Staff changes are reported within 15 business days", 2, "15 calendar days"),
        ("The technical proposal is limited to 15 pages", 2, "4 pages"),
        ("Quotes must be received by August 17, 2031", 3, "August 24, 2031"),
        ("Questions must be received by August 17, 2032", 3, "August 17, 2032"),
        ("The budget is EUR 2,400,000", 9, "page 9"),
    ],
)
def test_false_sentences_are_caught_with_the_reason(check, text, page, reason):
    sentence = check(f"{text} (bid.pdf, p. {page}).")
    assert sentence.verdict == "unsupported"
    assert reason in sentence.reason
