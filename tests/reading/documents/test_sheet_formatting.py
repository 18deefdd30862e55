"""What fonts, rules, overlays and further tables do to the text of a sheet."""

import csv
from datetime import datetime, timedelta
from io import StringIO

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from tests.reading.documents.office_files import (
    RELATIONS,
    SCHEMAS,
    as_strict,
    drawn_paragraph,
    reading_of,
    repacked,
    root,
    saved,
    tag,
    workbook_of,
)

RATES = [["Role", "Rate", "Days"], ["Tester", 300, 12], ["Writer", 350, 8]]
NEEDS = [["ID", "Need"], ["R1", "Log every change"], ["R2", "Export to a file"]]
PEOPLE = [["Name", "Team", "Town"], ["Ann", "Sales", "Leeds"], ["Raj", "Legal", "York"]]


def rich(*pieces):
    return CellRichText(
        [
            piece if isinstance(piece, str) else TextBlock(InlineFont(**piece[1]), piece[0])
            for piece in pieces
        ]
    )


def with_parts(workbook, parts, ending=""):
    """The first sheet with related parts, given by kind, and with more XML after its cells."""
    relations = (
        tag("Relationship", Id=kind, Type=f"{RELATIONS}/{kind}", Target=f"../{kind}.xml")
        for kind in parts
    )
    listing = tag("Relationships", *relations, xmlns=f"{SCHEMAS}/package/2006/relationships")
    added = {f"xl/{kind}.xml": xml for kind, xml in parts.items()}
    return repacked(
        saved(workbook),
        lambda _, xml: xml.replace("</worksheet>", f"{ending}</worksheet>"),
        {**added, "xl/worksheets/_rels/sheet1.xml.rels": listing},
    )


def corner(name, column, row, offset=0):
    place = tag("xdr:col", str(column)), tag("xdr:row", str(row)), tag("xdr:rowOff", str(offset))
    return tag(name, *place)


def drawn_shape(text, number, hidden=0):
    names = tag("xdr:nvSpPr", tag("xdr:cNvPr", id=number, hidden=hidden))
    shape = tag("xdr:sp", names, tag("xdr:txBody", drawn_paragraph(text)))
    return tag("xdr:twoCellAnchor", corner("xdr:from", 3, 1), shape)


def test_struck_cells_and_runs_are_reported_and_shift_nothing():
    workbook = workbook_of(*RATES, ["Lead", rich(("4", {"strike": True}), "500"), 3])
    workbook.active["B2"].font = Font(strike=True)
    lines, report = reading_of("xlsx", workbook)
    assert (lines[1], lines[3]) == ("Role: Tester | Days: 12", "Role: Lead | Rate: 500 | Days: 3")
    assert report == (
        "struck-out text was left out: “300” (sheet Sheet, B2), “4” (sheet Sheet, B4)."
    )


def test_a_run_with_a_font_of_its_own_is_not_struck_with_its_cell():
    workbook = workbook_of([rich("Weekly ", ("Daily", {"b": True}))])
    workbook.active["A1"].font = Font(strike=True)
    assert reading_of("xlsx", workbook)[0] == ["Daily"]


def test_cells_with_no_style_take_a_strike_from_their_row_or_column():
    workbook = workbook_of(*PEOPLE, ["Eve", "Audit", "Hull"], ["Tom", "Fleet", "Bath"])
    workbook.active.row_dimensions[3].font = Font(strike=True)
    workbook.active.column_dimensions["C"].font = Font(strike=True)
    assert reading_of("xlsx", workbook)[0][2:4] == ["", "Name: Eve | Team: Audit"]


