from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pymupdf
import pytest

from codeloupe.errors import NotFoundError
from codeloupe.reading.documents.page_image import MAX_PIXELS, page_image
from tests.reading.documents.pdfs import draw_table, lines, pdf_of, strike, write


def marked(document, quote, page=1) -> pymupdf.Rect | None:
    """The area that is violet, in the coordinates of the unrotated page."""
    picture = pymupdf.Pixmap(page_image(document.tobytes(), page, quote, dpi=72))
    pixels = np.frombuffer(picture.samples, np.uint8).reshape(picture.h, picture.w, -1).astype(int)
    ys, xs = np.nonzero(pixels[..., 2] - pixels[..., 1] > 25)
    if not len(xs):
        return None
    area = pymupdf.Rect(xs.min(), ys.min(), xs.max(), ys.max())
    return area * document[page - 1].derotation_matrix


def around(document, *phrases, page=1):
    area = pymupdf.Rect()
    for phrase in phrases:
        area |= document[page - 1].search_for(phrase)[-1]
    return pytest.approx(tuple(area), abs=5)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_sentence_is_marked_across_a_hyphen(rotation):
    document = pdf_of(
        "Prices are fixed.\n\nAll of the listed require-\nments apply.\n\nNo others do."
    )
    expected = around(document, "All of the listed require", "ments apply.")
    document[0].set_rotation(rotation)
    assert tuple(marked(document, "All of the listed requirements apply.")) == expected


def test_a_cropped_page_is_marked_in_the_right_place():
    document = pdf_of("Prices are fixed.\n\nNo others apply.")
    document[0].set_cropbox((50, 100, 400, 500))
    assert tuple(marked(document, "No others apply.")) == around(document, "No others apply.")


def test_neighbouring_lines_choose_between_twins():
    document = pdf_of("Hosting.\n\nNot required.\n\nTraining.\n\nNot required.")
    area = marked(document, "Training.\nNot required.")
    assert tuple(area) == around(document, "Training.", "Not required.")


def test_a_heading_is_not_found_in_a_sentence_above_it():
    document = pdf_of("See the part on Security below.")
    write(document[0], "Security", y=300, size=14)
    assert tuple(marked(document, "Security")) == around(document, "Security")


def test_a_row_is_marked_without_its_header_or_its_neighbour():
    document = pdf_of("", "")
    draw_table(document[0], [["ID", "Need", "Level"], ["R1", "Keep a log", "Must"]], y=700)
    draw_table(
        document[1], [["R2", "Keep a log", "May"], ["R3", "Keep a log", "May"]], header=False
    )
    row = lines(document, 2)[1]
    assert row == "ID: R3 | Need: Keep a log | Level: May"
    assert tuple(marked(document, row, 2)) == around(document, "R3", "May", page=2)
    assert tuple(marked(document, row.partition(" | Level")[0], 2)) == around(
        document, "R3", "log", page=2
    )


@pytest.mark.parametrize("quote", ["", "Prices may rise every year with the index."])
def test_other_words_mark_nothing(quote):
    assert marked(pdf_of("Prices are fixed."), quote) is None


def test_a_huge_page_is_capped():
    document = pymupdf.open()
    document.new_page(width=14_000, height=14_000)
    picture = pymupdf.Pixmap(page_image(document.tobytes(), 1, ""))
    assert picture.w * picture.h == pytest.approx(MAX_PIXELS, rel=0.01)


@pytest.mark.parametrize("page", [0, 2])
def test_a_missing_page_is_refused(page):
    with pytest.raises(NotFoundError, match="from 1 to 1"):
        page_image(pdf_of("One").tobytes(), page, "")


def test_threads_get_the_same_picture():
    data = pdf_of("Prices are fixed.").tobytes()
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: page_image(data, 1, "fixed", 40), range(8)))) == 1


@pytest.mark.parametrize("quote", ["Reply within 8 hours.", "within 8 hours"])
def test_an_amended_line_is_marked(quote):
    document = pdf_of("Prices are fixed.\n\nReply within 48 hours.")
    strike(document[0], "4")
    assert tuple(marked(document, quote)) == around(document, quote.replace("8", "48"))


def test_a_running_line_is_marked():
    document = pdf_of("Prices are fixed.", "Keys rotate.", "Logs are kept.")
    for page in document:
        write(page, "Tender 77 of the port", y=40)
    assert tuple(marked(document, lines(document, 3)[-1], 3)) == around(
        document, "Tender 77 of the port", page=3
    )
