"""Render the Markdown in sample_repos/texts to the PDFs in sample_repos/library."""

import io
import re
from pathlib import Path

import pymupdf
from markdown_it import MarkdownIt

SAMPLES = Path(__file__).resolve().parents[1] / "sample_repos"
TEXTS = SAMPLES / "texts"
LIBRARY = SAMPLES / "library"

PAGE = pymupdf.paper_rect("a4")
MARGIN = 62
BODY = pymupdf.Rect(MARGIN, 58, PAGE.width - MARGIN, PAGE.height - 72)
BANNER = pymupdf.Rect(0, 0, PAGE.width, 14)
FOOTER_RULE_Y = PAGE.height - 54
FOOTER_FONT_SIZE = 8
FOOTER_GREY = (0.4, 0.43, 0.47)

# A subheading that directly follows its heading stays with it.
SECTION_START = re.compile(r"(?<!</h2>)\n(?=<h[23]>)")

ACCENT_BY_FOLDER = {"case-studies": "#0f6b62", "parcel-spec": "#5b3aa8", "rfp": "#1d4778"}

STYLE = """
body { margin: 0; font-family: sans-serif; font-size: 10.5pt; line-height: 1.45; color: #1f2630; }
h1, h2, h3, th { color: ACCENT; }
h1 { font-size: 22pt; line-height: 1.15; margin: 14pt 0 8pt 0; }
h1 + p { color: #666e78; padding-bottom: 10pt; border-bottom: 1.5pt solid ACCENT; }
h2 { font-size: 14.5pt; margin: 0; padding: 8pt 0 6pt 0; }
h3 { font-size: 11.5pt; margin: 0; padding: 3pt 0 4pt 0; }
p { margin: 0 0 8pt 0; }
ul, ol { margin: 0 0 8pt 0; padding-left: 22pt; }
li { margin-bottom: 4pt; }
blockquote { margin: 10pt 0; font-size: 9pt; font-style: italic; color: #666e78; }
table { width: 100%; border-collapse: collapse; margin: 4pt 0 12pt 0; font-size: 9.5pt; }
th, td { border: 0.5pt solid #aab1bb; padding: 4pt 7pt; text-align: left; vertical-align: top; }
th { background-color: #eef1f5; }
"""


def render(source: Path) -> bytes:
    """Return the PDF of one Markdown file. The same text always gives the same bytes."""
    markdown = source.read_text(encoding="utf-8")
    title = markdown.splitlines()[0].removeprefix("# ")
    accent = ACCENT_BY_FOLDER[source.parent.name]
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    with pymupdf.open(stream=lay_out(html, STYLE.replace("ACCENT", accent))) as document:
        banner_colour = pymupdf.sRGB_to_pdf(int(accent.removeprefix("#"), 16))
        document[0].draw_rect(BANNER, color=None, fill=banner_colour)
        for index in range(document.page_count):
            draw_footer(document[index], title, f"Page {index + 1} of {document.page_count}")
        document.set_metadata({"title": title, "subject": "Fictional sample"})
        document.subset_fonts()
        return bytes(document.tobytes(garbage=4, deflate=True, use_objstms=True, no_new_id=True))


def lay_out(html: str, style: str) -> bytes:
    """Keep each section on one page.

    A single story would strand headings, split tables and repaint cell backgrounds on later pages.
    """
    output = io.BytesIO()
    writer = pymupdf.DocumentWriter(output)
    device = writer.begin_page(PAGE)
    top = BODY.y0
    for section in SECTION_START.split(html):
        story = pymupdf.Story(section, user_css=style)
        overflows, filled = story.place(pymupdf.Rect(BODY.x0, top, BODY.x1, BODY.y1))
        if overflows or top >= BODY.y1:
            writer.end_page()
            device = writer.begin_page(PAGE)
            story.reset()
            overflows, filled = story.place(BODY)
        if overflows:
            raise ValueError(f"This section is longer than a page: {section.splitlines()[0]}")
        story.draw(device)
        top = pymupdf.Rect(filled).y1
    writer.end_page()
    writer.close()
    return output.getvalue()


def draw_footer(page: pymupdf.Page, title: str, page_label: str) -> None:
    page.draw_line((BODY.x0, FOOTER_RULE_Y), (BODY.x1, FOOTER_RULE_Y), color=FOOTER_GREY, width=0.4)
    label_x = BODY.x1 - pymupdf.get_text_length(page_label, fontsize=FOOTER_FONT_SIZE)
    for x, text in ((BODY.x0, f"Fictional sample · {title}"), (label_x, page_label)):
        baseline = (x, FOOTER_RULE_Y + 14)
        page.insert_text(baseline, text, fontsize=FOOTER_FONT_SIZE, color=FOOTER_GREY)


def sources() -> list[Path]:
    return sorted(TEXTS.glob("*/*.md"))


def pdf_path(source: Path) -> Path:
    return LIBRARY / source.relative_to(TEXTS).with_suffix(".pdf")


def main() -> None:
    for source in sources():
        target = pdf_path(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(render(source))
        print(f"{target.relative_to(SAMPLES)}: {target.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