def test_a_conditional_strike_is_applied_or_else_reported():
    workbook = workbook_of(["Need", "State"], ["Fax", "dropped"], ["Mail", "Open"])
    for cells, formula in (("A2:B9", '$B2="Dropped"'), ("A3", "TODAY()>$C$1")):
        rule = FormulaRule([formula], font=Font(strike=True))
        workbook.active.conditional_formatting.add(cells, rule)
    lines, report = reading_of("xlsx", workbook)
    assert lines[1:] == ["", "Need: Mail | State: Open"]
    assert "may strike out cells in sheet Sheet: A3." in report
    assert "“Fax” (sheet Sheet, A2)" in report


def test_a_value_that_its_format_hides_is_reported():
    workbook = workbook_of(["Price", 70, "margin"])
    workbook.active["B1"].number_format = workbook.active["C1"].number_format = ";;;"
    lines, report = reading_of("xlsx", workbook)
    assert lines == ["Price"]
    assert report.startswith("hidden text was left out: “70” (sheet Sheet, B1), “margin”")


def test_symbols_and_scripts_keep_their_meaning():
    power = rich("10", ("6", {"vertAlign": "superscript"}))
    workbook = workbook_of(["ü", rich(("£", {"rFont": "Symbol"}), " 5"), power, True])
    workbook.active["A1"].font = Font(name="Wingdings")
    assert reading_of("xlsx", workbook)[0] == ["✓ | ≤ 5 | 10^6 | TRUE"]


def test_strict_workbooks_store_dates_as_text():
    workbook = workbook_of([datetime(2027, 3, 1, 17, 0), timedelta(hours=36)])
    workbook.iso_dates = True
    assert reading_of("xlsx", as_strict(saved(workbook)))[0] == ["2027-03-01 17:00 | 36:00:00"]


def test_notes_and_margins_follow_the_rows():
    workbook = workbook_of(*NEEDS)
    workbook.active["B2"].comment = Comment("Ask\nlegal", "Ann")
    workbook.active.oddHeader.left.text = "&BR&&D tender"
    workbook.active.oddFooter.center.text = "Page &P of &N"
    lines, _ = reading_of("xlsx", workbook)
    assert lines[3:] == ["", "Comment 1 on B2: Ask legal", "Page header: R&D tender"]


def test_text_boxes_and_threads_are_read_once():
    thread = [tag("threadedComment", tag("text", text), ref="A1") for text in ("Why?", "Law.")]
    copy = tag("comment", tag("text", tag("t", "[Threaded comment] Why? Law.")), ref="A1")
    parts = {
        "drawing": root("xdr:wsDr", drawn_shape("Fill in B", 2), drawn_shape("Spare", 3, hidden=1)),
        "threadedComment": tag("ThreadedComments", *thread),
        "comments": tag(
            "comments", tag("commentList", copy), xmlns=f"{SCHEMAS}/spreadsheetml/2006/main"
        ),
    }
    lines, report = reading_of("xlsx", with_parts(workbook_of(["Form"]), parts))
    assert lines[2:] == [
        "Drawing at D2:",
        "Fill in B",
        "Comment 1 on A1: Why?",
        "Comment 2 on A1: Law.",
    ]
    assert "“Spare”" in report


def test_a_forms_tick_box_is_read_in_the_cell_under_it():
    anchor = tag("anchor", corner("from", 2, 0, offset=180_000), corner("to", 2, 2))
    control = tag("control", tag("controlPr", anchor), shapeId=1025, r_id="ctrlProp")
    parts = {
        "drawing": root("xdr:wsDr", drawn_shape("Yes", 1025, hidden=1)),
        "ctrlProp": tag("formControlPr", objectType="CheckBox", checked="Checked"),
    }
    workbook = workbook_of(["ID", "Need", "Met"], ["R1", "Log"])
    lines, report = reading_of("xlsx", with_parts(workbook, parts, root("controls", control)))
    assert (lines[1:], report) == (["ID: R1 | Need: Log | Met: ☒ Yes"], "")


