from io import BytesIO

import pptx
import pymupdf
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.powerpoint import read_slides
from codeloupe.reading.model import ReadOptions

TITLE_ONLY, BLANK = 5, 6


def read(deck, **options):
    deck.save(file := BytesIO())
    return read_slides(file.getvalue(), ReadOptions(**options))


def add_slide(deck, layout):
    return deck.slides.add_slide(deck.slide_layouts[layout])


def at(top):
    return Cm(1), Cm(top), Cm(20), Cm(2)


def test_a_slide_is_read_from_the_top_with_its_notes():
    deck = pptx.Presentation()
    add_slide(deck, BLANK)
    slide = add_slide(deck, TITLE_ONLY)
    slide.shapes.title.text = "Roll\vout"
    chart = CategoryChartData()
    chart.categories = ["North", "South"]
    chart.add_series("Sites", [4, 9])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, *at(15), chart)
    table = slide.shapes.add_table(2, 2, *at(10)).table
    for cell, text in zip(table.iter_cells(), ["Phase", "Owner", "Pilot", "Ann"], strict=True):
        cell.text = text
    slide.shapes.add_group_shape().shapes.add_textbox(*at(5)).text = "Start small.\nThen grow."
    slide.notes_slide.notes_text_frame.text = "Mention the budget."
    reading = read(deck)
    (part,) = reading.parts
    assert (part.page, part.passages[0].heading, reading.problems) == (2, "Roll out", ())
    assert part.text.splitlines() == [
        "Roll out",
        "Start small.",
        "Then grow.",
        "Phase | Owner",
        "Phase: Pilot | Owner: Ann",
        "Sites | North: 4 | South: 9",
        "Speaker notes: Mention the budget.",
    ]


def test_a_slide_that_is_only_a_picture_is_named():
    deck = pptx.Presentation()
    add_slide(deck, TITLE_ONLY).shapes.title.text = "Plan"
    picture = pymupdf.open().new_page().get_pixmap(dpi=5).tobytes("png")
    add_slide(deck, BLANK).shapes.add_picture(BytesIO(picture), 0, 0)
    assert read(deck).problems[0].startswith("slide 2 was not read")
    with pytest.raises(
        UnreadableError, match=r"2 slides, over the limit of 1\..*CODELOUPE_MAX_PAGES"
    ):
        read(deck, max_pages=1)
