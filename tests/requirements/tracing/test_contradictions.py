"""Code that forbids what a requirement allows, read with the real entailment model."""

import pytest

from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.text.comments import string_literals
from tests.requirements.tracing.support import CODE
from tests.support.files import write

ACCOUNTS = """\
def delete_account(librarian, account):
    if account == librarian.account:
        raise Forbidden("Librarians are not allowed " "to delete themselves")
    accounts.delete(account)
"""
FORBIDDEN = "Librarians shall be able to delete their own account."
BUILT = [
    "Librarians shall not be able to delete their own account.",
    "A librarian shall be able to delete any other account.",
]


@pytest.fixture
def traced(open_bench, project):
    ENTAILMENT.download()
    open_bench().ingest(write(project, CODE | {"library/accounts.py": ACCOUNTS}), "code")
    return lambda *texts, **settings: open_bench(**settings).trace(texts)


def test_a_message_that_says_the_opposite_rules_out_evidence(traced):
    forbidden, *built = traced(FORBIDDEN, *BUILT, entailment=True)
    assert (forbidden.verdict, forbidden.evidence[0].name) == ("partial", "delete_account")
    assert "accounts.py:3 seems to say the opposite: “Librarians are not" in forbidden.reason
    assert [row.verdict for row in built] == ["evidence", "evidence"]


def test_without_the_model_words_decide(traced, monkeypatch):
    assert traced(FORBIDDEN, entailment=False)[0].verdict == "evidence"
    monkeypatch.setattr(ENTAILMENT, "_loaded", None)
    monkeypatch.setattr(ENTAILMENT, "_cached", lambda name: "")
    assert traced(FORBIDDEN, entailment=True)[0].verdict == "evidence"


def test_strings_are_read_whole_and_not_from_comments():
    code = '// "no"\nfail("too " +\n  "late", \'now\');'
    assert string_literals(code, "javascript") == [(1, "too late"), (2, "now")]
