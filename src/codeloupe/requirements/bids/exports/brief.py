"""The brief as one page of Word, or as Markdown."""

import io

import docx
from docx.document import Document
from docx.shared import Inches, Pt, RGBColor

from codeloupe.requirements.bids.model import Brief, Point
from codeloupe.text.markdown import bullets, escape
from codeloupe.text.office import xml_text

_DECISION = "Decision:   ☐ Bid   ☐ No bid        By: ______________________   Date: ____________"
_GREY, _DARK = RGBColor(0x59, 0x59, 0x59), RGBColor(0x3B, 0x2F, 0x6B)
# A style, its size, its exact line height and the space before it, in points.
_STYLES = (("Normal", 9, 11, 6), ("List Bullet", 9, 11, 0), ("Heading 1", 14, 17, 0))
_HEADING = ("Heading 2", 10.5, 13, 6)


def as_markdown(brief: Brief) -> str:
    blocks = [f"# {escape(brief.title)}"]
    for part in brief.parts:
        blocks += [f"## {escape(part.heading)}", bullets(map(_markdown, part.points))]
    return "\n\n".join([*blocks, f"*{escape(brief.note.strip())}*"]) + "\n"


def as_word(brief: Brief) -> bytes:
    document = _blank(brief)
    for part in brief.parts:
        document.add_heading(xml_text(part.heading), 2)
        for point in part.points:
            paragraph = document.add_paragraph(style="List Bullet")
            if point.label:
                paragraph.add_run(xml_text(f"{point.label} ")).bold = True
            paragraph.add_run(xml_text(point.text))
            if point.where:
                paragraph.add_run(xml_text(f" ({point.where})")).font.color.rgb = _GREY
    decision = document.add_paragraph()
    decision.add_run(_DECISION).bold = True
    decision.paragraph_format.space_before = Pt(12)
    note = document.add_paragraph().add_run(xml_text(brief.note))
    note.italic, note.font.size, note.font.color.rgb = True, Pt(8), _GREY
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _markdown(point: Point) -> str:
    label = f"**{escape(point.label)}** " if point.label else ""
    cited = "".join(f" ({place.label})" for place in point.places[:1])
    return label + escape(point.text + cited)


def _blank(brief: Brief) -> Document:
    """Exact line heights, and a font whose widths are the same everywhere, keep it to a page."""
    document = docx.Document()
    document.core_properties.title = xml_text(brief.title)
    document.core_properties.author = document.core_properties.comments = ""
    for page in document.sections:
        page.left_margin = page.right_margin = Inches(0.6)
        page.top_margin = page.bottom_margin = Inches(0.45)
    for name, size, height, before in (*_STYLES, _HEADING):
        style = document.styles[name]
        style.element.get_or_add_rPr()._remove_rFonts()  # a heading's theme font would win
        style.font.name, style.font.size = "Arial", Pt(size)
        style.paragraph_format.line_spacing = Pt(height)
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), 0
        if name.startswith("Heading"):
            style.font.color.rgb = _DARK
    document.add_heading(xml_text(brief.title), 1)
    return document
