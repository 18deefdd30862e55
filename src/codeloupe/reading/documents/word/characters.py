"""What the children of a Word run show: text, symbols and the state of form fields."""

import re
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.common.symbol_fonts import symbol_text
from codeloupe.reading.documents.office.markup import is_on, name_of
from codeloupe.reading.documents.office.runs import Script
from codeloupe.reading.documents.word.styles import RunFormat, W, value

_SPECIAL = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{2,4})\b(?:.*\\f\s*"([^"]*)")?', re.IGNORECASE)
_OFFSET = re.compile(r"-?\d+")
_LEAST_SCRIPT_OFFSET = 4
_LONGEST_HAND_SET_SCRIPT = 2


def characters(node: Element, style: RunFormat) -> str:
    match name_of(node):
        case "t" if style.ascii_font == style.other_font:
            return symbol_text(style.ascii_font, node.text or "")
        case "t":
            return "".join(
                symbol_text(style.ascii_font if letter.isascii() else style.other_font, letter)
                for letter in node.text or ""
            )
        case "sym":
            code = int(node.get(f"{W}char") or "20", 16)
            return symbol_text(node.get(f"{W}font") or style.other_font, chr(code))
        case "instrText" if field := _SYMBOL_FIELD.match(node.text or ""):
            return symbol_text(field[2] or style.other_font, chr(int(field[1])))
        case "fldChar":
            return _form_field(node)
        case name:
            return _SPECIAL.get(name, "")


def script_of(text: str, style: RunFormat) -> Script:
    """A digit or two that were raised or lowered by hand are a script too."""
    offset = int(style.offset) if _OFFSET.fullmatch(style.offset) else 0
    is_mark = text.isdecimal() and len(text) <= _LONGEST_HAND_SET_SCRIPT
    if style.script is Script.NORMAL and is_mark and abs(offset) >= _LEAST_SCRIPT_OFFSET:
        return Script.SUPER if offset > 0 else Script.SUB
    return style.script


def _form_field(start: Element) -> str:
    """A legacy tick box or drop-down list, whose state is not stored as text."""
    box, choices = (start.find(f"{W}ffData/{W}{kind}") for kind in ("checkBox", "ddList"))
    if box is not None:
        state = value(box, "checked")
        return " ☒ " if is_on(value(box, "default") if state is None else state) else " ☐ "
    if choices is None:
        return ""
    chosen = int(value(choices, "result") or value(choices, "default") or 0)
    entries = choices.findall(f"{W}listEntry")[chosen : chosen + 1]
    return "".join(entry.get(f"{W}val", "") for entry in entries)
