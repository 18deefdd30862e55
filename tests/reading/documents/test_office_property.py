"""In generated files, what is in force is indexed, the rest is reported, and no number is new."""

import csv
import random
import re
from io import StringIO
from string import ascii_lowercase

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from tests.reading.documents import office_files as files
from tests.reading.documents.office_files import tag

WORD_FORMATS = {
    "plain": "",
    "struck": "<w:strike/>",
    "hidden": "<w:vanish/>",
    "raised": tag("w:vertAlign", w_val="superscript"),
    "lowered": tag("w:vertAlign", w_val="subscript"),
}
SLIDE_FORMATS = {
    "plain": {},
    "struck": {"strike": "sngStrike"},
    "raised": {"baseline": 30000},
    "lowered": {"baseline": -25000},
}
CELL_FORMATS = {
    "plain": {},
    "struck": {"strike": True},
    "raised": {"vertAlign": "superscript"},
    "lowered": {"vertAlign": "subscript"},
}


class Author:
    """Makes up words and numbers, and remembers which are in force."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self._numbers = iter(self.random.sample(range(10_000, 100_000), 2000))
        self.live, self.withdrawn = set(), set()

    def _kept(self, token, live):
        (self.live if live else self.withdrawn).add(token)
        return token

    def number(self, live=True):
        return self._kept(str(next(self._numbers)), live)

    def word(self, live=True):
        return self._kept("q" + "".join(self.random.choices(ascii_lowercase, k=7)), live)

    def runs(self, formats, live=True):
        """A phrase, in which formatted numbers touch their neighbours if a reader can tell."""
        runs = [(f"{self.word(live)} ", "plain")]
        for _ in range(self.random.randint(0, 2)):
            kind = self.random.choice(list(formats))
            space = " " if kind in ("plain", "hidden") else ""
            runs += [
                (self.number(live) + space, "plain"),
                (self.number(live and kind not in ("struck", "hidden")) + space, kind),
                (f"{self.number(live)} ", "plain"),
            ]
        return [(text, formats[kind]) for text, kind in runs]

    def equation(self):
        name, roles = self.random.choice(
            [("f", "num den"), ("sSup", "e sup"), ("sSubSup", "e sub sup"), ("nary", "sub sup e")]
        )
        structure = files.math(name, **{role: self.number() for role in roles.split()})
        return tag("m:oMath", structure, files.math_run(self.number()))

    def some(self, *makers):
        return [self.random.choice(makers)() for _ in range(self.random.randint(4, 8))]


def word_file(author):
    def phrase():
        return "".join(files.word_run(*run) for run in author.runs(WORD_FORMATS))

    def box():
        content = tag("w:pict", tag("w:txbxContent", files.word_paragraph(phrase())))
        return files.word_paragraph(tag("w:r", files.alternatives(content, content)))

    document = files.word_document(
        *author.some(
            lambda: files.word_paragraph(phrase()),
            lambda: files.word_paragraph(author.number(), author.equation()),
            lambda: files.word_table(*([phrase(), phrase()] for _ in range(3))),
            box,
        )
    )
    document.add_comment(document.add_paragraph(author.word()).runs, author.number())
    document.sections[0].footer.paragraphs[0].text = author.number()
    return files.saved(document)


def slide_file(author):
    def shape(live=True):
        runs = (files.slide_run(text, **form) for text, form in author.runs(SLIDE_FORMATS, live))
        return files.slide_shape(files.drawn_paragraph(*runs), hidden=int(not live))

    def equation():
        newer = files.slide_shape(files.drawn_paragraph(author.number(), author.equation()))
        return files.alternatives(newer, files.slide_shape(files.drawn_paragraph("777")))

    deck, slide = files.presentation(*author.some(shape, equation, lambda: shape(live=False)))
    slide.notes_slide.notes_text_frame.text = author.number()
    comment = files.root("p:cmLst", tag("p:cm", tag("p:text", author.word())))
    files.attach(slide, f"{files.RELATIONS}/comments", comment)
    return files.saved(deck)


def sheet_file(author):
    workbook = files.workbook_of()
    sheet = workbook.active
    for row in author.random.sample(range(1, 9), 6):
        for cell in (sheet.cell(row, column) for column in author.random.sample(range(1, 6), 3)):
            match author.random.randrange(4):
                case 0:
                    cell.value, cell.font = int(author.number(live=False)), Font(strike=True)
                case 1:
                    cell.value = int(author.number())
                    cell.number_format = author.random.choice(['0" {}"', "[${}-409] 0"]).format(
                        author.word()
                    )
                case 2:
                    runs = author.runs(CELL_FORMATS)
                    cell.value = CellRichText(
                        [TextBlock(InlineFont(**f), text) for text, f in runs]
                    )
                case _:
                    cell.value, cell.comment = author.word(), Comment(author.number(), "")
    return files.saved(workbook)


def csv_file(author):
    rows = []
    for _ in range(3):
        width = author.random.randint(2, 5)
        rows += [[author.word() for _ in range(width)]]
        rows += [[author.word(), *(author.number() for _ in range(1, width))] for _ in range(3)]
        rows += [[]]
    csv.writer(text := StringIO(), delimiter=author.random.choice(",;\t")).writerows(rows)
    return text.getvalue().encode()


def tokens(text):
    """The labels that the readers add, such as a comment's number, are not the document's."""
    text = re.sub(r"Comment \d+( on \w+)?:|\((slide|sheet) [^)]*\)", "", text)
    return set(re.findall(r"\d+|\bq[a-z]+", text))


@pytest.mark.parametrize(
    ("extension", "make"),
    [("docx", word_file), ("pptx", slide_file), ("xlsx", sheet_file), ("csv", csv_file)],
)
def test_every_word_and_number_is_indexed_or_reported_and_none_is_new(extension, make):
    for seed in range(12):
        author = Author(seed)
        data = make(author)
        is_strict = extension != "csv" and seed % 3 == 0
        lines, report = files.reading_of(extension, files.as_strict(data) if is_strict else data)
        assert tokens("\n".join(lines)) == author.live, f"seed {seed}"
        assert tokens(report) == author.withdrawn, f"seed {seed}"
