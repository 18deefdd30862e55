"""What formatting, equations, comments and templates do to the text of a slide."""

import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.reading.documents.office_files import (
    RELATIONS,
    add_shapes,
    alternatives,
    attach,
    math,
    presentation,
    reading_of,
    root,
    tag,
)
from tests.reading.documents.office_files import drawn_paragraph as paragraph
from tests.reading.documents.office_files import slide_run as run
from tests.reading.documents.office_files import slide_shape as shape

PLACE = (0, 0, 900_000, 900_000)


def read(*shapes):
    return reading_of("pptx", presentation(*shapes)[0])


def test_struck_runs_and_hidden_shapes_are_reported():
    struck_list = tag("a:lvl1pPr", tag("a:defRPr", strike="dblStrike"))
    lines, report = read(
        shape(paragraph("Live in ", run("6", strike="sngStrike"), "9 weeks")),
        shape(paragraph("Old plan", run("New plan", strike="noStrike")), styles=struck_list),
        shape(paragraph("Spare"), hidden=1),
    )
    assert lines == ["Live in 9 weeks", "New plan"]
    assert report.splitlines() == [
        "struck-out text was left out: “6” (slide 1), “Old plan” (slide 1).",
        "hidden text was left out: “Spare” (slide 1).",
    ]


def test_cells_are_read_with_their_formatting():
    deck, slide = presentation()
    table = slide.shapes.add_table(2, 3, *PLACE).table
    for cell, text in zip(
        table.iter_cells(), ["Site", "Desks", "Area", "Elm", "8", "40"], strict=True
    ):
        cell.text = text
    table.cell(1, 1).text_frame.paragraphs[0].runs[0].font._rPr.set("strike", "sngStrike")
    mark = table.cell(1, 2).text_frame.paragraphs[0].add_run()
    mark.text = "1"
    mark.font._rPr.set("baseline", "30%")
    assert reading_of("pptx", deck)[0][1] == "Site: Elm | Area: 40^1"


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["10", run("6", baseline=30000), " rows"], "10^6 rows"),
        (["101", run("2", baseline=-25000)], "101_2"),
        ([run("Draft \uf0e0 final", tag("a:sym", typeface="Wingdings"))], "Draft → final"),
        ([run("£", tag("a:latin", typeface="Symbol")), " £5"], "≤ £5"),
    ],
)
def test_scripts_and_symbols_keep_their_meaning(runs, text):
    assert read(shape(paragraph(*runs)))[0] == [text]


def test_a_box_with_an_equation_is_read_once():
    equation = tag("new:m", tag("m:oMath", math("f", num="𝑛", den="4")))
    newer, older = shape(paragraph("Credit is ", equation)), shape(paragraph("Credit is n4"))
    assert read(alternatives(newer, older))[0] == ["Credit is n/4"]


def test_automatic_numbers_and_tick_marks_are_written_out():
    def item(text, bullet, depth=0):
        return paragraph(tag("a:pPr", bullet, lvl=depth), text)

    number = tag("a:buAutoNum", type="arabicPeriod", startAt=3)
    letter = tag("a:buAutoNum", type="alphaLcParenR")
    tick = tag("a:buFont", typeface="Wingdings") + tag("a:buChar", char="ü")
    items = item("Plan", number), item("Ask", letter, 1), item("Build", number), item("Paid", tick)
    assert read(shape(*items))[0] == ["3. Plan", "a) Ask", "4. Build", "✓ Paid"]


def test_legacy_and_modern_comments_are_marked_as_comments():
    deck, slide = presentation(shape(paragraph("Dates")))
    legacy = root("p:cmLst", tag("p:cm", tag("p:text", "Too early")))
    reply = tag("new:replyLst", tag("new:reply", tag("new:txBody", paragraph("June"))))
    modern = root("new:cmLst", tag("new:cm", reply, tag("new:txBody", paragraph("When?"))))
    attach(slide, f"{RELATIONS}/comments", legacy)
    attach(slide, "http://schemas.microsoft.com/office/2018/10/relationships/comments", modern)
    lines, _ = reading_of("pptx", deck)
    assert lines == ["Dates", "Comment 1: Too early", "Comment 2: When?", "Comment 3: June"]


def test_smart_art_is_read_and_embedded_files_are_reported():
    def frame(content):
        names = tag("p:nvGraphicFramePr", tag("p:cNvPr", id=4, name="Frame"), tag("p:nvPr"))
        graphic = tag("a:graphic", tag("a:graphicData", content, uri="urn:other"))
        return tag("p:graphicFrame", names, tag("p:xfrm"), graphic)

    deck, slide = presentation()
    steps = (tag("dgm:pt", tag("dgm:t", paragraph(step))) for step in ("Design", "Launch"))
    key = attach(slide, f"{RELATIONS}/diagramData", root("dgm:dataModel", *steps))
    add_shapes(slide, frame(tag("dgm:relIds", r_dm=key)), frame(tag("p:oleObj")))
    lines, report = reading_of("pptx", deck)
    assert lines == ["Design", "Launch"]
    assert report.startswith("embedded files were not read (1)")


def test_a_chart_shows_its_values_in_their_format():
    deck, slide = presentation()
    chart = CategoryChartData(number_format="0%")
    region = chart.add_category("Wales")
    for name in ("North", "South"):
        region.add_sub_category(name)
    chart.add_series("Share", [0.25, 0.75])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, *PLACE, chart)
    assert reading_of("pptx", deck)[0] == ["Share | Wales North: 25% | Wales South: 75%"]


def test_footers_and_the_text_of_a_layout_are_read_once():
    footer = shape(paragraph("Offer 12")).replace("<p:nvPr>", '<p:nvPr><p:ph type="ftr" idx="11"/>')
    deck, slide = presentation(shape(paragraph("One")), footer)
    add_shapes(slide.slide_layout, shape(paragraph("Prices exclude tax")))
    add_shapes(deck.slides.add_slide(slide.slide_layout), shape(paragraph("Two")), footer)
    lines, _ = reading_of("pptx", deck)
    assert lines == ["One", "Prices exclude tax", "Page footer: Offer 12", "Two"]
