"""Drafting, approving, offering again and erasing."""

import threading

import pytest

from codeloupe import CodeloupeError
from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.questionnaires.reuse import differ_in_a_detail
from tests.questionnaires.conftest import LIBRARY
from tests.questionnaires.support import excel_form, sheet_of
from tests.support.chat_server import Failure
from tests.support.files import write
from tests.support.processes import until

BACKUPS, SESSIONS = "Are backups encrypted?", "Do idle sessions expire?"
INSURANCE = "Do you hold indemnity insurance?"
QUOTED = "Backups are encrypted with AES-256 before they leave the site."


@pytest.fixture
def name(forms, library):
    return forms.add("first.xlsx", excel_form(BACKUPS, SESSIONS, INSURANCE)).name


def answers(forms, name):
    return [row[2:] for row in sheet_of(forms.filled(name)).values][1:]


def test_with_no_model_the_draft_is_the_evidence_and_only_approvals_are_written(forms, name):
    with pytest.raises(CodeloupeError, match="Choose the sources"):
        forms.draft(name)
    prose, code, none = forms.draft(name, ["ours"]).items

    assert prose.proposed == {"C": "", "D": QUOTED}
    (sentence,) = prose.draft.sentences
    assert (sentence.verdict, sentence.citations[0].label) == ("supported", "security.md:3")
    assert (
        code.text == "sessions.py:4-6: Idle sessions expire.\nsessions.py:1: SESSION_MINUTES = 20"
    )
    assert (none.status, none.text) == ("no evidence", "")
    assert answers(forms, name) == [(None, None)] * 3
    with pytest.raises(CodeloupeError, match="nothing to approve"):
        forms.approve(name, "Q3")

    forms.approve(name, "Q1")
    forms.approve(name, "Q2", "After 20 minutes.", choice="Yes")
    forms.draft(name)
    assert answers(forms, name) == [(None, QUOTED), ("Yes", "After 20 minutes."), (None, None)]
    assert forms.withdraw(name, "Q2").status == "drafted"
    assert answers(forms, name)[1] == (None, None)


@pytest.mark.parametrize(
    "reply",
    [
        f"Yes, {QUOTED[0].lower()}{QUOTED[1:]} [1]",
        f"**Comply.** {QUOTED} [1] We fully comply with this requirement [1].",
        f"Yes [1]. {QUOTED} [1]",
        f"{QUOTED} [1] Backups are encrypted with AES-512 [1].",
    ],
)
def test_a_model_gives_no_verdict_and_nothing_unsupported(model, forms, name, reply):
    model.default = reply
    item = forms.draft(name, ["ours"], again=["Q1", "Q3"]).item("Q1")
    assert item.proposed == {"C": "", "D": QUOTED}
    assert item.draft.model.startswith("test-model")
    assert len(model.requests) == 1  # a question with no evidence is not sent
    assert answers(forms, name)[0] == (None, None)


def test_a_failed_run_keeps_its_drafts_and_the_next_goes_on(model, forms, name):
    model.queue(f"{QUOTED} [1]", Failure(401))
    with pytest.raises(CodeloupeError):
        forms.draft(name, ["ours"])
    assert [item.status for item in forms.get(name).items] == ["drafted", "open", "open"]
    assert forms.drafting(name).error

    model.queue("NO_ANSWER")
    assert [item.status for item in forms.draft(name).items] == ["drafted", *["no evidence"] * 2]
    assert len(model.requests) == 3


def test_stopping_keeps_the_drafts_so_far(model, forms, name):
    released = threading.Event()
    model.queue(f"{QUOTED} [1]", lambda _: released.wait(60) and "NO_ANSWER")
    forms.start_drafting(name, ["ours"])
    until(lambda: len(model.requests) == 2)
    forms.stop_drafting(name)
    until(lambda: not forms.drafting(name).is_running)
    released.set()
    state = forms.drafting(name)
    assert (state.done, state.total, state.error) == (1, 3, "")
    assert [item.status for item in forms.get(name).items] == ["drafted", "open", "open"]


def test_an_answer_is_offered_again_without_its_choice_until_it_is_deleted(forms, name):
    forms.draft(name, ["ours"])
    forms.approve(name, "Q1", "Every night.", choice="Yes")
    later = forms.add(
        "later.xlsx", excel_form("a) Are BACKUPS encrypted", "Are backups not encrypted?")
    )

    same, negated = later.items
    assert (same.status, same.proposed) == ("answered before", {"C": "", "D": "Every night."})
    assert (same.offered.questionnaire, same.offered.choice) == (name, "Yes")
    assert negated.offered is None
    assert answers(forms, later.name)[0] == (None, None)
    forms.delete(name)
    assert forms.get(later.name).items[0].offered is None


