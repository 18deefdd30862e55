import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from codeloupe import CodeloupeError
from codeloupe.requirements.tracing.reviews import Choice, Finding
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
    tracer,
)
from tests.support.files import write

RENEW_LOAN = "library/loans.py::renew_loan"
SHELF_MARK = "library/shelves.py::shelf_mark"


def change(bench, method, requirement_id, *arguments):
    traced = matrix(bench)
    getattr(tracer(bench), method)(traced, traced.entry(requirement_id), *arguments)
    return matrix(bench).entry(requirement_id)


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

    assert ids(statuses=["none", "set apart"]) == ["L-4", "L-5"]
    assert ids(words="FINES.PY") == ["L-2"]
    assert ids(categories=["security"], levels=["must"]) == ["L-3"]
    assert ids(levels=["may"]) == []


def test_rejecting_every_link_makes_a_gap_and_can_be_undone(library):
    for symbol in matrix(library).entry("L-1").row.symbols:
        entry = change(library, "decide", "L-1", symbol, Choice.REJECTED)
    assert (entry.status, entry.basis, entry.row.tests) == ("none", "analyst", ())
    entry = change(library, "decide", "L-1", RENEW_LOAN, None)
    assert (entry.status, [link.symbol for link in entry.standing]) == ("evidence", [RENEW_LOAN])


def test_weaker_links_do_not_keep_a_row_at_evidence(library):
    change(library, "add_link", "L-1", "shelf_mark")
    entry = change(library, "decide", "L-1", RENEW_LOAN, Choice.REJECTED)
    assert entry.standing
    assert (entry.status, entry.basis) == ("partial", "analyst")
    assert "evidence" not in matrix(library).only([entry]).counts


def test_a_link_is_added_by_name_or_path_and_brings_its_tests(library):
    entry = change(library, "add_link", "L-4", "renew_loan")
    assert (entry.status, entry.links[0].choice) == ("partial", "added")
    assert entry.row.tests == ("tests/test_loans.py::test_a_third_renewal_is_refused",)
    entry = change(library, "add_link", "L-4", "library/fines.py")
    assert entry.standing[1].text.strip() == FINES.strip()
    with pytest.raises(CodeloupeError, match="no_such_name"):
        change(library, "add_link", "L-4", "no_such_name")


def test_only_a_person_says_met(library):
    entry = change(library, "conclude", "L-1", Finding.MET, " Seen in the demo. ")
    assert (entry.status, entry.basis, entry.note) == ("met", "analyst", "Seen in the demo.")
    entry = change(library, "conclude", "L-1", None, "")
    assert (entry.status, entry.basis, entry.review) == ("evidence", "lead", None)


def test_decisions_survive_a_reindex_and_changed_code_asks_for_a_look(bench, index, open_bench):
    index(CODE, SPEC)
    change(bench, "decide", "L-1", RENEW_LOAN, Choice.CONFIRMED)
    change(bench, "conclude", "L-2", Finding.MET, "Checked.")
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
    assert change(bench, "conclude", "L-2", Finding.MET, "A new note.").changes
    accepted = [change(bench, "accept_changes", id) for id in ("L-1", "L-2", "L-4")]
    assert not any(entry.changes for entry in accepted)
    assert (accepted[0].links[0].choice, accepted[2].links) == ("confirmed", ())


def test_a_changed_constant_is_named_and_the_row_is_not_met_until_it_is_accepted(bench, index):
    index(CODE, SPEC)
    change(bench, "conclude", "L-1", Finding.MET, "")
    index({"library/loans.py": LOANS.replace("21", "210")})
    traced = matrix(bench)
    (said,) = traced.entry("L-1").changes
    assert "LOAN_DAYS" in said and said.endswith("has changed from 21 to 210.")
    assert traced.counts == {"look again": 1, "evidence": 2, "none": 1, "set apart": 1}
    assert [entry.requirement.id for entry in traced.filtered(statuses=["met"])] == []

    assert change(bench, "accept_changes", "L-1").status == "met"
    index({"library/loans.py": LOANS})
    assert matrix(bench).entry("L-1").status == "look again"
    assert change(bench, "conclude", "L-1", Finding.NOT_MET, "").status == "not met"


def test_a_review_follows_code_to_another_file(bench, index):
    index(CODE, SPEC)
    change(bench, "decide", "L-2", "library/fines.py::overdue_fine", Choice.CONFIRMED)
    change(bench, "conclude", "L-2", Finding.MET, "")
    index({"library/fines.py": "", "library/money.py": "# Moved here.\n" + FINES})
    entry = matrix(bench).entry("L-2")
    assert (entry.status, entry.links[0].choice) == ("met", "confirmed")
    assert entry.links[0].symbol == "library/money.py::overdue_fine"


def test_new_code_reopens_a_gap_but_not_a_met_row(bench, index):
    index(CODE, SPEC)
    change(bench, "conclude", "L-2", Finding.MET, "")
    change(bench, "conclude", "L-4", Finding.NOT_MET, "")
    label = "def print_barcode_label(thermal_printer):\n    thermal_printer.print(barcode())\n"
    index({"library/labels.py": label, "library/more.py": FINES.replace("_fine", "_loan_fine")})
    traced = matrix(bench)
    assert traced.entry("L-2").status == "met"
    assert traced.entry("L-4").changes == (
        "The code was updated, and the trace now finds library/labels.py::print_barcode_label.",
    )


