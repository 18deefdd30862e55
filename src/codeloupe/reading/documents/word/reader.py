"""A Word document as one part, with a line for each paragraph or table row."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from docx.opc.package import OpcPackage
from docx.opc.part import Part as PackagePart
from docx.oxml.parser import parse_xml

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.markup import name_of
from codeloupe.reading.documents.office import office_package
from codeloupe.reading.documents.passages import Outline, part_of
from codeloupe.reading.documents.word.body import Body
from codeloupe.reading.documents.word.numbering import Numbering
from codeloupe.reading.documents.word.styles import Styles, W
from codeloupe.reading.model import Reading, ReadOptions


def read_word(data: bytes, options: ReadOptions) -> Reading:
    with office_package(data, options, "Word", ".docx") as file:
        # python-docx's own paragraphs leave out insertions, content controls and text boxes.
        main = OpcPackage.open(file).main_document_part
        (content,) = parse_xml(main.blob).iterfind(f"{W}body")
        outline = Outline()
        entries = [
            outline.body(text) if level is None else outline.heading(text, level)
            for text, level in _body(main).read(content)
        ]
        embedded = sum(name_of(node) in ("OLEObject", "altChunk") for node in content.iter())
    if not entries:
        raise UnreadableError(
            "This document has no text. If it holds scans, export it as PDF and turn on OCR in "
            "Settings (CODELOUPE_OCR)."
        )
    problem = f"embedded files were not read ({embedded}). Save them from Word and add them."
    return Reading((part_of(entries),), (problem,) if embedded else ())


def _body(main: PackagePart) -> Body:
    missing = Element("missing")
    styles = Styles(next((root for _, root in _related(main, "styles")), missing))
    return Body(
        styles,
        Numbering(next((root for _, root in _related(main, "numbering")), missing), styles),
        notes={
            (name_of(note), note.get(f"{W}id", "")): note
            for _, root in _related(main, "footnotes", "endnotes", "comments")
            for note in root
        },
        links={key: link.target_ref for key, link in main.rels.items() if link.is_external},
        graphics=dict(_related(main, "chart", "diagramData")),
    )


def _related(main: PackagePart, *kinds: str) -> Iterator[tuple[str, Element]]:
    for key, relation in main.rels.items():
        if not relation.is_external and relation.reltype.rpartition("/")[2] in kinds:
            yield key, parse_xml(relation.target_part.blob)