def test_a_reworded_question_is_offered_and_one_with_another_meaning_is_not(open_bench, library):
    EMBEDDER.download(), ENTAILMENT.download()
    forms = open_bench(embeddings=True, entailment=True).questionnaires
    first = forms.add("first.xlsx", excel_form("Is personal data encrypted at rest?"))
    forms.approve(first.name, "Q1", "With AES-256.")
    asked = ["Do you encrypt personal data at rest?", "Is personal data encrypted in transit?"]
    later = forms.draft(forms.add("later.xlsx", excel_form(*asked)).name, ["ours"])
    assert [item.offered and item.offered.text for item in later.items] == ["With AES-256.", None]


@pytest.mark.parametrize(
    ("one", "other", "differs"),
    [
        ("Do you reply within 15 minutes?", "Do you reply within 15 hours?", True),
        ("Do you keep logs for five years?", "Do you keep logs for seven years?", True),
        ("Is TLS 1.2 supported?", "Is TLS 1.3 supported?", True),
        ("Is uptime > 99%?", "Is uptime < 99%?", True),
        ("Is data hosted in Germany?", "Is data hosted in Europe?", True),
        ("Do you use C#?", "Do you use C++?", True),
        ("Azure hosting is required.", "Oracle hosting is required.", True),
        ("Azure hosting is required.", "Hosting is required.", True),
        ("Do you share data?", "Don't you share data?", True),
        ("Do you support SAML?", "Is SAML supported?", False),
        ("Describe your backups.", "Please describe your backups.", False),
        ("1. Are logs kept for 5 years?", "7. Do you keep logs for 5 years?", False),
    ],
)
def test_a_number_a_name_or_a_negation_makes_another_question(one, other, differs):
    assert differ_in_a_detail(one, other) == differ_in_a_detail(other, one) == differs


@pytest.mark.parametrize(
    ("path", "old", "new", "statuses"),
    [
        ("security.md", "# Security", "# Us\n\nWe are new.\n\n# Security", ["approved"] * 2),
        (
            "sessions.py",
            "SESSION_MINUTES = 20",
            "import os\nSESSION_MINUTES = 20",
            ["approved"] * 2,
        ),
        ("security.md", "AES-256", "AES-128", ["look again", "approved"]),
        ("sessions.py", "= 20", "= 20 * 60", ["approved", "look again"]),
        ("sessions.py", "idle >", "idle <", ["approved", "look again"]),
    ],
)
def test_changed_evidence_asks_for_another_look(
    bench, forms, name, library, path, old, new, statuses
):
    forms.draft(name, ["ours"])
    for question in ("Q1", "Q2"):
        forms.approve(name, question, "They are.")
    later = forms.add("later.xlsx", excel_form(BACKUPS, SESSIONS)).name
    bench.ingest(write(library, {path: LIBRARY[path].replace(old, new)}))

    assert [item.status for item in forms.get(name).items[:2]] == statuses
    assert [i.status == "look again" for i in forms.get(later).items] == [
        status == "look again" for status in statuses
    ]
    assert [bool(text) for _, text in answers(forms, name)[:2]] == [
        s == "approved" for s in statuses
    ]
    if "look again" in statuses:
        number = f"Q{statuses.index('look again') + 1}"
        assert new in forms.get(name).item(number).approved.changes[0].now.text
        assert forms.approve(name, number).status == "approved"
        bench.ingest(write(library, LIBRARY))
        assert forms.get(name).item(number).status == "look again"


def test_removing_a_source_erases_its_words_and_keeps_the_analyst_s(bench, forms, name, home):
    forms.draft(name, ["ours"])
    forms.approve(name, "Q1", f"Ask Dana for more. {QUOTED[:-1]}, as a rule.", choice="Yes")
    forms.approve(name, "Q2")
    forms.approve(name, "Q3", "We answer critical incidents within 15 minutes. And we are insured.")
    later = forms.add("later.xlsx", excel_form(BACKUPS)).name
    forms.approve(later, "Q1")
    losses = "\n".join(bench.ingestion.losses("ours"))
    assert "2 drafts in questionnaires" in losses
    assert "4 approvals in questionnaires" in losses

    bench.remove("ours")

    stored = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    quoted = (b"AES-256", b"SESSION_MINUTES", b"Idle sessions", b"15 minutes", b"sessions.py")
    assert [words for words in quoted if words in stored] == []
    items = [*forms.get(name).items, *forms.get(later).items]
    assert {item.status for item in items} == {"look again"}
    kept = ["Ask Dana for more.", "", "And we are insured.", "Ask Dana for more."]
    assert [item.text for item in items] == kept
    assert answers(forms, name) == [(None, None)] * 3
    forms.approve(name, "Q1")
    assert answers(forms, name)[0] == ("Yes", "Ask Dana for more.")
