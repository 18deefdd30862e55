"""A Word document as one part, with a line for each paragraph or table row."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from docx.opc.package import OpcPackage
from docx.opc.part import Part as PackagePart
from docx.oxml.parser import parse_xml

from codeloupe.reading.documents.asides import PAGE_HEADER, margin_text
from codeloupe.reading.documents.common.passages import Entry, Outline, part_of
from codeloupe.reading.documents.office.markup import name_of, resolve_alternate_content
from codeloupe.reading.documents.office.package import (
    embedded_files_problem,
    no_text,
    office_package,
)
from codeloupe.reading.documents.word.body import Body, Context
from codeloupe.reading.documents.word.headers_footers import mark_page_numbers, shown_margins
from codeloupe.reading.documents.word.numbering import Numbering
from codeloupe.reading.documents.word.styles import Styles, W
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.withdrawn import withdrawn_problems

_SCANS = "If it holds scans, export it as PDF and turn on OCR in Settings (CODELOUPE_OCR)."


def read_word(data: bytes, options: ReadOptions) -> Reading:
    with office_package(data, options, "Word", ".docx") as file:
        # python-docx's own paragraphs leave out insertions, content controls and text boxes.
        main = OpcPackage.open(file).main_document_part
        (content,) = _xml(main).iterfind(f"{W}body")
        body, outline = body_of(main), Outline()
        entries = [
            outline.body(text) if level is None else outline.heading(text, level)
            for text, level, _ in body.read(content, context_of(main))
        ]
        margins = _margins(main, content, body, {entry.text for entry in entries})
        embedded = sum(name_of(node) in ("OLEObject", "altChunk") for node in content.iter())
    problems = withdrawn_problems(body.reader.withdrawn) + embedded_files_problem(embedded, "Word")
    if not entries:
        raise no_text("This document has no text", problems, _SCANS)
    return Reading((part_of([*entries, *margins]),), problems)


def body_of(main: PackagePart) -> Body:
    styles = Styles(_only(main, "styles"))
    notes: dict[tuple[str, str], tuple[Element, Context]] = {}
    for _, part in _related(main, "footnotes", "endnotes", "comments"):
        context = context_of(part)
        notes |= {(name_of(note), note.get(f"{W}id", "")): (note, context) for note in _xml(part)}
    return Body(styles, Numbering(_only(main, "numbering"), styles), notes)


def _margins(main: PackagePart, content: Element, body: Body, seen: set[str]) -> list[Entry]:
    """Each line of the page headers and footers once, unless the body has it too."""
    parts = dict(_related(main, "header", "footer"))
    labels: dict[str, str] = {}
    shown = shown_margins(content, _only(main, "settings"))
    for label, key in sorted(shown, key=lambda margin: margin[0] != PAGE_HEADER):
        if part := parts.pop(key, None):
            for paragraph in body.read(mark_page_numbers(_xml(part)), context_of(part)):
                labels.setdefault(margin_text(paragraph.text), label)
    return [Entry(label + text) for text, label in labels.items() if text and text not in seen]


def context_of(part: PackagePart) -> Context:
    graphics = _related(part, "chart", "chartEx", "diagramData")
    return Context(
        links={key: link.target_ref for key, link in part.rels.items() if link.is_external},
        graphics={key: _xml(graphic) for key, graphic in graphics},
    )


def _only(main: PackagePart, kind: str) -> Element:
    return next((_xml(part) for _, part in _related(main, kind)), Element("missing"))


def _related(source: PackagePart, *kinds: str) -> Iterator[tuple[str, PackagePart]]:
    for key, relation in source.rels.items():
        if not relation.is_external and relation.reltype.rpartition("/")[2] in kinds:
            yield key, relation.target_part


def _xml(part: PackagePart) -> Element:
    return resolve_alternate_content(parse_xml(part.blob))
