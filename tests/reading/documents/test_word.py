from io import BytesIO

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.word.reader import read_word
from codeloupe.reading.model import ReadOptions

NAMESPACES = nsdecls("w", "r") + ' xmlns:mc="urn:compatibility"'


def read(document):
    document.save(file := BytesIO())
    return read_word(file.getvalue(), ReadOptions()).parts[0]


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def with_xml(xml, document=None):
    document = document or docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {NAMESPACES}>{xml}</w:body>"))
    return document


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, values in zip(table.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return table


def test_paragraphs_and_rows_keep_their_order_and_headings():
    document = docx.Document()
    document.add_heading("Security", 1)
    document.add_heading("Access", 2)
    document.add_paragraph("Users sign\nin.")
    table = add_table(
        document, [["Area", "Need", "Level"], ["Web", "SSO", "Must"], ["", "MFA", "May"]]
    )
    table.cell(1, 0).merge(table.cell(2, 0))
    document.add_paragraph().add_run("Exceptions").bold = True
    document.add_paragraph("None.")
    part = read(document)
    assert part.page is None
    assert part.text.splitlines()[2:6] == [
        "Users sign in.",
        "Area | Need | Level",
        "Area: Web | Need: SSO | Level: Must",
        "Area: Web | Need: MFA | Level: May",
    ]
    assert [p.heading for p in part.passages] == [
        "Security > Access",
        "Security > Access > Exceptions",
    ]


def test_a_layout_table_and_a_list_of_facts_get_no_header():
    document = docx.Document()
    add_table(document, [["Notice\nBids close in May."]])
    add_table(document, [["Buyer", "City of Elm"], ["Term", "Three years"]])
    assert (
        read(document).text
        == "Notice Bids close in May.\nBuyer | City of Elm\nTerm | Three years\n"
    )


def test_automatic_numbers_are_written_out():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (form, text) in enumerate(
            [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
        )
    )
    definitions = f"""<w:numbering {NAMESPACES}>
        <w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>
        <w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>
        <w:num w:numId="91"><w:abstractNumId w:val="90"/>
            <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>
    </w:numbering>"""
    document.part.numbering_part.element.extend(list(parse_xml(definitions)))
    items = "".join(
        f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'
        f"</w:pPr>{run('x')}</w:p>"
        for number, depth in [
            (90, 0),
            (90, 1),
            (90, 2),
            (90, 2),
            (90, 0),
            (90, 1),
            (91, 0),
            (91, 0),
        ]
    )
    with_xml(items, document).add_paragraph("x", style="List Bullet")
    markers = [line.removesuffix(" x") for line in read(document).text.splitlines()]
    assert markers == ["1.", "1.1", "(i)", "(ii)", "2.", "2.1", "7.", "8.", "•"]


def test_tracked_changes_are_read_as_accepted():
    deleted = "<w:del><w:r><w:delText>five</w:delText></w:r></w:del>"
    document = with_xml(
        f"<w:p>{run('Keep for ')}{deleted}<w:ins>{run('ten')}</w:ins>{run(' years.')}</w:p>"
    )
    assert read(document).text == "Keep for ten years.\n"


def test_content_controls_and_text_boxes_are_read_once():
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    document = with_xml(
        f"<w:sdt><w:sdtContent><w:p>{run('In a control.')}</w:p></w:sdtContent></w:sdt>"
        f"<w:p>{run('Anchor.')}<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p>"
    )
    assert read(document).text == "In a control.\nAnchor.\nIn a box.\n"


def test_links_and_footnotes_are_kept():
    document = docx.Document()
    link = document.part.relate_to("https://example.org/wcag", RELATIONSHIP_TYPE.HYPERLINK, True)
    note = f'<w:footnote w:id="5"><w:p>{run("Level AA.")}</w:p></w:footnote>'
    notes = f"<w:footnotes {NAMESPACES}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    with_xml(
        f'<w:p><w:hyperlink r:id="{link}">{run("WCAG")}</w:hyperlink>{run(" 2.2")}'
        '<w:r><w:footnoteReference w:id="5"/></w:r></w:p>',
        document,
    )
    assert read(document).text == "WCAG (https://example.org/wcag) 2.2^1\nFootnote 1: Level AA.\n"


def test_a_document_with_no_text_is_refused():
    with pytest.raises(UnreadableError, match="no text"):
        read(docx.Document())