def test_a_model_that_picks_other_links_changes_no_review(with_library, model, bench):
    before = change(bench, "conclude", "L-1", Finding.MET, "")
    model.default = lambda turns: json.dumps(
        {"judgements": [{"requirement": r, "verdict": "not met"} for r, *_ in asked(turns)]}
    )
    bench.trace(bench.requirements("spec"), ["code"])
    entry = matrix(bench).entry("L-1")
    assert entry.row.symbols != before.row.symbols
    assert (entry.status, entry.changes) == ("met", ())
    assert [link.symbol for link in entry.standing] == list(before.row.symbols)


def test_a_stale_page_saves_only_what_was_changed_on_it(library):
    stale = matrix(library)
    seen = stale.entry("L-1")
    change(library, "conclude", "L-1", None, "Theirs.")
    change(library, "decide", "L-1", RENEW_LOAN, Choice.CONFIRMED)

    tracer(library).conclude(stale, seen, Finding.MET, "")
    for method, *arguments in (
        ("conclude", None, "Mine."),
        ("conclude", Finding.NOT_MET, ""),
        ("decide", RENEW_LOAN, Choice.REJECTED),
    ):
        with pytest.raises(CodeloupeError, match="not saved: in another tab"):
            getattr(tracer(library), method)(stale, seen, *arguments)
    entry = matrix(library).entry("L-1")
    assert (entry.finding, entry.note, entry.links[0].choice) == ("met", "Theirs.", "confirmed")


def test_two_programs_that_save_at_once_lose_nothing(library, open_bench):
    other, traced = open_bench(), matrix(library)
    with ThreadPoolExecutor() as pool:
        saves = [
            pool.submit(tracer(bench).conclude, traced, entry, *said)
            for entry in traced.entries
            for bench, said in ((library, (Finding.MET, "")), (other, (None, "Seen.")))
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
        tracer(bench).conclude(stale, stale.entry("L-1"), Finding.MET, "")
    tracer(bench).conclude(stale, stale.entry("L-2"), Finding.MET, "")
    assert [entry.finding for entry in matrix(bench).entries] == ["met", None]

    index({"library/fines.py": FINES.replace("25", "99")})
    with pytest.raises(CodeloupeError, match="the code was updated"):
        tracer(bench).accept_changes(stale, stale.entry("L-2"))


def test_a_review_waits_for_its_requirement_and_can_be_attached_to_another(bench, index):
    delete, export = (
        f"The system shall let managers {verb} orders." for verb in ("delete", "export")
    )
    index(CODE, specification(f"**L-1** {delete}", f"**L-2** {export}"))
    change(bench, "conclude", "L-1", Finding.MET, "Seen.")

    index(spec=specification(f"**L-1** {export}"))
    stale = matrix(bench)
    assert (stale.entry("L-1").review, stale.orphans[0].note) == (None, "Seen.")

    index(spec=specification(f"**L-1** {export}", f"**L-2** {delete}"))
    with pytest.raises(CodeloupeError, match="Nothing was done"):
        tracer(bench).forget(stale.orphans[0])
    assert [entry.status == "met" for entry in matrix(bench).entries] == [False, True]

    index(spec=specification("**L-1** Supervisors shall be able to void a purchase."))
    entry = change(bench, "reattach", "L-1", matrix(bench).orphans[0])
    assert (entry.status, entry.note, matrix(bench).orphans) == ("look again", "Seen.", ())


def test_a_review_follows_its_requirement_when_numbers_shift_or_words_change(bench, index):
    index(CODE, specification(RENEW, FINE, PASSWORD))
    for entry in matrix(bench).entries:
        change(bench, "conclude", entry.requirement.id, None, entry.row.text)

    index(spec=specification("The system shall list books.", FINE.replace("25", "30"), RENEW))
    traced = matrix(bench)
    assert [entry.note for entry in traced.entries] == ["", FINE, RENEW]
    assert [bool(entry.changes) for entry in traced.entries] == [False, True, False]
    assert [review.note for review in traced.orphans] == [PASSWORD]
    tracer(bench).forget(traced.orphans[0])
    assert matrix(bench).orphans == ()


def test_reviews_stay_listed_when_no_requirement_is_left(bench, index):
    index(CODE, SPEC)
    change(bench, "conclude", "L-1", Finding.MET, "")
    index(spec="# Library\n\nWithdrawn.\n")
    traced = matrix(bench)
    assert (traced.entries, [review.finding for review in traced.orphans]) == ((), ["met"])


def test_removing_a_source_erases_its_reviews(library, project):
    change(library, "conclude", "L-1", Finding.MET, "Private.")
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
    found = tracer(library).touched(matrix(library), given)
    assert [(touch.entry.requirement.id, touch.depth) for touch in found.touches] == touched


def test_backwards_says_what_it_could_not_place(library):
    elsewhere = DIFF.replace("fines.py", "other.py")
    assert tracer(library).touched(matrix(library), elsewhere).unmatched == ("library/other.py",)
    with pytest.raises(CodeloupeError, match="not a unified diff"):
        tracer(library).touched(matrix(library), "two\nlines")
