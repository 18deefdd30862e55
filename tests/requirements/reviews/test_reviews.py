import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

from codeloupe import CodeloupeError
from codeloupe.requirements.reviews.model import Choice, Finding
from tests.requirements.tracing.support import (
    CODE,
    FINE,
    FINES,
    LOANS,
    PASSWORD,
    RENEW,
    SPEC,
    asked,
    matrix,
    specification,
)
from tests.support.files import write

RENEW_LOAN = "library/loans.py::renew_loan"
SHELF_MARK = "library/shelves.py::shelf_mark"


def change(bench, method, requirement_id, *arguments):
    traced = matrix(bench)
    returned = getattr(bench.reviews, method)(traced, requirement_id, *arguments).entry(
        requirement_id
    )
    stored = matrix(bench).entry(requirement_id)
    assert replace(returned, review=stored.review) == stored  # a new review has no id yet
    assert (returned.finding, returned.note) == (stored.finding, stored.note)
    return stored


@pytest.fixture
def index(bench, tmp_path):
    def again(code=None, spec=None):
        if code:
            bench.ingest(write(tmp_path / "code", code), "code")
        if spec:
            bench.ingest(write(tmp_path / "spec", {"spec.md": spec}), "spec")

    return again


def test_the_matrix_counts_and_filters(library):
    traced = matrix(library)
    assert traced.counts == {"evidence": 3, "none": 1, "set apart": 1}

    def ids(**filters):
        return [entry.requirement.id for entry in traced.filtered(**filters)]

    assert ids(labels=["no related code", "set apart"]) == ["L-4", "L-5"]
    assert ids(words="FINES.PY") == ["L-2"]
    assert ids(categories=["security"], levels=["must"]) == ["L-3"]
    assert ids(levels=["may"]) == []


def test_rejecting_every_link_makes_a_gap_and_can_be_undone(library):
    for symbol in matrix(library).entry("L-1").row.symbols:
        entry = change(library, "decide_link", "L-1", symbol, Choice.REJECTED)
    assert (entry.status, entry.basis, entry.row.tests) == ("none", "analyst", ())
    entry = change(library, "decide_link", "L-1", RENEW_LOAN, None)
    assert (entry.status, [link.symbol for link in entry.linked_code]) == ("evidence", [RENEW_LOAN])


def test_weaker_links_do_not_keep_a_row_at_evidence(library):
    change(library, "add_link", "L-1", "shelf_mark")
    entry = change(library, "decide_link", "L-1", RENEW_LOAN, Choice.REJECTED)
    assert entry.linked_code
    assert (entry.status, entry.basis) == ("partial", "analyst")
    assert "evidence" not in matrix(library).only([entry]).counts


def test_a_link_is_added_by_name_or_path_and_brings_its_tests(library):
    entry = change(library, "add_link", "L-4", "renew_loan")
    assert (entry.status, entry.links[0].choice) == ("partial", "added")
    assert entry.row.tests == ("tests/test_loans.py::test_a_third_renewal_is_refused",)
    entry = change(library, "add_link", "L-4", "library/fines.py")
    assert entry.linked_code[1].text.strip() == FINES.strip()
    with pytest.raises(CodeloupeError, match="no_such_name"):
        change(library, "add_link", "L-4", "no_such_name")


def test_only_a_person_says_met(library):
    change(library, "set_finding", "L-1", "met")
    entry = change(library, "set_note", "L-1", " Seen in the demo. ")
    assert (entry.status, entry.basis, entry.note) == ("met", "analyst", "Seen in the demo.")
    change(library, "set_finding", "L-1", None)
    entry = change(library, "set_note", "L-1", "")
    assert (entry.status, entry.basis, entry.review) == ("evidence", "lead", None)


def test_a_script_changes_one_row_again_and_again_without_reloading(library):
    reviews, traced = library.reviews, matrix(library)
    for finding in ("met", "not met", None, "partly met"):
        traced = reviews.set_finding(traced, "L-1", finding)
    for choice in ("rejected", None, "confirmed"):
        traced = reviews.decide_link(traced, "L-1", RENEW_LOAN, choice)
    traced = reviews.set_note(traced, "L-2", "Ask.")
    assert reviews.export(traced, "csv") == reviews.export(matrix(library), "csv")
    assert traced.entry("L-1").status == "partly met"


