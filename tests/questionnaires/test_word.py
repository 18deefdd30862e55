"""Finding the questions in a Word file's tables, and writing into its cells."""

from io import BytesIO

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from tests.questionnaires.support import HEADER, saved, word_form, word_table

BACKUPS, STAFF = "Are backups encrypted?", "Do you train your staff?"


def table_of(data):
    return docx.Document(BytesIO(data)).tables[0]


def add_control(cell, settings, shown):
    xml = (
        f"<w:sdt {nsdecls('w', 'w14')}><w:sdtPr>{settings}</w:sdtPr><w:sdtContent><w:r><w:rPr>"
        f'<w:color w:val="808080"/></w:rPr><w:t>{shown}</w:t></w:r></w:sdtContent></w:sdt>'
    )
    cell.paragraphs[0]._p.append(parse_xml(xml))


def test_an_answer_takes_its_cell_s_formatting_and_the_rest_stays(forms):
    rows = [HEADER, ["Security", "", "", ""], ["1", BACKUPS, "☐ Yes ☐ No", "[Your answer]"]]
    document, table = word_table([*rows, ["2", STAFF, "☐ Yes ☐ No", "Details:"]])
    table.cell(1, 0).merge(table.cell(1, 3))
    table.cell(2, 3).paragraphs[0].runs[0].font.size = Pt(9)
    document.add_paragraph("Signed by the bidder.")
    form = forms.add("form.docx", saved(document))
    assert [(i.question.section, i.question.text) for i in form.items] == [
        ("Security", BACKUPS),
        ("Security", STAFF),
    ]

    forms.approve(form.name, "1", "Nightly.\n<b>& weekly", choice="No")
    forms.approve(form.name, "2", "Every year.")
    filled = table_of(data := forms.filled(form.name))
    assert [[cell.text for cell in row.cells[2:]] for row in filled.rows[2:]] == [
        ["☐ Yes ☒ No", "Nightly.\n<b>& weekly"],
        ["☐ Yes ☐ No", "Details:\nEvery year."],
    ]
    assert filled.cell(2, 3).paragraphs[0].runs[0].font.size == Pt(9)
    assert docx.Document(BytesIO(data)).paragraphs[-1].text == "Signed by the bidder."


def test_content_controls_are_filled_and_stay_controls(forms):
    document, table = word_table([HEADER, ["1", BACKUPS, "", ""], ["2", STAFF, "", ""]])
    entries = '<w:listItem w:displayText="Choose" w:value=""/><w:listItem w:value="Comply"/>'
    drop_down = f"<w:showingPlcHdr/><w:dropDownList>{entries}</w:dropDownList>"
    add_control(table.cell(1, 2), drop_down, "Choose")
    add_control(table.cell(1, 3), "<w:showingPlcHdr/><w:text/>", "Click here to enter text.")
    for label in ("Yes", "No"):
        add_control(
            table.cell(2, 2), '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>', "☐"
        )
        table.cell(2, 2).paragraphs[0].add_run(f" {label} ")
    form = forms.add("form.docx", saved(document))
    assert [item.question.fields[0].options for item in form.items] == [("Comply",), ("Yes", "No")]

    forms.approve(form.name, "1", "Nightly.", choice="Comply")
    forms.approve(form.name, "2", choice="No")
    xml = table_of(forms.filled(form.name))._tbl
    assert xml.xpath(".//w:sdtContent//w:t/text()") == ["Comply", "Nightly.", "☐", "☒"]
    assert xml.xpath(".//w14:checked/@w14:val") == ["0", "1"]
    assert xml.xpath(".//w:showingPlcHdr | .//w:tr[2]//w:color") == []


def test_a_table_with_no_header_or_with_the_answer_below_each_question(forms):
    beside = forms.add("beside.docx", word_form([[BACKUPS, ""], [STAFF, ""]]))
    below = forms.add("below.docx", word_form([[BACKUPS], [""], [STAFF], ["[Answer]"]]))
    for form in (beside, below):
        assert [item.question.text for item in form.items] == [BACKUPS, STAFF]
        forms.approve(form.name, form.items[1].question.id, "Every year.")
    assert table_of(forms.filled(beside.name)).cell(1, 1).text == "Every year."
    assert table_of(forms.filled(below.name)).cell(3, 0).text == "Every year."
