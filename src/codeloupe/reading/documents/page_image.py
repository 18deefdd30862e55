"""A picture of a PDF page with a quotation marked on it."""

from codeloupe.reading.documents.pdf.opening import opened

VIOLET = (0x8B / 255, 0x5C / 255, 0xF6 / 255)


def page_image(data: bytes, page: int, quote: str, dpi: int = 110) -> bytes:
    with opened(data) as document:
        sheet = document[page - 1]
        for line in quote.splitlines():
            for box in sheet.search_for(line) or ():
                sheet.draw_rect(box, color=None, fill=VIOLET, fill_opacity=0.3)
        return bytes(sheet.get_pixmap(dpi=dpi).tobytes("png"))
