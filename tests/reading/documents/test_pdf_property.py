"""Whatever the layout, what a PDF shows is in its text or its report, and no other number is."""

import re
from collections import Counter
from random import Random

import pymupdf
import pytest

from codeloupe.reading.documents.pdf import read_pdf
from codeloupe.reading.model import ReadOptions

WORDS = ["supplier", "buyer", "invoice", "record", "depot", "parcel", "audit", "backup", "notice"]
FONT = pymupdf.Font("helv")


def tokens(text):
    return re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", text)


class Generator:
    """Fills pages from head to foot with random blocks, and notes what they show."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.size = self.random.choice([8, 9, 10, 11])
        self.document = pymupdf.open()
        self.body, self.struck, self.rows, self.labels = {}, [], [], {}
        self.running = set()
        running, first = self.random.random() < 0.6, self.random.choice([1, 1, 17])
        stamped, rotation = self.random.random() < 0.3, self.random.choice([0, 0, 90])
        for number in range(1, self.random.randint(1, 4) + 1):
            self.number = number
            page = self.document.new_page(width=460, height=520)
            self.shape, self.body[self.number] = page.new_shape(), Counter()
            self.y, self.foot = (70, 460) if running else (25, 505)
            blocks = [self.paragraph, self.columns, self.clauses, self.table, self.table]
            while self.y < self.foot - 3 * self.size:
                self.random.choice(blocks)()
                self.y += self.size * 1.5
            if running:
                self.labels[self.number] = label = str(first + self.number - 1)
                self.margin((50, 30), "Harbour tender 2031")
                self.margin((220, 500), label)
            if stamped:
                self.margin((18, 505), "Registry copy 88", rotate=90)
            self.shape.commit()
            page.set_rotation(rotation)

    def margin(self, point, text, **options):
        self.shape.insert_text(point, text, fontsize=7, **options)
        self.running.update(tokens(text))

    def put(self, x, text):
        self.shape.insert_text((x, self.y), text, fontsize=self.size)
        self.body[self.number].update(tokens(text))

    def rule(self, start, end):
        self.shape.draw_line(start, end)
        self.shape.finish(width=0.5, closePath=False)

    def figure(self):
        """Small numbers are common, because they pass for page numbers."""
        number = self.random.choice([self.number, self.number + 40, self.random.randint(1, 9999)])
        return f"{number:,}"

    def words(self, count):
        return " ".join(self.random.choices(WORDS, k=count))

    def lines(self, most, pitch=1.25):
        for row in range(self.random.randint(2, most)):
            if self.y <= self.foot:
                yield row
                self.y += self.size * pitch

    def paragraph(self):
        for _ in self.lines(4):
            before, old, new = f"{self.words(4)} ", str(self.random.randint(1, 99)), self.figure()
            if self.random.random() < 0.7:
                self.put(50, f"{before}{new} {self.words(2)}")
                continue
            self.shape.insert_text((50, self.y), before + old + new, fontsize=self.size)
            self.body[self.number].update(tokens(before + new))
            self.struck.append(f"“{old}” (page {self.number})")
            left, right = (50 + FONT.text_length(t, self.size) for t in (before, before + old))
            self.rule((left, self.y - self.size * 0.3), (right, self.y - self.size * 0.3))

    def columns(self):
        for _ in self.lines(5):
            self.put(50, self.words(4))
            self.put(250, f"{self.words(3)} {self.figure()}")

    def clauses(self):
        for row in self.lines(6, self.random.choice([1.2, 1.8])):
            if row % 2 == 0:
                self.put(50, f"{self.number}.{row + 1}")
            self.put(130, self.words(6).capitalize())

    def table(self):
        every, pitch = self.random.choice([0, 1, 1, 3, 99]), self.random.choice([1.5, 2.2])
        walls = [50, 170, 260, 340, 420][: self.random.randint(3, 5)]
        top = self.y - self.size * 1.1
        for row in self.lines(14, pitch):
            name = "Site" + "".join(self.random.choices("abcdefghijk", k=7))
            cells = [name, *(self.figure() for _ in walls[2:])]
            for x, cell in zip(walls, cells, strict=False):
                self.put(x + 4, cell)
            if every:
                self.rows.append(cells)
                if row % every == 0:
                    y = self.y - self.size * 1.1
                    self.rule((walls[0], y), (walls[-1], y))
        if every:
            bottom = self.y - self.size * 1.1
            self.rule((walls[0], bottom), (walls[-1], bottom))
            for x in walls:
                self.rule((x, top), (x, bottom))


@pytest.mark.parametrize("seed", range(40))
def test_nothing_shown_is_lost_and_no_number_is_invented(seed):
    shown = Generator(seed)
    reading = read_pdf(shown.document.tobytes(), ReadOptions())
    parts = {part.page: part for part in reading.parts}
    for number, body in shown.body.items():
        found = Counter(tokens(parts[number].text))
        assert not body - found, f"lost on page {number}"
        assert not {token for token in found if token[0].isdigit()} - {*body, *shown.running}
        assert parts[number].page_label in ("", shown.labels.get(number))
    text = "".join(part.text for part in reading.parts)
    assert not shown.running - {*tokens(text), *shown.labels.values()}
    assert sorted(re.findall(r"“.*?\)", " ".join(reading.problems))) == sorted(shown.struck)
    for name, *figures in shown.rows:
        (row,) = (line for line in text.splitlines() if name in line)
        assert tokens(row) == [name, *figures]
