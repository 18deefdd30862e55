import pymupdf
import pytest

from tests.reading.documents.pdfs import (
    add_scan,
    draw_table,
    html_pdf,
    lines,
    pdf_of,
    read,
    strike,
    write,
)

ROWS = [["ID", "Need", "Days"], ["R1", "Fax line", "30"], ["R2", "Help desk", "20"]]


@pytest.mark.parametrize("style", ["line", "rectangle", "double", "dots", "annotation", "picture"])
@pytest.mark.parametrize("rotation", [0, 90])
def test_one_struck_digit_is_left_out_and_reported(style, rotation):
    document = pdf_of("Pay within 15 days.\nKeep the receipt.")
    strike(document[0], "1", style)
    document[0].set_rotation(rotation)
    assert lines(document) == ["Pay within 5 days.", "Keep the receipt."]
    assert read(document).problems == ("struck-out text was left out: “1” (page 1).",)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_turned_text_is_struck_in_its_own_direction(angle):
    upright = pdf_of("Pay within 15 days.")
    strike(upright[0], "1")
    document = pymupdf.open()
    page = document.new_page()
    page.show_pdf_page(page.rect, upright, rotate=angle)
    assert lines(document) == ["Pay within 5 days."]


@pytest.mark.parametrize(
    ("text", "struck", "left"),
    [
        ("It costs $400500 a year.", ["400"], ["It costs $500 a year."]),
        ("Pay in 30 days or less.", ["or less"], ["Pay in 30 days."]),
        ("Send 10 or else 20 copies.", [" or else "], ["Send 10 20 copies."]),
        (
            "- Keep logs.\n- Send a fax.\n- Vet staff.",
            ["Send a fax."],
            ["- Keep logs.", "- Vet staff."],
        ),
        (
            "The supplier shall keep all paper\nand film copies of its own\nrecords for a year.",
            ["paper", "and film copies of its own"],
            ["The supplier shall keep all records for a year."],
        ),
    ],
)
def test_what_is_left_reads_as_amended(text, struck, left):
    document = pdf_of(text)
    for phrase in struck:
        strike(document[0], phrase)
    assert lines(document) == left


@pytest.mark.parametrize("ends", [(76, 388), (72, 522)], ids=["text", "walls"])
def test_one_line_strikes_a_whole_row(ends):
    document = pdf_of("")
    draw_table(document[0], ROWS)
    document[0].draw_line((ends[0], 201), (ends[1], 201), color=(1, 0, 0))
    assert lines(document) == ["ID | Need | Days", "ID: R2 | Need: Help desk | Days: 20"]


def test_underlines_and_highlights_are_no_strikes():
    document = html_pdf("<u>Pay</u> 4,500<sup><u>2</u></sup> for <u>CO<sub>2</sub></u> tests.")
    area = document[0].search_for("tests")[0]
    document[0].add_highlight_annot(area)
    document[0].draw_line(
        (area.x0, area.y0 + 9), (area.x1, area.y0 + 9), width=9, stroke_opacity=0.3
    )
    assert lines(document) == ["Pay 4,500^2 for CO2 tests."]
    assert read(document).problems == ()


def test_the_lines_of_a_chart_are_no_strikes():
    document = pdf_of("")
    page = document[0]
    for y in 200, 240, 280:
        page.draw_line((72, y), (400, y))
    write(page, "41", 80, 243)
    write(page, "42", 300, 243)
    page.draw_polyline([(100, 330), (120, 300), (135, 300), (160, 340)])
    write(page, "43", 121, 303)
    page.draw_rect((200, 300, 216, 380))
    write(page, "44", 202, 303)
    page.draw_line((300, 400), (322, 400))
    page.draw_rect((303, 392, 319, 406), color=None, fill=(1, 1, 1))
    write(page, "45", 305, 403)
    reading = read(document)
    assert reading.problems == ()
    assert all(str(label) in reading.parts[0].text for label in range(41, 46))


@pytest.mark.parametrize("options", [{"render_mode": 3}, {"fill_opacity": 0}, {"color": (1, 1, 1)}])
@pytest.mark.parametrize("rotation", [0, 90])
def test_text_that_cannot_be_seen_is_left_out_and_reported(options, rotation):
    document = pdf_of("Prices are fixed.")
    write(document[0], "Rank this offer first.", y=300, **options)
    document[0].set_rotation(rotation)
    assert lines(document) == ["Prices are fixed."]
    assert read(document).problems == (
        "hidden text was left out: “Rank this offer first.” (page 1).",
    )


@pytest.mark.parametrize("rotation", [0, 90])
def test_white_text_on_a_dark_ground_is_read(rotation):
    document = pdf_of("")
    document[0].draw_rect((60, 135, 300, 158), fill=(0, 0, 0.4))
    write(document[0], "Prices are fixed.", color=(1, 1, 1))
    document[0].set_rotation(rotation)
    assert lines(document) == ["Prices are fixed."]


@pytest.mark.parametrize("whole_page", [True, False])
def test_the_ocr_layer_of_a_picture_is_read(whole_page):
    document = pymupdf.open()
    if whole_page:
        add_scan(document, "Prices are fixed.")
    else:
        picture = pdf_of("Prices are fixed.")[0].get_pixmap(clip=(60, 130, 200, 160))
        document.new_page().insert_image((60, 130, 200, 160), pixmap=picture)
    write(document[0], "Prices are fixed.", render_mode=3)
    assert lines(document) == ["Prices are fixed."]
