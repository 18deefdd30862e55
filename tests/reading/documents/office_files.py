"""Small Word, PowerPoint and Excel files for tests, and what is read from them."""

import re
from io import BytesIO
from zipfile import ZipFile

import docx
import openpyxl
import pptx
from docx.oxml import parse_xml
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml as parse_slide_xml

from codeloupe.reading.model import ReadOptions
from codeloupe.reading.reader import read

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
NAMESPACES = " ".join(
    f'xmlns:{prefix}="{address}"'
    for prefix, address in {
        "w": f"{SCHEMAS}/wordprocessingml/2006/main",
        "wp": f"{SCHEMAS}/drawingml/2006/wordprocessingDrawing",
        "a": f"{SCHEMAS}/drawingml/2006/main",
        "p": f"{SCHEMAS}/presentationml/2006/main",
        "m": f"{SCHEMAS}/officeDocument/2006/math",
        "mc": f"{SCHEMAS}/markup-compatibility/2006",
        "xdr": f"{SCHEMAS}/drawingml/2006/spreadsheetDrawing",
        "dgm": f"{SCHEMAS}/drawingml/2006/diagram",
        "r": RELATIONS,
        "v": "urn:schemas-microsoft-com:vml",
        "new": "urn:newer-office",
    }.items()
)


def saved(document) -> bytes:
    document.save(file := BytesIO())
    return file.getvalue()


def reading_of(extension, document):
    """The lines that are indexed, and the report."""
    data = document if isinstance(document, bytes) else saved(document)
    reading = read(f"file.{extension}", data, ReadOptions())
    lines = [line for part in reading.parts for line in part.text.splitlines()]
    return lines, "\n".join(reading.problems)


def repacked(data, change=lambda name, xml: xml, added=None) -> bytes:
    with ZipFile(BytesIO(data)) as source, ZipFile(file := BytesIO(), "w") as target:
        for name in source.namelist():
            content = source.read(name)
            is_xml = name.endswith((".xml", ".rels"))
            target.writestr(name, change(name, content.decode()) if is_xml else content)
        for name, xml in (added or {}).items():
            target.writestr(name, xml)
    return file.getvalue()


def as_strict(data) -> bytes:
    usual = re.compile(rf"{SCHEMAS}/(\w+ml|officeDocument)/2006/")
    return repacked(data, lambda _, xml: usual.sub(r"http://purl.oclc.org/ooxml/\1/", xml))


def tag(name, /, *content, **attributes):
    written = "".join(f' {key.replace("_", ":")}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}>{''.join(content)}</{name}>"


def root(name, *content):
    return f"<{name} {NAMESPACES}>{''.join(content)}</{name}>"


def alternatives(newer, older):
    choice = tag("mc:Choice", newer, Requires="new")
    return tag("mc:AlternateContent", choice, tag("mc:Fallback", older))


def math(name, settings="", **parts):
    """A piece of an equation. A part is plain text or other pieces."""
    inner = (
        tag(f"m:{role}", part if part.startswith("<") else math_run(part))
        for role, part in parts.items()
    )
    return tag(f"m:{name}", tag(f"m:{name}Pr", settings), *inner)


def math_run(text, properties=""):
    return tag("m:r", properties, tag("m:t", text, xml_space="preserve"))


def word_run(text, properties=""):
    return tag("w:r", tag("w:rPr", properties), tag("w:t", text, xml_space="preserve"))


def word_paragraph(*runs, style=""):
    properties = tag("w:pPr", tag("w:pStyle", w_val=style)) if style else ""
    return tag("w:p", properties, *(run if run.startswith("<") else word_run(run) for run in runs))


def word_table(*rows, style=""):
    cells = (tag("w:tr", *(tag("w:tc", word_paragraph(cell)) for cell in row)) for row in rows)
    return tag("w:tbl", tag("w:tblPr", tag("w:tblStyle", w_val=style)), *cells)


def word_document(*blocks, styles="", document=None):
    document = document or docx.Document()
    document.element.body[:0] = list(parse_xml(root("w:body", *blocks)))
    document.styles.element.extend(list(parse_xml(root("w:styles", styles))))
    return document


def slide_run(text, fonts="", **properties):
    return tag("a:r", tag("a:rPr", fonts, **properties), tag("a:t", text))


def drawn_paragraph(*runs):
    return tag("a:p", *(run if run.startswith("<") else slide_run(run) for run in runs))


def slide_shape(*paragraphs, hidden=0, styles=""):
    names = tag("p:cNvPr", id=9, name="Box", hidden=hidden), tag("p:cNvSpPr"), tag("p:nvPr")
    body = tag("p:txBody", tag("a:bodyPr"), tag("a:lstStyle", styles), *paragraphs)
    return tag("p:sp", tag("p:nvSpPr", *names), tag("p:spPr"), body)


def add_shapes(slide, *shapes):
    slide.shapes._spTree.extend(list(parse_slide_xml(root("p:spTree", *shapes))))


def presentation(*shapes):
    """A deck of one slide with no title, and that slide."""
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    add_shapes(slide, *shapes)
    return deck, slide


def attach(slide, kind, xml):
    name = PackURI(f"/ppt/added/part{slide.slide_id}-{len(slide.part.rels)}.xml")
    return slide.part.relate_to(Part(name, "text/xml", slide.part.package, xml.encode()), kind)


def workbook_of(*rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook
