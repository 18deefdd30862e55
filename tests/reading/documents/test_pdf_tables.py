import pytest

from tests.reading.documents.pdfs import draw_table, lines, pdf_of, read, write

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


def boxed(document, cells, by_column=False, pitch=14, stored=()):
    """One ruled row under a header, from the lines of each of its cells."""
    draw_table(document[0], [["Site", "Lead", "Size"]])
    pieces = [
        (column, row, text) for column, cell in enumerate(cells) for row, text in enumerate(cell)
    ]
    if stored:
        pieces = [pieces[number] for number in stored]
    elif not by_column:
        pieces.sort(key=lambda piece: piece[1])
    for column, row, text in pieces:
        write(document[0], text, 76 + column * 150, 204 + row * pitch)
    for column in range(3):
        document[0].draw_rect((72 + column * 150, 190, 222 + column * 150, 270))
    return lines(document)[1:]


@pytest.mark.parametrize("by_column", [True, False])
@pytest.mark.parametrize("sizes", [("12", "1,400", "9"), ("Large", "Small", "Small")])
def test_rows_between_two_rules_stay_apart(sizes, by_column):
    cells = [("Leeds", "York", "Hull"), ("Ann", "Raj", "Mei"), sizes]
    assert boxed(pdf_of(""), cells, by_column, pitch=17) == [
        f"Site: {site} | Lead: {lead} | Size: {size}"
        for site, lead, size in zip(*cells, strict=True)
    ]


@pytest.mark.parametrize(
    ("cells", "by_column"),
    [
        ([("North", "Leeds"), ("Ann", "Berg"), ("Very", "Large")], True),
        ([("The old", "depot"), ("Ann Berg and", "her deputy"), ("12",)], False),
        ([("Leeds",), ("Ann Berg", "Raj Rao"), ("12", "14")], True),
    ],
)
def test_wrapped_cells_stay_whole(cells, by_column):
    site, lead, size = map(" ".join, cells)
    assert boxed(pdf_of(""), cells, by_column) == [f"Site: {site} | Lead: {lead} | Size: {size}"]


def test_a_wrapped_cell_among_unruled_rows_stays_in_its_row():
    cells = [("Leeds", "", "York"), ("Ann Berg and", "her deputy", "nobody"), ("12", "", "n/a")]
    assert boxed(pdf_of(""), cells, stored=[0, 3, 4, 6, 2, 5, 8]) == [
        "Site: Leeds | Lead: Ann Berg and her deputy | Size: 12",
        "Site: York | Lead: nobody | Size: n/a",
    ]


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("y", [20, 690])
def test_cells_in_a_margin_are_no_page_numbers_or_running_lines(ruled, y):
    document = pdf_of("", "", "")
    for number, page in enumerate(document, 1):
        rows = [[f"Part {number}{row}", "Must", str(40 + number)] for row in "abc"]
        draw_table(page, rows, y, header=False, ruled=ruled)
    for part in read(document).parts:
        assert part.page_label == ""
        assert part.text.count("Must") == part.text.count(str(40 + part.page)) == 3


def test_a_short_table_that_lies_wholly_in_the_margin_is_kept():
    document = pdf_of("Prices follow.")
    draw_table(document[0], [["Survey", "1"], ["Report", "1"]], 740, header=False, ruled=False)
    assert lines(document)[1:] == ["Survey | 1", "Report | 1"]


def test_a_sideways_stamp_takes_no_rows_with_it():
    document = pdf_of("Prices follow.")
    draw_table(document[0], [["Task", "Days"], ["Survey", "1"], ["Report", "1"]], 715, ruled=False)
    write(document[0], "Copy made for the tender board", 20, 830, 7, rotate=90)
    assert lines(document)[1:] == [
        "Task | Days",
        "Task: Survey | Days: 1",
        "Task: Report | Days: 1",
        "Copy made for the tender board",
    ]
