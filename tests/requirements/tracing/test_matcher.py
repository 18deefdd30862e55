import re
from itertools import product

import pytest

from codeloupe import CodeloupeError
from codeloupe.reading.filetypes import file_type
from codeloupe.requirements.tracing.numbers import in_digits, required_numbers
from codeloupe.requirements.tracing.query import parse_query
from codeloupe.text.comments import strip_comments
from codeloupe.text.quantities import numbers_in_code
from tests.requirements.tracing.support import BARCODE, CODE, FINE, PASSWORD, RENEW, STAFF
from tests.support.files import write

UNBUILT = {"PS-10", "PS-20", "PS-22", "PS-23"}
HALF_BUILT = {"PS-12", "PS-13", "PS-18"}


def test_a_built_requirement_gets_its_symbol_and_the_tests_that_reach_it(library):
    [row] = library.trace([RENEW], ["code"])
    assert (row.verdict, row.symbols[0]) == ("evidence", "library/loans.py::renew_loan")
    assert row.evidence[0].text == library.read("code", "library/loans.py", 4, 8).text
    assert row.tests == ("tests/test_loans.py::test_a_third_renewal_is_refused",)
    assert "renew_loan" in row.reason
    assert not row.judged_by


def test_rows_keep_their_order_whether_given_as_text_or_extracted(library):
    requirements = library.requirements("spec")
    rows = library.trace(requirements, ["code"])
    assert [row.requirement for row in rows] == requirements
    assert [row.verdict for row in rows] == ["evidence"] * 3 + ["none"] * 2
    texts = library.trace(iter([RENEW, FINE, PASSWORD, BARCODE, STAFF]))
    assert [row.symbols for row in texts] == [row.symbols for row in rows]


def test_a_gap_names_its_missing_terms_and_cites_nothing(library):
    [row] = library.trace([BARCODE], ["code"])
    assert (row.verdict, row.evidence, row.set_apart) == ("none", (), False)
    assert "barcode" in row.missing_terms


def test_another_number_is_a_near_miss(library):
    [row] = library.trace([FINE.replace("25", "40")], ["code"])
    assert (row.verdict, row.missing_numbers) == ("partial", ("40",))
    assert "does not have 40" in row.reason


def test_a_number_is_found_in_a_constant_that_a_callee_reads(library):
    rows = library.trace([f"The system shall renew a loan for {n} days." for n in (21, 28)])
    assert [row.missing_numbers for row in rows] == [(), ("28 days",)]


def test_a_missing_mechanism_is_a_near_miss(library):
    [row] = library.trace(["The system shall store the password of a member encrypted."])
    assert row.verdict != "evidence"
    assert row.missing_terms == ("encrypted",)


@pytest.mark.parametrize("name", ["Bcrypt", "Argon2", "SHA", "AI"])
def test_another_named_technology_is_a_near_miss(library, name):
    [row] = library.trace([PASSWORD.replace("salted", f"salted {name}")])
    assert (row.verdict, row.missing_terms) == ("partial", (name,))


def test_code_that_leaves_a_mechanism_to_a_library_is_still_linked(bench, project):
    hashing = "from argon2 import Argon2Hasher\n\npassword_hash = Argon2Hasher()\n"
    bench.ingest(write(project, CODE | {"library/members.py": hashing}), "code")
    [row] = bench.trace(["Passwords shall be stored as salted hashes"])
    assert (row.verdict, row.missing_terms[0]) == ("partial", "salted")
    assert "Argon2" in row.evidence[0].text


def test_staffing_is_set_apart(library):
    [row] = library.trace([STAFF], ["code"])
    assert (row.set_apart, row.verdict, row.candidates) == (True, "none", ())
    assert "staffing" in row.reason


def test_a_form_submission_is_no_bid(library):
    [row] = library.trace(["Every form submission must carry a token."])
    assert not row.set_apart


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Deliverable: Loans | Standard: Fines are capped", ["Loans", "Fines", "capped"]),
        ("Fines go to the log in order.", ["Fines", "go", "log", "order"]),
        ("Members log in.", ["Members", "log in"]),
    ],
)
def test_what_is_looked_for(text, terms):
    assert [term.written for term in parse_query(text).terms] == terms


TALK = "print a barcode label on a thermal printer"
NAME = "print_barcode_label_on_thermal_printer"
MENTIONS = {
    "README.md": f"# Labels\n\nThe system can {TALK}.\n",
    "comment.py": f"def shelve(book):\n    # {TALK}\n    book.shelved = True\n",
    "docstring.py": f'def shelve(book):\n    """We {TALK}."""\n    book.shelved = True\n',
    "todo.js": f"function shelve(book) {{\n  // TODO: {TALK}\n  book.shelved = true;\n}}\n",
    "stub.py": f"def {NAME}(book):\n    raise NotImplementedError\n",
    "Stub.java": f"class Stub {{\n  void {NAME}() {{\n"
    "    throw new UnsupportedOperationException();\n  }\n}\n",
    "tests/test_labels.py": f"def test_{NAME}(book):\n    assert book.barcode_label\n",
}


