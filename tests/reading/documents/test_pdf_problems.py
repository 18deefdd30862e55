import pymupdf
import pytest

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.pdf import read_pdf, unlocked
from codeloupe.reading.documents.pdf.ocr import tesseract_is_installed
from codeloupe.reading.documents.pdf.page import Flaw
from codeloupe.reading.documents.pdf.problems import FlawedPage, page_problems
from codeloupe.reading.model import ReadOptions
from tests.reading.documents.pdfs import add_scan, pdf_of, read, write

SENTENCE = "The supplier shall encrypt all backups."


def locked(**passwords) -> bytes:
    return pdf_of(SENTENCE).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, **passwords)


def test_scanned_pages_are_named_and_blank_ones_are_not():
    document = pdf_of(SENTENCE, "")
    add_scan(document, "First scan")
    add_scan(document, "Second scan")
    reading = read(document)
    assert [part.page for part in reading.parts] == [1]
    (problem,) = reading.problems
    assert problem.startswith("pages 3-4 were not read")
    assert "CODELOUPE_OCR" in problem
    assert "Tesseract" in problem


def test_a_stamp_on_a_scan_does_not_pass_for_its_text():
    document = pymupdf.open()
    add_scan(document, SENTENCE)
    write(document[0], "Received 4 May", y=400)
    assert read(document).problems[0].startswith("page 1 was read only in part")


def test_a_small_picture_above_a_footer_is_not_taken_for_a_blank_page():
    document = pdf_of(SENTENCE, "")
    document[1].insert_image((72, 72, 300, 400), pixmap=document[0].get_pixmap(dpi=20))
    write(document[1], "Page 2", y=810)
    assert read(document).problems[0].startswith("page 2 was not read")


@pytest.mark.parametrize("pages", [1, 3])
def test_a_long_header_does_not_pass_for_the_text_of_a_scan(pages):
    document = pdf_of(*["Prices are fixed.", SENTENCE][: pages - 1])
    add_scan(document, "A scan")
    for page in document:
        write(
            page, "Filed with the registry of the district court on the fourth of May\n" * 4, y=30
        )
    (problem,) = read(document).problems
    assert problem.startswith(f"page {pages} was")


def test_a_letterhead_over_a_few_lines_is_no_scan():
    document = pdf_of("")
    write(document[0], SENTENCE, y=105)
    document[0].insert_image(
        (0, 0, 595, 80), pixmap=document[0].get_pixmap(dpi=20), keep_proportion=False
    )
    assert read(document).problems == ()


def test_a_file_of_outlines_is_refused_with_the_cure():
    svg = pdf_of(SENTENCE)[0].get_svg_image(text_as_path=True).encode()
    outlines = pymupdf.open(stream=svg, filetype="svg").convert_to_pdf()
    with pytest.raises(UnreadableError, match=r"drawn as shapes.*OCR"):
        read_pdf(outlines, ReadOptions())


def test_a_page_whose_font_has_no_letters_is_not_indexed():
    document = pdf_of(SENTENCE, "\x01\x02\x03\x04\x05\x06\x0e\x0f" * 4)
    reading = read(document)
    assert [part.page for part in reading.parts] == [1]
    assert reading.problems[0].startswith("page 2 was not read: the font")


def test_a_damaged_page_is_named_and_the_rest_is_read():
    document = pdf_of(SENTENCE, "Lost", "Prices are fixed.")
    (content,) = document[1].get_contents()
    document.update_stream(content, b"not compressed at all", compress=False)
    document.xref_set_key(content, "Filter", "/FlateDecode")
    reading = read(document)
    assert [part.page for part in reading.parts] == [1, 3]
    assert reading.problems[0].startswith("page 2 was not read: the content is damaged")


def test_a_truncated_file_is_reported():
    data = pdf_of(SENTENCE, "Prices are fixed.").tobytes()
    reading = read_pdf(data[: data.rindex(b"endstream") - 40], ReadOptions())
    assert reading.parts[0].text == f"{SENTENCE}\n"
    assert "cut short" in reading.problems[0]


@pytest.mark.skipif(not tesseract_is_installed(), reason="Tesseract is not installed")
def test_ocr_reads_a_scan():
    document = pdf_of("Prices are fixed.")
    add_scan(document, SENTENCE)
    reading = read(document, ocr=True)
    assert [part.text for part in reading.parts] == ["Prices are fixed.\n", f"{SENTENCE}\n"]
    assert reading.problems == ()


def test_ocr_without_tesseract_says_so(monkeypatch):
    def missing():
        raise RuntimeError("No tessdata specified and Tesseract is not installed")

    monkeypatch.setattr(pymupdf, "get_tessdata", missing)
    document = pymupdf.open()
    add_scan(document, SENTENCE)
    with pytest.raises(UnreadableError, match="Tesseract is not installed"):
        read(document, ocr=True)


def test_passwords_are_tried_in_turn():
    data = locked(user_pw="open", owner_pw="own")
    assert read_pdf(data, ReadOptions(passwords=("no", "open"))).parts[0].text == f"{SENTENCE}\n"
    with pytest.raises(UnreadableError, match="needs a password"):
        read_pdf(data, ReadOptions())
    with pytest.raises(UnreadableError, match="password is wrong"):
        read_pdf(data, ReadOptions(passwords=("no",)))


def test_an_unlocked_copy_needs_no_password():
    copy = unlocked(locked(user_pw="open", owner_pw="own"), ["open"])
    assert read_pdf(copy, ReadOptions()).parts[0].text == f"{SENTENCE}\n"
    restricted = locked(owner_pw="own")
    assert unlocked(restricted, ["open"]) is restricted


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        (b"%PDF-1.7\n1 0 obj", "damaged"),
        (b"plain words", "not a PDF"),
    ],
)
def test_other_content_is_refused(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read_pdf(data, ReadOptions())


def test_the_page_limit_names_its_setting():
    with pytest.raises(
        UnreadableError, match=r"3 pages, over the limit of 2\..*CODELOUPE_MAX_PAGES"
    ):
        read(pdf_of("a", "b", "c"), max_pages=2)


def test_attachments_are_reported():
    document = pdf_of(SENTENCE)
    document.embfile_add("prices.xlsx", b"data")
    assert "attached files were not read: prices.xlsx" in read(document).problems[0]


def test_advice_is_given_once():
    pages = [FlawedPage(1, Flaw.SCANNED, True), FlawedPage(2, Flaw.SCANNED, False)]
    assert ["Turn on OCR" in problem for problem in page_problems(pages, False)] == [False, True]
