"""Changing some XML parts of an Office file. Every other part keeps its bytes.

openpyxl drops pictures, charts, shapes and newer drop-down lists when it saves, and the standard
library's XML writer renames the namespace prefixes that Office files refer to by name.
"""

from io import BytesIO
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree

from codeloupe.reading.documents.excel.package import PackagePart

Node: TypeAlias = etree._Element
PRESERVE_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


def main_part(archive: ZipFile) -> PackagePart:
    ((_, main),) = PackagePart(archive, "").related("officeDocument")
    return main


def parsed(part: PackagePart) -> Node:
    parser = etree.XMLParser(resolve_entities=False)
    return etree.fromstring(part.archive.read(part.path), parser)


def named(beside: Node, name: str) -> str:
    """A name in an element's own namespace, which is another one in Strict Open XML."""
    return f"{{{etree.QName(beside).namespace}}}{name}"


def new(beside: Node, name: str, attributes: dict[str, str] | None = None) -> Node:
    return beside.makeelement(named(beside, name), attributes or {})


def append(parent: Node, name: str, attributes: dict[str, str] | None = None) -> Node:
    return etree.SubElement(parent, named(parent, name), attributes or {})


def with_parts(archive: ZipFile, changed: dict[str, Node]) -> bytes:
    with ZipFile(output := BytesIO(), "w") as copy:
        for member in archive.infolist():
            content = archive.read(member)
            if member.filename in changed:
                tree = changed[member.filename].getroottree()
                content = etree.tostring(
                    tree, xml_declaration=True, encoding="UTF-8", standalone=True
                )
            copy.writestr(ZipInfo(member.filename, member.date_time), content, ZIP_DEFLATED)
    return output.getvalue()
