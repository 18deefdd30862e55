import pytest

from tests.reading.documents.pdfs import draw_table, lines, pdf_of, write

HEADER = ["ID", "Requirement", "Priority"]
ROWS = [["R1", "Export every report\nto Excel", "Must"], ["R2", "Keep an audit log", "Should"]]
READ = [
    "ID | Requirement | Priority",
    "ID: R1 | Requirement: Export every report to Excel | Priority: Must",
    "ID: R2 | Requirement: Keep an audit log | Priority: Should",
]


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("bold", [True, False])
def test_rows_are_read_whole_with_their_header(ruled, bold):
    document = pdf_of("")
    write(
        document[0],
        "The table lists all that the supplier has to deliver in the first year.",
        y=130,
    )
    draw_table(document[0], [HEADER, *ROWS], header=bold, ruled=ruled)
    assert lines(document)[1:] == READ


def test_the_header_carries_to_the_next_page():
    document = pdf_of("", "")
    draw_table(document[0], [HEADER, ROWS[0]], y=700)
    draw_table(document[1], [ROWS[1]], y=50, header=False)
    assert lines(document, 2) == READ[2:]


def test_a_header_repeated_on_each_page_is_not_a_running_header():
    document = pdf_of("", "", "")
    for number, page in enumerate(document):
        draw_table(page, [HEADER, [f"R{number}", "Log", "Must"], ROWS[1]], y=40)
    assert lines(document, 3)[:2] == [READ[0], "ID: R2 | Requirement: Log | Priority: Must"]


def test_a_later_table_does_not_inherit_the_header():
    document = pdf_of("")
    draw_table(document[0], [HEADER, *ROWS])
    write(document[0], "Contacts follow.", y=320)
    draw_table(document[0], [["Ann", "555 0100", "Oslo"], ["Raj", "555 0101", "Pune"]], 340, False)
    assert lines(document)[-2:] == ["Ann | 555 0100 | Oslo", "Raj | 555 0101 | Pune"]


def test_names_and_values_have_no_header():
    document = pdf_of("")
    draw_table(document[0], [["Buyer", "City of Elm"], ["Term", "Three years"]], header=False)
    assert lines(document) == ["Buyer | City of Elm", "Term | Three years"]


def test_a_frame_around_text_is_no_table():
    document = pdf_of(
        "Offers that arrive after the deadline are\nreturned unopened.\n\nPlan ahead."
    )
    document[0].draw_rect((60, 130, 400, 220))
    assert lines(document) == [
        "Offers that arrive after the deadline are returned unopened.",
        "Plan ahead.",
    ]


def test_values_stored_after_all_labels_are_read_beside_them():
    document = pdf_of("Buyer:\nDeadline:\nContact:")
    write(document[0], "City of Elm\nFirst of May\nAnn Berg", x=200)
    assert lines(document) == [
        "Buyer: | City of Elm",
        "Deadline: | First of May",
        "Contact: | Ann Berg",
    ]
