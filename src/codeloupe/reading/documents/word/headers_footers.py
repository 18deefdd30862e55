"""The page headers and footers of a Word document."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.asides import PAGE_FOOTER, PAGE_HEADER, PAGE_NUMBER
from codeloupe.reading.documents.office.markup import RELATION, is_on, name_of
from codeloupe.reading.documents.word.styles import W, value

_LABELS = {"headerReference": PAGE_HEADER, "footerReference": PAGE_FOOTER}
_PAGE_FIELD = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)


def shown_margins(content: Element, settings: Element) -> Iterator[tuple[str, str]]:
    """The label and relation id of each. Word also stores some that it no longer shows."""
    sections = list(content.iter(f"{W}sectPr"))
    for number, section in enumerate(sections):
        shown = {
            "first": any(is_on(value(later, "titlePg")) for later in sections[number:]),
            "even": is_on(value(settings, "evenAndOddHeaders")),
        }
        for node in section:
            if name_of(node) in _LABELS and shown.get(node.get(f"{W}type", ""), True):
                yield _LABELS[name_of(node)], node.get(f"{RELATION}id", "")


def mark_page_numbers(margin: Element) -> Element:
    """Replace the stored result of each page field, which is true of one page at most."""
    code, in_result = "", False
    for node in margin.iter():
        match name_of(node):
            case "fldSimple" if _PAGE_FIELD.match(node.get(f"{W}instr", "")):
                for text in node.iter(f"{W}t"):
                    text.text = PAGE_NUMBER
            case "instrText":
                code += node.text or ""
            case "fldChar":
                in_result = node.get(f"{W}fldCharType") == "separate"
                code = code if in_result else ""
            case "t" if in_result and _PAGE_FIELD.match(code):
                node.text = PAGE_NUMBER
    return margin
