"""The parts of a workbook's ZIP package, found through their relations."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path

from codeloupe.reading.documents.office.markup import resolve_alternate_content


class PackagePart(NamedTuple):
    archive: ZipFile
    path: str

    def xml(self) -> Element:
        return resolve_alternate_content(fromstring(self.archive.read(self.path)))

    def related(self, *kinds: str) -> Iterator[tuple[str, "PackagePart"]]:
        """The parts of these kinds that this one refers to, each with its relation's id."""
        listing = get_rels_path(self.path)  # type: ignore[no-untyped-call]
        present = self.archive.NameToInfo
        for relation in get_dependents(self.archive, listing) if listing in present else ():
            if relation.Type.rpartition("/")[2] in kinds and relation.Target in present:
                yield relation.Id or "", PackagePart(self.archive, relation.Target)
