"""Text that is in the file but cannot be seen: it is not painted, or it is white on white."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import pymupdf

from codeloupe.reading.documents.pdf.characters import Corners, RawLine, Span, span_text
from codeloupe.reading.documents.pdf.drawings import Path

SCAN_SHARE = 0.5
"""Where pictures cover this much of a page, all unpainted text is their OCR layer."""
WHITE = 0xFA
_MAX_PIXELS = 1_000_000


def remove_hidden(
    lines: Sequence[RawLine],
    source: pymupdf.Page,
    pictures: Sequence[Corners],
    paths: Sequence[Path],
) -> list[str]:
    """Take hidden spans out of their lines, and return the text of each run of them."""
    spans = [span for line in lines for span in line["spans"]]
    unpainted = _unpainted(spans, source, pictures, paths)
    hidden = {id(span) for span in (*unpainted, *_white_on_white(spans, source, pictures))}
    if not hidden:
        return []
    runs = groupby(spans, key=lambda span: id(span) in hidden)
    texts = [" ".join(map(span_text, run)) for is_hidden, run in runs if is_hidden]
    for line in lines:
        line["spans"] = [span for span in line["spans"] if id(span) not in hidden]
    return [text for text in texts if any(map(str.isalnum, text))]


def _unpainted(
    spans: Sequence[Span],
    source: pymupdf.Page,
    pictures: Sequence[Corners],
    paths: Sequence[Path],
) -> list[Span]:
    """Unpainted text over a picture or over outlines of letters says what they show."""
    # Text that is used as a clipping path shows whatever is painted through it.
    clipping = pymupdf.mupdf.FZ_STEXT_CLIPPED
    found = [span for span in spans if not span["alpha"] and not span["char_flags"] & clipping]
    covered = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in pictures)
    if not found or covered > abs(source.rect) * SCAN_SHARE:
        return []
    outlines = [path["rect"] for path in paths if "f" in path["type"] and len(path["items"]) > 4]
    beneath = [*pictures, *outlines]
    return [span for span in found if not _overlaps(span, beneath)]


def _white_on_white(
    spans: Sequence[Span], source: pymupdf.Page, pictures: Sequence[Corners]
) -> Iterator[Span]:
    white = [
        span
        for span in spans
        if span["alpha"]
        and min((span["color"] & 0xFFFFFF).to_bytes(3)) >= WHITE
        and span_text(span).strip()
        and not _overlaps(span, pictures)
    ]
    if not white:
        return
    zoom = min(1, (_MAX_PIXELS / max(abs(source.rect), 1)) ** 0.5)
    scale = pymupdf.Matrix(zoom, zoom)
    picture = source.get_pixmap(matrix=scale, colorspace=pymupdf.csGRAY)
    samples = picture.samples
    for span in white:
        area = (pymupdf.Rect(span["bbox"]) * source.rotation_matrix * scale).irect & picture.irect
        # The span's box reaches into the lines above and below it.
        inset = min(area.width, area.height) // 4
        rows = (y * picture.stride for y in range(area.y0 + inset, area.y1 - inset))
        shades = b"".join(samples[row + area.x0 + inset : row + area.x1 - inset] for row in rows)
        if shades and min(shades) >= WHITE:
            yield span


def _overlaps(span: Span, areas: Sequence[Corners]) -> bool:
    x0, y0, x1, y1 = span["bbox"]
    return any(x0 < area[2] and area[0] < x1 and y0 < area[3] and area[1] < y1 for area in areas)