@pytest.mark.parametrize(
    ("method", "arguments", "error"),
    [
        ("set_finding", ("L-1", "done"), "no finding “done”. Choose one of “met”"),
        ("set_finding", ("L-9", "met"), "no requirement 'L-9'"),
        ("decide_link", ("L-1", RENEW_LOAN, "yes"), "no decision “yes”"),
        ("decide_link", ("L-1", "renew_loan", "confirmed"), "no link to renew_loan"),
        ("export", ("pdf",), "no format “pdf”"),
    ],
)
def test_a_wrong_argument_is_named_and_nothing_is_saved(library, method, arguments, error):
    with pytest.raises(CodeloupeError, match=error):
        getattr(library.reviews, method)(matrix(library), *arguments)
    assert not any(entry.review for entry in matrix(library).entries)


def test_one_call_makes_several_changes_or_none(library):
    review = partial(library.reviews.review, "spec", "code", "L-1")
    with pytest.raises(CodeloupeError, match="no_such_name"):
        review(finding="met", confirm=[RENEW_LOAN], link=["shelf_mark", "no_such_name"])
    assert review().review is None
    review(finding="met", note="Seen.", confirm=[RENEW_LOAN], link=["shelf_mark"])
    entry = review()
    choices = {link.symbol: link.choice for link in entry.links}
    assert (choices[RENEW_LOAN], choices[SHELF_MARK]) == ("confirmed", "added")
    assert (entry.status, entry.note, entry.changes) == ("met", "Seen.", ())
    assert (review(finding="").finding, review().note) == (None, "Seen.")


def test_decisions_survive_a_reindex_and_changed_code_asks_for_a_look(bench, index, open_bench):
    index(CODE, SPEC)
    change(bench, "decide_link", "L-1", RENEW_LOAN, Choice.CONFIRMED)
    change(bench, "set_finding", "L-2", Finding.MET)
    change(bench, "set_note", "L-2", "Checked.")
    change(bench, "add_link", "L-4", "shelf_mark")

    index({"library/loans.py": "import os\n\n\n" + LOANS}, SPEC + "\nSome background.\n")
    entries = matrix(open_bench()).entries
    assert not any(entry.changes for entry in entries)
    assert (entries[0].links[0].choice, entries[0].links[0].place.start_line) == ("confirmed", 7)
    assert (entries[1].status, entries[1].note) == ("met", "Checked.")

    edits = {"library/loans.py": LOANS.replace(">= 2", "> 2"), "library/shelves.py": "SHELVES = 1"}
    index(edits | {"library/fines.py": FINES.replace("* 25", "* 25 + 1")})
    assert [entry.changes for entry in matrix(bench).entries[:4]] == [
        (f"{RENEW_LOAN} has changed.",),
        ("library/fines.py::overdue_fine has changed.",),
        (),
        (f"{SHELF_MARK} is gone.",),
    ]
    assert change(bench, "set_note", "L-2", "A new note.").changes
    accepted = [change(bench, "accept_changes", id) for id in ("L-1", "L-2", "L-4")]
    assert not any(entry.changes for entry in accepted)
    assert (accepted[0].links[0].choice, accepted[2].links) == ("confirmed", ())


def test_a_changed_constant_is_named_and_the_row_is_not_met_until_it_is_accepted(bench, index):
    index(CODE, SPEC)
    change(bench, "set_finding", "L-1", Finding.MET)
    index({"library/loans.py": LOANS.replace("21", "210")})
    traced = matrix(bench)
    (said,) = traced.entry("L-1").changes
    assert "LOAN_DAYS" in said and said.endswith("has changed from 21 to 210.")
    assert traced.counts == {"look again": 1, "evidence": 2, "none": 1, "set apart": 1}
    assert [entry.requirement.id for entry in traced.filtered(labels=["met"])] == []

    assert change(bench, "accept_changes", "L-1").status == "met"
    index({"library/loans.py": LOANS})
    assert matrix(bench).entry("L-1").status == "look again"
    assert change(bench, "set_finding", "L-1", Finding.NOT_MET).status == "not met"


