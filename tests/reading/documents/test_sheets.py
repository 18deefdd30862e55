import re
from datetime import date
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.styles import Font

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.csv_file import read_csv
from codeloupe.reading.documents.excel.reader import read_workbook
from codeloupe.reading.model import ReadOptions


def workbook_of(*rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def saved(workbook) -> bytes:
    workbook.save(file := BytesIO())
    return file.getvalue()


def lines(workbook):
    return read_workbook(saved(workbook), ReadOptions()).parts[0].text.splitlines()


def csv_lines(text, encoding="utf-8"):
    return read_csv(text.encode(encoding), ReadOptions()).parts[0].text.splitlines()


def test_line_numbers_are_row_numbers():
    workbook = workbook_of(
        ["Tender"],
        ["Owner", "Ann"],
        [],
        ["ID", "Need", "Due"],
        [],
        ["R1", "Export\ndata", date(2027, 3, 1)],
    )
    assert lines(workbook) == [
        *("Tender", "Owner | Ann", "", "ID | Need | Due", ""),
        "ID: R1 | Need: Export data | Due: 2027-03-01",
    ]


def test_sheets_keep_their_number_and_name():
    workbook = workbook_of()
    workbook.create_sheet("Prices")["C3"] = "Fixed"
    (part,) = read_workbook(saved(workbook), ReadOptions()).parts
    assert (part.page, part.page_label, part.passages[0].start_line) == (2, "Prices", 3)


def test_merged_cells_apply_to_all_that_they_cover():
    workbook = workbook_of(["Area", "Cost"], [None, "Setup", "Yearly"], ["Web", 5, 2], [None, 7, 3])
    for area in ("A1:A2", "B1:C1", "A3:A4"):
        workbook.active.merge_cells(area)
    assert lines(workbook)[3] == "Area: Web | Cost Setup: 7 | Cost Yearly: 3"


def test_a_second_table_has_its_own_header():
    workbook = workbook_of(["Role", "Rate"], ["Tester", 80], [], ["Item", "Cost"], ["Travel", 900])
    for cell in workbook.active[4]:
        cell.font = Font(bold=True)
    assert lines(workbook)[4] == "Item: Travel | Cost: 900"


def test_formulas_with_no_result_are_reported():
    data = saved(workbook_of(["Item", "Cost"], ["Setup", 5], ["Total", "=B2"]))
    (problem,) = read_workbook(data, ReadOptions()).problems
    assert "sheet Sheet: B3." in problem


def test_wrong_stored_dimensions_lose_nothing():
    changed = BytesIO()
    with (
        ZipFile(BytesIO(saved(workbook_of(["ID", "Need"], ["R1", "Log"])))) as source,
        ZipFile(changed, "w") as target,
    ):
        for name in source.namelist():
            target.writestr(
                name, re.sub(rb'(dimension ref=)"[^"]*"', rb'\1"A1"', source.read(name))
            )
    (part,) = read_workbook(changed.getvalue(), ReadOptions()).parts
    assert part.text == "ID | Need\nID: R1 | Need: Log\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('ID,Need\nR1,"Café, tea"\n', "utf-8-sig"),
        ("ID;Need\r\nR1;Café, tea\r\n", "cp1252"),
        ("ID\tNeed\nR1\tCafé, tea", "utf-16"),
        ("sep=|\nID|Need\nR1|Café, tea\n\n\n", "utf-8"),
        ('ID, Need,,\nR1, "Café,\ntea",,\n', "utf-8"),
    ],
)
def test_csv_as_people_save_it(text, encoding):
    assert csv_lines(text, encoding) == ["ID | Need", "ID: R1 | Need: Café, tea"]


def test_csv_title_and_empty_rows_keep_their_numbers():
    assert csv_lines("Needs, first draft\n\nID;Need\n;\nR1;Log\n") == [
        *("Needs, first draft", "", "ID | Need", ""),
        "ID: R1 | Need: Log",
    ]


def test_a_single_column_is_not_split_at_its_commas():
    assert csv_lines("Need\nLog, then alert\nExport\n") == ["Need", "Log, then alert", "Export"]


def test_data_with_no_header_is_not_labelled_with_its_first_row():
    assert csv_lines("1,Log in\n2,Log out\n") == ["1 | Log in", "2 | Log out"]
    assert csv_lines("R-1,Log in\nR-2,Log out\n") == ["R-1 | Log in", "R-2 | Log out"]


def test_an_unclosed_quotation_is_reported_and_swallows_nothing():
    reading = read_csv(b'ID,Need\nR1,"Log\nR2,Export\n', ReadOptions())
    assert reading.parts[0].text.splitlines()[2] == "ID: R2 | Need: Export"
    assert reading.problems[0].startswith("row 2 opens a quotation mark")


@pytest.mark.parametrize("data", [b"", b",,\n\n"])
def test_an_empty_csv_is_refused(data):
    with pytest.raises(UnreadableError, match="no rows"):
        read_csv(data, ReadOptions())


def test_a_long_header_with_no_spaces_still_labels_its_values():
    header = "how_satisfied_were_you_with_the_delivery_of_your_most_recent_order"
    assert csv_lines(f"Name,{header}\nAda,very\n")[1] == f"Name: Ada | {header[:59]}…: very"
