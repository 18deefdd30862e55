"""What formatting, symbols, equations and margins do to the text of a Word document."""

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from codeloupe.errors import UnreadableError
from tests.reading.documents.office_files import (
    alternatives,
    math,
    math_run,
    reading_of,
    root,
    tag,
    word_document,
)
from tests.reading.documents.office_files import word_paragraph as paragraph
from tests.reading.documents.office_files import word_run as run
from tests.reading.documents.office_files import word_table as table

STRUCK, HIDDEN = "<w:strike/>", "<w:vanish/>"
RAISED, LOWERED = (tag("w:vertAlign", w_val=f"{way}script") for way in ("super", "sub"))


def read(*blocks, **options):
    return reading_of("docx", word_document(*blocks, **options))


def line(*runs):
    (only,), _ = read(paragraph(*runs))
    return only


def style(kind, name, properties, based_on=""):
    content = tag("w:basedOn", w_val=based_on), tag("w:rPr", properties)
    return tag("w:style", *content, w_type=kind, w_styleId=name)


def font(name):
    return tag("w:rFonts", w_ascii=name, w_hAnsi=name)


def with_footnote(*content):
    document = docx.Document()
    notes = root("w:footnotes", tag("w:footnote", *content, w_id=2)).encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    return document, part


def test_withdrawn_text_is_left_out_and_quoted_in_the_report():
    lines, report = read(
        paragraph(
            "Reply in ", run("2", STRUCK), run("4", STRUCK), "6 hours", run(" or so", HIDDEN)
        ),
        paragraph(run("Provide a pager.", "<w:dstrike/>")),
        paragraph(run("Keep logs.", '<w:strike w:val="0"/><w:vanish w:val="false"/>')),
    )
    assert lines == ["Reply in 6 hours", "Keep logs."]
    assert report.splitlines() == [
        "struck-out text was left out: “24”, “Provide a pager.”.",
        "hidden text was left out: “or so”.",
    ]


@pytest.mark.parametrize(
    ("before", "struck", "after", "text"),
    [
        ("Clauses 4", " and 5 to ", "6", "Clauses 4 6"),
        ("Clauses 4,", " 5, ", "6", "Clauses 4, 6"),
        ("no", "/", "table", "no table"),
        ("Keep logs", " and mail", ".", "Keep logs."),
        ("Version 4.", "1", "2", "Version 4.2"),
    ],
)
def test_the_neighbours_of_struck_text_do_not_fuse(before, struck, after, text):
    assert line(before, run(struck, STRUCK), after) == text


def test_text_that_takes_no_room_does_not_split_a_number():
    deleted = tag("w:del", tag("w:r", tag("w:delText", "75")))
    lines, report = read(paragraph("3", run("check", HIDDEN), "0 days or 1", deleted, "2 weeks"))
    assert lines == ["30 days or 12 weeks"]
    assert "“75”" in report


def test_styles_pass_their_marks_on_and_toggle_each_other():
    styles = (
        style("paragraph", "Dropped", STRUCK)
        + style("paragraph", "DroppedItem", "", based_on="Dropped")
        + style("paragraph", "Restored", '<w:strike w:val="0"/>', based_on="Dropped")
        + style("character", "Cut", STRUCK)
        + style("table", "Guidance", HIDDEN)
    )
    cut = tag("w:rStyle", w_val="Cut")
    lines, report = read(
        paragraph("one", run("two", '<w:strike w:val="0"/>'), style="DroppedItem"),
        paragraph(run("three", cut), "four"),
        paragraph(run("five", cut), style="Dropped"),
        paragraph("six", style="Restored"),
        table(["seven", "eight"], style="Guidance"),
        styles=styles,
    )
    assert lines == ["two", "four", "five", "six"]
    assert all(word in report for word in ("one", "three", "seven", "eight"))


def test_the_default_style_applies_and_a_wholly_struck_file_says_so():
    document = word_document(paragraph("Old terms."))
    document.styles["Normal"].font.strike = True
    with pytest.raises(UnreadableError, match="no text: struck-out text was left out: “Old terms"):
        reading_of("docx", document)


