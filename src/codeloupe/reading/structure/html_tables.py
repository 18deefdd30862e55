"""The rows of a table that a Markdown file writes in HTML."""

from collections.abc import Iterator, Sequence
from html.parser import HTMLParser

from codeloupe.reading.structure.blocks import Block, Cell, Kind, Line
from codeloupe.reading.structure.spans import Fragment, TextSpan, join_spans


def html_rows(lines: Sequence[Line]) -> Iterator[Block]:
    """A row that has only `th` cells names the columns."""
    parser = _Table(lines)
    parser.feed("\n".join(line.fragment.text for line in lines))
    parser.close()
    labels: list[str] = []
    for row in parser.rows:
        texts = [TextSpan(tuple(fragments)) for _, fragments in row]
        if not labels and all(tag == "th" for tag, _ in row):
            labels = [words.text for words in texts]
        elif any(texts):
            cells = tuple(_cells(texts, labels))
            yield Block(Kind.ROW, join_spans(texts), lines[0].heading, cells=cells)


def _cells(texts: Sequence[TextSpan], labels: Sequence[str]) -> Iterator[Cell]:
    start = 0
    for column, words in enumerate(texts):
        if words:
            end = start + len(words.text)
            yield Cell(labels[column] if column < len(labels) else "", words, (start, end))
            start = end + 1


class _Table(HTMLParser):
    def __init__(self, lines: Sequence[Line]) -> None:
        super().__init__()
        self._lines = lines
        self.rows: list[list[tuple[str, list[Fragment]]]] = [[("td", [])]]
        """Each cell's tag and words. The first row holds a caption."""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append((tag, []))

    def handle_data(self, data: str) -> None:
        if not self.rows[-1]:
            return
        first = self.getpos()[0] - 1
        for at, text in enumerate(data.split("\n"), first):
            if text.strip():
                line = self._lines[min(at, len(self._lines) - 1)]
                self.rows[-1][-1][1].append(line.fragment._replace(text=text.strip()))