def last_line(extension, rows):
    if extension == "xlsx":
        return reading_of("xlsx", workbook_of(*rows))[0][-1]
    width = max(map(len, rows))
    csv.writer(text := StringIO()).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return reading_of("csv", text.getvalue().encode())[0][-1]


@pytest.mark.parametrize("extension", ["xlsx", "csv"])
@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([*RATES, [], ["Item", "Cost"], ["Travel", 900]], "Item: Travel | Cost: 900"),
        ([*RATES, ["Licences"], ["Kind", "Seats"], ["Full", 9]], "Kind: Full | Seats: 9"),
        ([*NEEDS, [], *RATES], "Role: Writer | Rate: 350 | Days: 8"),
        ([*RATES, [], *PEOPLE], "Name: Raj | Team: Legal | Town: York"),
        ([*RATES, [], ["Fee", 2027, 2028], ["Care", 5, 6]], "Fee: Care | 2027: 5 | 2028: 6"),
        ([*PEOPLE, [], ["Name", "Car"], ["Ann", "Van"]], "Name: Ann | Car: Van"),
        # Nothing tells whether these rows go on or begin anew, so no header is claimed.
        ([*PEOPLE, [], ["App", "Host", "State"], ["Shop", "Cloud", "Live"]], "Shop | Cloud | Live"),
        ([*NEEDS, [], ["Term", "Meaning"], ["Day", "A working day"]], "Day | A working day"),
    ],
)
def test_a_table_below_another_never_takes_its_headers(extension, rows, line):
    assert last_line(extension, rows) == line


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([*RATES, [], ["Lead", 2000, 1950], ["Aide", 9, 2]], "Role: Aide | Rate: 9 | Days: 2"),
        ([*RATES, [], ["Lead", "open", "open"], ["Aide", 9, 2]], "Role: Aide | Rate: 9 | Days: 2"),
        ([*NEEDS, [], ["Part B", "Safety"], ["R3", "Lock"]], "ID: R3 | Need: Lock"),
        (
            [*PEOPLE[:2], [], PEOPLE[2], ["Eve", "Audit", "Hull"]],
            "Name: Eve | Team: Audit | Town: Hull",
        ),
        ([*NEEDS, [], ["Safety"], ["R3", "Lock"], ["R4", "Warn"]], "ID: R4 | Need: Warn"),
        (
            [*PEOPLE, [], ["Eve", "Audit", "Hull"], ["Tom", "Sales", "Bath"]],
            "Name: Tom | Team: Sales | Town: Bath",
        ),
    ],
)
def test_an_empty_row_within_a_table_keeps_its_headers(rows, line):
    assert last_line("csv", rows) == line


@pytest.mark.parametrize("extension", ["xlsx", "csv"])
def test_tables_side_by_side_have_their_own_headers(extension):
    left = [*RATES, [None] * 3, ["Item", "Cost", "Tax"], ["Travel", 900, 90]]
    right = [[], ["Site", "Desks"], ["Elm", 4], ["Oak", 5], ["Ash", 6], ["Yew", 7]]
    rows = [[*one, None, *other] for one, other in zip(left, right, strict=True)]
    assert last_line(extension, rows) == "Item: Travel | Cost: 900 | Tax: 90 | Site: Yew | Desks: 7"


def test_a_range_formatted_as_a_table_has_its_own_header():
    workbook = workbook_of(*PEOPLE, [], ["App", "Host", "State"], ["Shop", "Cloud", "Live"])
    workbook.active.add_table(Table(displayName="Apps", ref="A5:C6"))
    assert reading_of("xlsx", workbook)[0][-1] == "App: Shop | Host: Cloud | State: Live"


def test_a_number_with_a_unit_is_not_taken_for_a_header():
    workbook = workbook_of(["Search", 40], ["Export", 900])
    for (cell,) in workbook.active["B1:B2"]:
        cell.number_format = '0" ms"'
    assert reading_of("xlsx", workbook)[0] == ["Search | 40 ms", "Export | 900 ms"]
