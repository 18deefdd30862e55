"""The XML of Office files, read as far as its text."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.cleaning import one_line
from codeloupe.reading.documents.rows import labelled

CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def drawing_paragraphs(root: Element) -> Iterator[str]:
    """The paragraphs in a shape, a table cell or a diagram."""
    for paragraph in root.iter(f"{DRAWING}p"):
        pieces = (
            node.text or "" if name_of(node) == "t" else " "
            for node in paragraph.iter()
            if name_of(node) in ("t", "br")
        )
        if text := one_line("".join(pieces)):
            yield text


def graphic_lines(root: Element) -> Iterator[str]:
    """The text of a diagram; or a chart's titles, and each series as a row under its categories."""
    yield from drawing_paragraphs(root)
    for series in root.iter(f"{CHART}ser"):
        name, categories, values = (_points(series, role) for role in ("tx", "cat", "val"))
        header = ["", *(categories.get(index, "") for index in values)]
        if line := labelled(header, [" ".join(name.values()), *values.values()]):
            yield line


def _points(series: Element, role: str) -> dict[str, str]:
    return {
        point.get("idx", ""): one_line(point.findtext(f"{CHART}v") or "")
        for point in series.iterfind(f"{CHART}{role}//{CHART}pt")
    }
