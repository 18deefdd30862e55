"""Comments, page margins, hidden sheets and hidden slides can be searched but ask for nothing."""

import docx
import pytest
from openpyxl.comments import Comment

from tests.reading.documents import office_files as files

LIVE = "The system shall keep an audit log."
ASIDE = "The system shall print punch cards."


def word_file():
    document = docx.Document()
    document.add_comment(document.add_paragraph(LIVE).runs, ASIDE)
    document.sections[0].footer.paragraphs[0].text = ASIDE
    return document


def workbook():
    book = files.workbook_of(["ID", "Requirement"], ["R1", LIVE])
    book.active["B2"].comment = Comment(ASIDE, "")
    draft = book.copy_worksheet(book.active)
    draft["B2"], draft.sheet_state = ASIDE, "hidden"
    return book


def deck():
    slides, shown = files.presentation(files.slide_shape(files.drawn_paragraph(LIVE)))
    spare = slides.slides.add_slide(shown.slide_layout)
    spare.element.set("show", "0")
    files.add_shapes(spare, files.slide_shape(files.drawn_paragraph(ASIDE)))
    return slides


@pytest.mark.parametrize(
    ("name", "make"), [("spec.docx", word_file), ("spec.xlsx", workbook), ("spec.pptx", deck)]
)
def test_only_the_documents_own_word_gives_requirements(bench, tmp_path, name, make):
    (folder := tmp_path / "tender").mkdir()
    make().save(folder / name)
    report = bench.ingest(str(folder))
    (only,) = bench.requirements("tender")
    assert LIVE in only.text
    assert bench.search("punch cards")
    assert any("hidden" in skip.reason for skip in report.skipped) == (make is not word_file)
