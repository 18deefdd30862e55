"""How a question is read: what it wants, what it refers to, its parts and its typing errors."""

import hashlib

import numpy as np
import pytest

from codeloupe import Workbench
from codeloupe.answering.understanding import classifier
from codeloupe.answering.understanding.clauses import compared, parts
from tests.support.files import write

FEES = {
    "fees.py": '''def late_fee(days):
    """Late fees are charged for each day."""
    return days * 2


def refund_fee():
    """Refunds cost a fixed fee, which the courier cancels with its reservation."""
    return late_fee(1)


def check_password(password):
    """A password is stripped and compared."""
    return password.strip()
'''
}


@pytest.fixture(scope="module")
def fees(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fees")
    with Workbench(folder / "home") as bench:
        bench.ingest(write(folder / "fees", FEES))
        yield bench


def test_the_classifier_was_trained_on_the_questions_as_they_are():
    digest = hashlib.sha256(classifier.QUESTIONS.read_text(encoding="utf-8").encode()).hexdigest()
    with np.load(classifier.WEIGHTS) as stored:
        assert str(stored["trained on"]) == digest, "run python -m benchmarks.classifier"


@pytest.mark.parametrize(
    ("question", "intent", "resolved"),
    [
        ("who uses it?", "callers", "who uses late_fee?"),
        ("What are its limits?", "search", "What are late_fee's limits?"),
        ("Is this function tested?", "search", "Is late_fee tested?"),
        ("and for refunds?", "search", "and for refunds (late fees charged)?"),
        ("why?", "search", "why (late fees charged)?"),
        ("compare it with refund_fee", "compare", "compare late_fee with refund_fee?"),
        ("how does it pick a decoder for incoming data", "search", None),
        ("how does the login compare passwords", "search", None),
        ("Is it possible to cancel parcels?", "search", None),
        ("Can couriers cancel their reservations?", "search", None),
        ("Tell me who calls late_fee", "callers", None),
        ("Walk me through the architecture", "overview", None),
        ("Flask vs Django", "compare", None),
        ("What is the difference between a lease and a lock?", "compare", None),
        ("Where did that come from?", "previous_sources", "How are late fees charged?"),
        ("sources?", "previous_sources", "How are late fees charged?"),
        ("Which sources of funding are allowed?", "search", None),
    ],
)
def test_questions_are_read_in_the_light_of_the_last_answer(fees, question, intent, resolved):
    fees.ask("How are late fees charged?", conversation=question)
    answer = fees.ask(question, conversation=question)
    assert (answer.intent, answer.resolved) == (intent, resolved or question)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("where is the pasword checked", "where is the password checked"),
        ("who calls late_fe", "who calls late_fee"),
        ("how are refnuds charged", "how are refunds charged"),
        ("is there a stripe on the label", None),
        ('where is "pasword" checked', None),
    ],
)
def test_typing_errors_are_mended_but_not_words_or_quotations(fees, typed, read):
    answer = fees.ask(typed)
    assert answer.resolved == (read or typed)


def test_the_sources_of_a_refusal_are_not_those_of_an_older_answer(fees):
    fees.ask("How are late fees charged?", conversation="refused")
    assert fees.ask("Which Kafka topics exist?", conversation="refused").status == "declined"
    answer = fees.ask("Which sources did you use?", conversation="refused")
    assert answer.citations == () and "was declined" in answer.text


def test_each_part_of_a_question_is_answered(fees):
    text = fees.ask("Who calls late_fee, and what does check_password do?").text
    assert text.index("`refund_fee` calls `late_fee`") < text.index("is stripped and compared")


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("When is it due and who signs the form?", 2),
        ("What is the budget? How long is the term?", 2),
        ("When is the briefing, and where?", 1),
        ("Which browsers and phones are supported?", 1),
        ("What does `a and what b c` mean?", 1),
    ],
)
def test_only_whole_questions_are_parts(question, count):
    assert len(parts(question)) == count


@pytest.mark.parametrize(
    ("question", "sides", "aspects"),
    [
        ("Compare Ash, Elm and Oak on cost and size", ("Ash", "Elm", "Oak"), ("cost", "size")),
        ("How does Ash differ from Elm?", ("Ash", "Elm"), ()),
        ("How do Ash and Elm compare?", ("Ash", "Elm"), ()),
        ("What is the difference between a lease and a lock?", ("a lease", "a lock"), ()),
        ("Ash vs Elm vs Oak", ("Ash", "Elm", "Oak"), ()),
    ],
)
def test_a_comparison_has_any_number_of_sides(question, sides, aspects):
    assert compared(question) == (sides, aspects)


def test_a_part_that_leans_on_a_declined_one_is_not_answered_alone(fees):
    answer = fees.ask("Which Kafka topics exist, and how are their fees charged?")
    assert answer.status == "declined"