def test_a_review_follows_code_to_another_file(bench, index):
    index(CODE, SPEC)
    change(bench, "decide_link", "L-2", "library/fines.py::overdue_fine", Choice.CONFIRMED)
    change(bench, "set_finding", "L-2", Finding.MET)
    index({"library/fines.py": "", "library/money.py": "# Moved here.\n" + FINES})
    entry = matrix(bench).entry("L-2")
    assert (entry.status, entry.links[0].choice) == ("met", "confirmed")
    assert entry.links[0].symbol == "library/money.py::overdue_fine"


def test_new_code_reopens_a_gap_but_not_a_met_row(bench, index):
    index(CODE, SPEC)
    change(bench, "set_finding", "L-2", Finding.MET)
    change(bench, "set_finding", "L-4", Finding.NOT_MET)
    label = "def print_barcode_label(thermal_printer):\n    thermal_printer.print(barcode())\n"
    index({"library/labels.py": label, "library/more.py": FINES.replace("_fine", "_loan_fine")})
    traced = matrix(bench)
    assert traced.entry("L-2").status == "met"
    assert traced.entry("L-4").changes == (
        "The code was updated, and the trace now finds library/labels.py::print_barcode_label.",
    )


def test_a_model_that_picks_other_links_changes_no_review(with_library, model, bench):
    before = change(bench, "set_finding", "L-1", Finding.MET)
    model.default = lambda turns: json.dumps(
        {"judgements": [{"requirement": r, "verdict": "not met"} for r, *_ in asked(turns)]}
    )
    bench.trace(bench.requirements("spec"), ["code"])
    entry = matrix(bench).entry("L-1")
    assert entry.row.symbols != before.row.symbols
    assert (entry.status, entry.changes) == ("met", ())
    assert [link.symbol for link in entry.linked_code] == list(before.row.symbols)


def test_a_stale_page_saves_only_what_was_changed_on_it(library):
    stale = matrix(library)
    change(library, "set_note", "L-1", "Theirs.")
    change(library, "decide_link", "L-1", RENEW_LOAN, Choice.CONFIRMED)

    library.reviews.set_finding(stale, "L-1", Finding.MET)
    for method, *arguments in (
        ("set_note", "Mine."),
        ("set_finding", Finding.NOT_MET),
        ("decide_link", RENEW_LOAN, Choice.REJECTED),
    ):
        with pytest.raises(CodeloupeError, match="not saved: in another tab"):
            getattr(library.reviews, method)(stale, "L-1", *arguments)
    entry = matrix(library).entry("L-1")
    assert (entry.finding, entry.note, entry.links[0].choice) == ("met", "Theirs.", "confirmed")


def test_two_programs_that_save_at_once_lose_nothing(library, open_bench):
    other, traced = open_bench(), matrix(library)
    with ThreadPoolExecutor() as pool:
        saves = [
            pool.submit(save, traced, entry.requirement.id, said)
            for entry in traced.entries
            for save, said in (
                (library.reviews.set_finding, "met"),
                (other.reviews.set_note, "Seen."),
            )
        ]
    assert all(save.result() for save in saves)
    traced = matrix(library)
    assert {(entry.finding, entry.note) for entry in traced.entries} == {("met", "Seen.")}
    assert traced.orphans == ()


def test_a_stale_page_vouches_for_nothing_that_it_did_not_show(bench, index):
    index(CODE, SPEC)
    stale = matrix(bench)
    index(spec=specification(f"**L-1** {FINE}", f"**L-2** {PASSWORD}"))
    with pytest.raises(CodeloupeError, match="L-1 was changed or removed"):
        bench.reviews.set_finding(stale, "L-1", Finding.MET)
    bench.reviews.set_finding(stale, "L-2", Finding.MET)
    assert [entry.finding for entry in matrix(bench).entries] == ["met", None]

    index({"library/fines.py": FINES.replace("25", "99")})
    with pytest.raises(CodeloupeError, match="the code was updated"):
        bench.reviews.accept_changes(stale, "L-2")