def test_a_mention_is_not_an_implementation(bench, project):
    bench.ingest(write(project, CODE | MENTIONS), "code")
    [row] = bench.trace([BARCODE])
    assert (row.verdict, row.evidence) == ("none", ())
    assert "barcode" in row.missing_terms
    assert "barcode" in row.mentions[0].text
    assert "is not an implementation" in row.reason

    built = f"def {NAME}(book, printer):\n    printer.send(book.barcode)\n"
    bench.ingest(write(project, {"library/labels.py": built}), "code")
    [row] = bench.trace([BARCODE])
    assert (row.verdict, row.symbols) == ("evidence", (f"library/labels.py::{NAME}",))


JAVA = {
    "src/VisitForm.java": "/** Opens when a doctor books a visit at the clinic. */\n"
    "class VisitForm {\n  void submit(Visit visit) {\n"
    "    if (!checkEntered(visit.date)) showError(INVALID_DATE);\n"
    "    new VisitStore().insertVisit(visit, selectedPatient);\n  }\n}\n",
    "src/VisitStore.java": "class VisitStore {\n"
    "  void insertVisit(Visit visit, Patient patient) {\n"
    '    database.execute("INSERT INTO visits (patient, doctor, date)", visit);\n  }\n}\n',
    "src/Invoices.java": "class Invoices {\n  int total(Bill b) {\n    return b.sum;\n  }\n}\n",
}
BOOKING = """Use case name: InsertVisit
Description: A doctor books a visit for a patient of the clinic.
Flow of events: 1. The doctor selects a patient and opens the form for a visit.
2. The doctor enters the date of the visit and submits the form.
3. The system checks the date, and shows an error if the date is invalid.
4. The system inserts the visit of the patient in the database.
Exit conditions: The visit has been inserted."""
SCANNING = """Use case name: UploadScan
Description: A radiologist attaches an X-ray picture to the chart of a patient.
Flow of events: 1. The radiologist picks a picture from the scanner's tray.
2. The system compresses the picture and makes a thumbnail for the gallery.
3. The radiologist draws annotations on the picture with a stylus.
4. The system uploads the picture to the regional imaging archive.
Exit conditions: The picture is in the gallery."""


LAYERS = {"src/VisitForm.java::VisitForm.submit", "src/VisitStore.java::VisitStore.insertVisit"}


@pytest.fixture
def clinic(bench, project):
    bench.ingest(write(project, JAVA), "clinic")
    return bench


def test_a_use_case_is_linked_across_layers_by_its_subject(clinic):
    booking, scanning, on_one_line = clinic.trace([BOOKING, SCANNING, BOOKING.replace("\n", " ")])
    assert (booking.verdict, set(booking.symbols)) == ("evidence", LAYERS)
    assert (on_one_line.verdict, set(on_one_line.symbols)) == ("evidence", LAYERS)
    assert scanning.verdict == "none"
    assert "thumbnail" in scanning.missing_terms


def test_a_use_case_is_not_linked_to_a_crowd_of_files_that_are_as_near(bench, project):
    crowd = {
        f"src/Visit{name}.java": f"class Visit{name} {{\n  int count(Visit visit, Patient patient) "
        "{\n    return visit.doctor.visits;\n  }\n}\n"
        for name in map("".join, product("ABCDE", "wxyz"))
    }
    bench.ingest(write(project, JAVA | crowd), "clinic")
    assert set(bench.trace([BOOKING])[0].symbols) == LAYERS


def test_a_use_case_is_linked_to_a_file_that_its_best_matches_share(bench, project):
    slots = "class Slots {\n  static void hold(Object visit) {\n    taken.add(visit);\n  }\n}\n"
    others = {f"src/{name}.java": slots.replace("Slots", name) for name in ("Slots", "Rooms")}
    calling = {
        path: re.sub(r"(?m)^(?= {4}(if|database))", "    Slots.hold(visit);\n", text)
        for path, text in JAVA.items()
    }
    bench.ingest(write(project, calling | others), "clinic")
    assert set(bench.trace([BOOKING])[0].symbols) == {*LAYERS, "src/Slots.java::Slots.hold"}


def test_narration_actors_and_a_response_time_do_not_count_against_a_use_case(clinic):
    told = """Use case name: InsertVisit
    Participating actor: Project Manager
    Flow of events: 1. The manager clicks the button for a new visit.
    2. The manager fills in the visit. 3. The system inserts the visit and notifies the manager."""
    more = ("It takes under 15 seconds.", "A visit lasts 20 minutes.", "The visit is encrypted.")
    quick, lasting, secret = (clinic.trace(f"{told}\n{sentence}")[0] for sentence in more)
    assert (quick.verdict, quick.missing_terms) == ("evidence", ())
    assert quick.missing_numbers == ("15 seconds",)
    assert (lasting.verdict, lasting.missing_numbers) == ("partial", ("20 minutes",))
    assert (secret.verdict, secret.missing_terms[0]) == ("partial", "encrypted")


