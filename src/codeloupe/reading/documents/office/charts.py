"""The text of a chart or a SmartArt diagram."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.common.normalization import one_line
from codeloupe.reading.documents.office.drawing_text import drawing_paragraphs
from codeloupe.reading.documents.office.markup import parents_of
from codeloupe.reading.documents.office.number_formats import formatted_number
from codeloupe.reading.documents.office.runs import RunReader
from codeloupe.reading.documents.rows import labelled

CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
NEWER_CHART = "{http://schemas.microsoft.com/office/drawing/2014/chartex}"
"""Waterfalls, funnels, tree maps and the other charts that came with Office 2016."""


def graphic_lines(root: Element, reader: RunReader) -> Iterator[str]:
    """The text of a diagram; or a chart's titles, and each series as a row under its categories."""
    yield from drawing_paragraphs(root, reader)
    dates = root.find(f"{CHART}date1904")
    from_1904 = dates is not None and dates.get("val", "1") in ("1", "true")
    for name, categories, values in (*_series(root), *_newer_series(root)):
        labels, amounts = _points(categories, from_1904), _points(values, from_1904)
        header = ["", *(labels.get(index, "") for index in amounts)]
        if line := labelled(header, [one_line(name), *amounts.values()]):
            yield line


def _series(root: Element) -> Iterator[tuple[str, list[Element], list[Element]]]:
    for series in root.iter(f"{CHART}ser"):
        name = " ".join(node.text or "" for node in series.iterfind(f"{CHART}tx//{CHART}v"))
        categories, values = (
            [points for role in roles for points in parents_of(series, f"{CHART}{role}//{CHART}pt")]
            for roles in (("cat", "xVal"), ("val", "yVal"))
        )
        yield name, categories, values


def _newer_series(root: Element) -> Iterator[tuple[str, list[Element], list[Element]]]:
    tables = {table.get("id"): table for table in root.iter(f"{NEWER_CHART}data")}
    for series in root.iter(f"{NEWER_CHART}series"):
        for source in series.iterfind("{*}dataId"):
            table = tables.get(source.get("val"), source)
            name = series.findtext("{*}tx//{*}v") or ""
            yield name, table.findall("{*}strDim/{*}lvl"), table.findall("{*}numDim/{*}lvl")


def _points(levels: list[Element], from_1904: bool) -> dict[str, str]:
    """The text of each point, by its index. Categories may have several levels."""
    points: dict[str, str] = {}
    for level in levels:
        code = level.findtext("{*}formatCode") or level.get("formatCode")
        own = {}
        for point in level.iterfind("{*}pt"):
            text = point.findtext("{*}v") or point.text or ""
            if code and text.lstrip("-")[:1].isdigit():
                text = _formatted(text, point.get("formatCode", code), from_1904)
            own[point.get("idx", "")] = one_line(text)
        group = ""
        for index in points:  # An outer category is stored at its first point only.
            group = own.get(index, group)
            points[index] = f"{group} {points[index]}".strip()
        points = points or own
    return points


def _formatted(text: str, code: str, from_1904: bool) -> str:
    try:
        return formatted_number(float(text), code, from_1904) or text
    except ValueError:
        return text