def test_a_review_waits_for_its_requirement_and_can_be_attached_to_another(bench, index):
    delete, export = (
        f"The system shall let managers {verb} orders." for verb in ("delete", "export")
    )
    index(CODE, specification(f"**L-1** {delete}", f"**L-2** {export}"))
    change(bench, "set_finding", "L-1", Finding.MET)
    change(bench, "set_note", "L-1", "Seen.")

    index(spec=specification(f"**L-1** {export}"))
    stale = matrix(bench)
    assert (stale.entry("L-1").review, stale.orphans[0].note) == (None, "Seen.")

    index(spec=specification(f"**L-1** {export}", f"**L-2** {delete}"))
    with pytest.raises(CodeloupeError, match="Nothing was done"):
        bench.reviews.discard_orphan(stale, stale.orphans[0])
    assert [entry.status == "met" for entry in matrix(bench).entries] == [False, True]

    index(spec=specification("**L-1** Supervisors shall be able to void a purchase."))
    entry = change(bench, "attach_orphan", "L-1", matrix(bench).orphans[0])
    assert (entry.status, entry.note, matrix(bench).orphans) == ("look again", "Seen.", ())


def test_a_review_follows_its_requirement_when_numbers_shift_or_words_change(bench, index):
    index(CODE, specification(RENEW, FINE, PASSWORD))
    for entry in matrix(bench).entries:
        change(bench, "set_note", entry.requirement.id, entry.row.text)

    index(spec=specification("The system shall list books.", FINE.replace("25", "30"), RENEW))
    traced = matrix(bench)
    assert [entry.note for entry in traced.entries] == ["", FINE, RENEW]
    assert [bool(entry.changes) for entry in traced.entries] == [False, True, False]
    assert [review.note for review in traced.orphans] == [PASSWORD]
    assert bench.reviews.discard_orphan(traced, traced.orphans[0]).orphans == ()
    assert matrix(bench).orphans == ()


def test_reviews_stay_listed_when_no_requirement_is_left(bench, index):
    index(CODE, SPEC)
    change(bench, "set_finding", "L-1", Finding.MET)
    index(spec="# Library\n\nWithdrawn.\n")
    traced = matrix(bench)
    assert (traced.entries, [review.finding for review in traced.orphans]) == ((), ["met"])


def test_removing_a_source_erases_its_reviews(library, project):
    change(library, "set_note", "L-1", "Private.")
    library.remove("spec")
    library.ingest(write(project, {"spec.md": SPEC}), "spec")
    assert not any(entry.review for entry in matrix(library).entries)


DIFF = """\
diff --git a/library/fines.py b/library/fines.py
--- a/library/fines.py
+++ b/library/fines.py
@@ -2,2 +2,2 @@
     late_days = today - loan.due
-    return late_days * 25
+    return late_days * 30
"""


@pytest.mark.parametrize(
    ("given", "touched"),
    [
        ("store_password", [("L-3", 0)]),
        ("library/members.py", [("L-3", 0)]),
        ("due_date", [("L-1", 1)]),
        (DIFF, [("L-2", 0)]),
        ("shelf_mark", []),
    ],
)
def test_it_runs_backwards_from_a_symbol_a_file_or_a_diff(library, given, touched):
    found = library.reviews.affected(matrix(library), given)
    assert [(touch.entry.requirement.id, touch.depth) for touch in found.requirements] == touched


def test_backwards_says_what_it_could_not_place(library):
    elsewhere = DIFF.replace("fines.py", "other.py")
    assert library.reviews.affected(matrix(library), elsewhere).unmatched == ("library/other.py",)
    with pytest.raises(CodeloupeError, match="not a unified diff"):
        library.reviews.affected(matrix(library), "two\nlines")