ITALIAN = """Nome: EliminazionePrestiti
Attori: Bibliotecario
1. Il bibliotecario seleziona i prestiti da eliminare e clicca sul pulsante.
2. Il sistema chiede conferma ed elimina i prestiti dal registro."""


@pytest.mark.parametrize(
    ("comment", "method", "verdict"),
    [
        ("", "deletePrestito", "evidence"),
        ("/** Elimina un prestito dal registro. */", "drain", "partial"),
        ("/** TODO: elimina un prestito dal registro. */", "drain", "none"),
    ],
)
def test_a_use_case_in_another_language(bench, project, comment, method, verdict):
    code = (
        f"class Desk {{\n  {comment}\n  void {method}(long key) {{\n    rows.pop(key);\n  }}\n}}\n"
    )
    bench.ingest(write(project, JAVA | {"src/Desk.java": code}), "desk")
    [row] = bench.trace([ITALIAN])
    assert row.verdict == verdict
    assert {link.path for link in row.evidence} == (
        set() if verdict == "none" else {"src/Desk.java"}
    )


@pytest.mark.parametrize("embeddings", [True, False])
def test_nothing_unbuilt_in_the_samples_gets_evidence(with_samples, open_bench, embeddings):
    bench = open_bench(embeddings=embeddings)
    traced = bench.trace(bench.requirements("parcel-spec"), ["parcel-service"])
    rows = {row.requirement.id: row for row in traced}
    claimed = {id for id, row in rows.items() if row.verdict == "evidence"}
    assert claimed.isdisjoint(UNBUILT | HALF_BUILT)
    assert len(claimed) >= 13
    assert rows["PS-01"].tests[0].endswith("::test_the_smallest_free_compartment_is_reserved")
    assert "push" in rows["PS-13"].missing_terms
    assert rows["PS-12"].missing_numbers == ("500",)


def test_what_cannot_be_traced_is_refused_or_explained(library):
    assert library.trace([]) == []
    assert [row.verdict for row in library.trace(["", "?!", "\ud800 の"])] == ["none"] * 3
    assert len(library.trace(RENEW)) == 1
    with pytest.raises(CodeloupeError, match="not int"):
        library.trace([3])
    with pytest.raises(CodeloupeError, match="no code in the chosen sources"):
        library.trace([RENEW], ["spec"])
    with pytest.raises(CodeloupeError, match="100,000"):
        library.trace(["loan " * 30_000])


@pytest.mark.parametrize(
    ("requirement", "code"),
    [
        ("Lock it for 15 minutes.", "LOCK = 900"),
        ("Lock it for 15 minutes.", "LOCK = 15 * 60 * 1000"),
        ("Keep it for 2 years.", "days = 730"),
        ("Refuse files over 10 MB.", "LIMIT = 10_485_760"),
        ("Add 20% to it.", "rate = 0.2"),
        ("Hold 10,000 rows.", "rows = 10000"),
        ("Lock it for a quarter of an hour.", "LOCK = 900"),
        ("Keep it for thirty (30) days.", "hours = 720"),
        ("Hold two hundred and fifty rows.", "rows = 250"),
    ],
)
def test_a_number_is_known_in_other_units(requirement, code):
    [quantity] = required_numbers(requirement)
    assert quantity.values & numbers_in_code(code)


@pytest.mark.parametrize(
    ("digits", "spelled", "is_in_the_code"),
    [("25", "twenty-five", True), ("40", "forty", False), ("40", "forty (40)", False)],
)
def test_a_spelled_number_is_traced_like_its_digits(library, digits, spelled, is_in_the_code):
    first, second = library.trace([FINE.replace("25", one) for one in (digits, spelled)])
    assert (second.verdict, second.symbols) == (first.verdict, first.symbols)
    assert second.missing_terms == first.missing_terms
    assert second.missing_numbers == (() if is_in_the_code else (spelled,))
    assert (second.verdict == "evidence") is is_in_the_code


def test_number_words_that_ask_for_no_number_stay_words():
    text = "Offer two-factor login to one user in phase three, from 3 May 2031."
    assert (required_numbers(text), in_digits(text)) == ([], text)


def test_references_and_step_numbers_are_not_quantities():
    assert required_numbers("2. As in Section 4 and Table 12, use TLS 1.3 and ISO 8601.") == []


@pytest.mark.parametrize(
    ("path", "text", "left"),
    [
        ("a.py", 'x = "# kept"  # gone\n"""gone\ngone"""\ny', 'x = "# kept"  \n\n\ny'),
        ("a.js", 'u = "http://kept" /* gone\n*/ // gone', 'u = "http://kept" \n '),
        ("a.sql", "SELECT 1 -- gone", "SELECT 1 "),
        ("a.html", "<p>kept</p><!-- gone -->", "<p>kept</p>"),
    ],
)
def test_comments_go_while_strings_and_line_numbers_stay(path, text, left):
    assert strip_comments(text, file_type(path).name) == left
