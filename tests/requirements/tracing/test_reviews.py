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
        ("The linked code has changed since the finding was made.",),
        (),
        (f"{SHELF_MARK} is gone.",),
    ]
    assert change(bench, "conclude", "L-2", Finding.MET, "A new note.").changes
    accepted = [change(bench, "accept_changes", id) for id in ("L-1", "L-2", "L-4")]
    assert not any(entry.changes for entry in accepted)
    assert (accepted[0].links[0].choice, accepted[2].links) == ("confirmed", ())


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
