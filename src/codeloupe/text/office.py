"""Keeps text as text in spreadsheets and Word files."""

import re

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def looks_like_a_formula(text: str) -> bool:
    """Whether a spreadsheet would evaluate a cell with this text."""
    return _FORMULA.match(text) is not None


def xml_text(text: str) -> str:
    """The text with a space for each character that XML, and so an Office file, cannot hold."""
    return _NOT_IN_XML.sub(" ", text)
