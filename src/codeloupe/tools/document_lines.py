"""The lines of an indexed document, each with its page and its heading."""

from collections.abc import Iterator

from codeloupe.reading.structure.blocks import Line
from codeloupe.reading.structure.spans import Fragment, Page
from codeloupe.storage.generation import Generation, IndexedFile


def document_lines(generation: Generation, file: IndexedFile) -> Iterator[Line]:
    headings: dict[tuple[int, int], str] = {}
    labels: dict[int, str] = {}
    for passage in generation.passages(file):
        headings[passage.page or 0, passage.start_line] = passage.heading
        labels[passage.page or 0] = passage.page_label
    heading = ""
    for number, text in generation.texts(file):
        unit, label = file.unit(number), labels.get(number, "")
        page = Page(generation.source, file.path, number or None, unit, label)
        for line, words in enumerate(text.split("\n"), 1):
            heading = headings.get((number, line), heading)
            yield Line(Fragment(page, line, words), heading)
