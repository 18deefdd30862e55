import csv
import io

import openpyxl
import pytest

from codeloupe.requirements.reviews.exports.csv_file import as_csv
from codeloupe.requirements.reviews.exports.excel import as_excel
from codeloupe.requirements.reviews.exports.markdown import as_markdown
from codeloupe.requirements.reviews.model import Finding
from tests.requirements.tracing.support import CODE, LOANS, RENEW, SPEC, matrix
from tests.support.files import write

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "#N/A"]


@pytest.fixture
def noted(library):
    def with_notes(*notes):
        traced = matrix(library)
        for entry, note in zip(traced.entries, notes, strict=False):
            traced = library.reviews.set_note(traced, entry.requirement.id, note)
        return traced

    return with_notes


def workbook(traced, entries):
    return openpyxl.load_workbook(io.BytesIO(as_excel(traced, entries)))


def csv_rows(entries):
    return list(csv.DictReader(io.StringIO(as_csv(entries).decode("utf-8-sig"))))


def test_excel_has_a_summary_and_the_same_rows_as_the_csv(library):
    traced = matrix(library)
    traced = library.reviews.set_finding(traced, "L-2", Finding.MET)
    traced = library.reviews.set_note(traced, "L-2", "Déjà vu")
    summary, sheet = workbook(traced, traced.entries)
    titles, *rows = ([cell or "" for cell in row] for row in sheet.values)
    assert [dict(zip(titles, row, strict=True)) for row in rows] == csv_rows(traced.entries)
    first, second, *_ = csv_rows(traced.entries)
    assert (first["Requirement"], first["Status"], first["Basis"]) == (
        RENEW,
        "related code",
        "lead",
    )
    assert first["Code"].startswith("library/loans.py:4-8 renew_loan")
    assert (second["Status"], second["Basis"], second["Note"]) == ("met", "analyst", "Déjà vu")

    lines = {row[0]: row[1:] for row in summary.values}
    totals = {name: n for name, n in zip(lines["Category"], lines["All"], strict=True) if n}
    assert totals == {"met": 1, "related code": 2, "no related code": 1, "set apart": 1, "Total": 5}
    assert any("never a finding of compliance" in (line or "") for line in lines)


def test_every_export_says_look_again_and_does_not_count_the_row_as_met(bench, tmp_path):
    bench.ingest(write(tmp_path / "code", CODE), "code")
    bench.ingest(write(tmp_path / "spec", {"spec.md": SPEC}), "spec")
    traced = matrix(bench)
    bench.reviews.set_finding(traced, "L-1", Finding.MET)
    bench.ingest(write(tmp_path / "code", {"library/loans.py": LOANS.replace("21", "7")}), "code")
    traced = matrix(bench)

    first = csv_rows(traced.entries)[0]
    assert first["Status"] == "look again"
    assert first["Reason"].endswith("has changed from 21 to 7. It was reviewed as “met”.")
    summary, sheet = workbook(traced, traced.entries)
    lines = {row[0]: row[1:] for row in summary.values}
    totals = dict(zip(lines["Category"], lines["All"], strict=True))
    assert ("met" in totals, totals["look again"], sheet["C2"].value) == (False, 1, "look again")
    text = as_markdown(traced, traced.entries)
    assert "| look again | 1 |" in text and "from 21 to 7" in text and "| met |" not in text


def test_excel_prints_no_more_columns_than_can_be_read_on_a_page(library):
    traced = matrix(library)
    sheet = workbook(traced, traced.entries)["Requirements"]
    assert (sheet.print_area, sheet["H1"].value) == ("'Requirements'!$A$1:$H$6", "Note")
    assert sum(sheet.column_dimensions[letter].width for letter in "ABCDEFGH") < 190
    assert sheet.row_dimensions[2].height > 30  # the requirement takes two lines


def test_the_library_exports_each_format_by_its_ending(library):
    traced = matrix(library)
    export = library.reviews.export
    assert openpyxl.load_workbook(io.BytesIO(export(traced, "xlsx")))["Requirements"].max_row == 6
    assert export(traced, "csv", traced.entries[:1]).count(b'"L-') == 1
    assert export(traced, "md").startswith(b"# spec traced against code")


def test_what_looks_like_a_formula_stays_text(noted):
    traced = noted(*FORMULAS)
    columns = workbook(traced, traced.entries)["Requirements"].columns
    notes = next(column[1:] for column in columns if column[0].value == "Note")
    assert [(cell.value, cell.data_type) for cell in notes] == [(f, "s") for f in FORMULAS]
    in_csv = [row["Note"] for row in csv_rows(traced.entries)]
    assert in_csv == ["'=1+1", "'+1+1", "'-1+1", "'@SUM(A1)", "#N/A"]


def test_excel_takes_control_characters_and_very_long_notes(noted):
    traced = noted("a\x07b", "x" * 40_000)
    titles, first, second, *_ = workbook(traced, traced.entries)["Requirements"].values
    assert (first[titles.index("Note")], len(second[titles.index("Note")])) == ("a b", 32_767)


def test_markdown_keeps_its_table_and_says_that_it_is_filtered(noted):
    traced = noted("a | b\n![x](y) <img>")
    text = as_markdown(traced, traced.entries[:1])
    assert text.endswith(r"| a \| b<br>!\[x\](y) \<img\> |" + "\n")
    assert "A filter kept 1 of the 5 requirements." in text