def test_struck_cells_and_rows_shift_nothing():
    lines, _ = read(
        table(
            ["Item", "Seats", "Price"],
            [run("Fax", STRUCK), run("1", STRUCK), run("20", STRUCK)],
            ["Viewer", run("30", STRUCK), "900"],
            [run("Editor", STRUCK), run("5", STRUCK), "700"],
        )
    )
    assert lines == ["Item | Seats | Price", "Item: Viewer | Price: 900", "Price: 700"]


def test_a_struck_link_or_note_mark_takes_its_address_or_note_with_it():
    document, _ = with_footnote(paragraph("Or by telex."))
    link = document.part.relate_to("https://example.org/old", RELATIONSHIP_TYPE.HYPERLINK, True)
    mark = tag("w:r", tag("w:rPr", STRUCK), tag("w:footnoteReference", w_id=2))
    content = paragraph("Write to us", tag("w:hyperlink", run("here", STRUCK), r_id=link), mark)
    lines, report = read(content, document=document)
    assert lines == ["Write to us"]
    assert "Or by telex." in report


def test_a_link_in_a_note_has_its_own_address():
    document, part = with_footnote(paragraph(tag("w:hyperlink", run("Terms"), r_id="rId1")))
    part.relate_to("https://example.org/terms", RELATIONSHIP_TYPE.HYPERLINK, True)
    lines, _ = read(
        paragraph("See", tag("w:r", tag("w:footnoteReference", w_id=2))), document=document
    )
    assert lines == ["See^1", "Footnote 1: Terms (https://example.org/terms)"]


def test_a_comment_on_struck_text_is_read_without_its_own_struck_words():
    document = docx.Document()
    runs = [document.add_paragraph("Keep logs").add_run(" for ever")]
    runs[0].font.strike = True
    comment = document.add_comment(runs, text="Too long")
    comment.paragraphs[0].add_run(" by far").font.strike = True
    assert reading_of("docx", document)[0] == ["Keep logs", "Comment 1: Too long"]


def test_a_comment_on_a_cell_follows_its_row():
    document = word_document(table(["Item", "Seats", "Price"], ["Viewer", "30", "900"]))
    document.add_comment(document.tables[0].rows[1].cells[1].paragraphs[0].runs, "Make it 40")
    lines, _ = reading_of("docx", document)
    assert lines[1:] == ["Item: Viewer | Seats: 30 | Price: 900", "Comment 1: Make it 40"]


def test_hidden_shapes_are_reported_and_word_art_is_read():
    def box(text, hidden):
        inside = tag("wp:docPr", hidden=hidden), tag("w:txbxContent", paragraph(text))
        return tag("w:r", tag("w:drawing", tag("wp:anchor", *inside)))

    art = tag("w:r", tag("w:pict", tag("v:shape", tag("v:textpath", string="Final offer"))))
    lines, report = read(paragraph(box("Shown", 0), box("Spare", 1), art))
    assert (lines, report) == (["Shown", "Final offer"], "hidden text was left out: “Spare”.")


def test_an_emoji_is_read_from_the_form_that_has_text():
    both = alternatives(tag("new:symEx", new_char="2705"), tag("w:t", "✅"))
    assert line("Met ", tag("w:r", both)) == "Met ✅"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (tag("w:r", tag("w:sym", w_font="Symbol", w_char="F0B3")), "≥"),
        (tag("w:r", tag("w:sym", w_font="Wingdings 2", w_char="0052")), "☑"),
        (tag("w:r", tag("w:sym", w_font="Segoe UI Symbol", w_char="2610")), "☐"),
        (tag("w:r", tag("w:instrText", r' SYMBOL 177 \f "Symbol" \s 12')), "±"),
        (run("W", font("Symbol")), "Ω"),
        (run("\uf0fc ý", font("Wingdings")), "✓ ☒"),
        (run("p", font("Wingdings 3")) + run("a", font("Webdings")), "▲✓"),
        (run("W", font("Segoe UI Symbol")), "W"),
    ],
)
def test_symbol_fonts_give_their_signs(content, text):
    assert line(content) == text


def test_form_fields_show_their_state():
    def field(kind, *settings):
        return tag("w:r", tag("w:fldChar", tag("w:ffData", tag(kind, *settings))))

    entries = (tag("w:listEntry", w_val=name) for name in ("Gold", "Silver"))
    control = tag("w:sdt", tag("w:sdtContent", run("þ", font("Wingdings"))))
    assert (
        line(
            field("w:checkBox", tag("w:default", w_val=0)),
            "Yes",
            field("w:checkBox", tag("w:default", w_val=0), tag("w:checked")),
            "No ",
            control,
            field("w:ddList", tag("w:result", w_val=1), *entries),
        )
        == "☐ Yes ☒ No ☑Silver"
    )


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["10", run("1", RAISED), run("2", RAISED), " bytes"], "10^12 bytes"),
        (["10", run("-3", RAISED), "5"], "10^-3 5"),
        (["101", run("2", LOWERED)], "101_2"),
        (["H", run("2", LOWERED), "O"], "H2O"),
        (["log", run("2", LOWERED), "8"], "log2 8"),
        (["1", run("st", RAISED), " May"], "1st May"),
        (["4,500", run("2", tag("w:position", w_val=6))], "4,500^2"),
    ],
)
def test_scripts_do_not_join_numbers(runs, text):
    assert line(*runs) == text


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (math_run("2") + math("f", num="1", den="2"), "2 1/2"),
        (math("f", num="a+b", den="2c"), "(a+b)/(2c)"),
        (math("f", num=math("f", num="1", den="2"), den="3"), "(1/2)/3"),
        (math("sSup", e="2", sup="n-1") + math_run("3"), "2^(n-1)3"),
        (math("sSup", e="2", sup="8") + math_run("3"), "2^8 3"),
        (math("sSubSup", e="x", sub="1", sup="2"), "x_1^2"),
        (math("rad", deg="", e="2"), "√(2)"),
        (math("rad", deg="3", e="27"), "(27)^(1/3)"),
        (math("d", tag("m:begChr", m_val="[") + tag("m:endChr", m_val=""), e="x"), "[x"),
        (math("nary", tag("m:chr", m_val="∑"), sub="i=1", sup="9", e="i"), "∑_(i=1)^9 i"),
        (math("func", fName="log", e="2"), "log 2"),
        (math("limLow", e="max", lim="k"), "max_k"),
        (tag("m:m", *[tag("m:mr", *(tag("m:e", math_run(n)) for n in "12"))] * 2), "[1, 2; 1, 2]"),
        (math("f", num=math_run("3", tag("w:rPr", STRUCK)) + math_run("1"), den="4"), "1/4"),
    ],
)
def test_equations_keep_their_structure(equation, text):
    assert line(tag("m:oMath", equation)) == text


def test_headers_and_footers_are_read_once_without_page_numbers():
    def page(code):
        steps = [tag("w:fldChar", w_fldCharType=step) for step in ("begin", "separate", "end")]
        parts = steps[0], tag("w:instrText", code), steps[1], tag("w:t", "7"), steps[2]
        return "".join(tag("w:r", part) for part in parts)

    document = word_document(paragraph("Scope"))
    first, second = document.sections[0], document.add_section()
    second.header.is_linked_to_previous = False
    first.header.paragraphs[0].text = second.header.paragraphs[0].text = "Bids close 5 May"
    first.header.add_paragraph("Scope")
    first.first_page_header.paragraphs[0].text = "Switched off"
    numbers = paragraph("Page ", page("PAGE"), " of ", page("NUMPAGES"))
    first.footer._element.extend(
        parse_xml(root("w:ftr", numbers, paragraph("Rev 3 ", page("PAGE"))))
    )
    assert reading_of("docx", document) == (
        ["Scope", "Page header: Bids close 5 May", "Page footer: Rev 3"],
        "",
    )
