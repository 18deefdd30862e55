"""A value as its format code shows it."""

import math
import unicodedata
from collections.abc import Sequence

from codeloupe.reading.documents.office.number_formats.codes import Section, sections_of
from codeloupe.reading.documents.office.number_formats.dates import date_text
from codeloupe.reading.documents.office.number_formats.numbers import general, number_text

_TEXT_SECTION = 3
_SIGNS = frozenset("()-−")


def formatted_number(value: float, code: str, from_1904: bool = False) -> str:
    """Gives "" if the format hides the value."""
    sections = [one for one in sections_of(code)[:_TEXT_SECTION] if "text" not in one.kinds]
    if code == "General" or not math.isfinite(value):
        return general(value)
    section, sign = _section_for(value, sections or sections_of("General"))
    if section is None:
        return general(value)
    if section.is_date:
        return date_text(value, section, from_1904)
    text = " ".join(number_text(abs(value), section).split())
    return sign + text if section.shows_number and not text.startswith(("-", "−")) else text


def formatted_text(text: str, code: str) -> str:
    """Gives "" if the format hides the text."""
    sections = sections_of(code)
    if len(sections) <= _TEXT_SECTION and "text" not in sections[-1].kinds:
        return text
    return "".join(text if kind == "text" else own for kind, own in sections[-1].tokens).strip()


def _section_for(value: float, sections: Sequence[Section]) -> tuple[Section | None, str]:
    """The section that applies, and the sign to put before it."""
    sign = "-" if value < 0 else ""
    if any(section.condition for section in sections):
        return next((section for section in sections if section.accepts(value)), None), sign
    if value == 0 and len(sections) > 2:
        return sections[2], ""
    if value >= 0 or len(sections) == 1:
        return sections[0], sign
    return _negative(*sections[:2])


def _negative(positive: Section, negative: Section) -> tuple[Section, str]:
    """Brackets or a colour mean a minus, and only a minus is read as one."""
    if not negative.shows_number:
        return negative, ""
    kept = (t for t in negative.tokens if t.kind != "literal" or t.text.strip() not in _SIGNS)
    unsigned = Section(tuple(kept))
    if not _wording(unsigned):
        has_currency = any(unicodedata.category(sign) == "Sc" for sign in _wording(positive))
        return positive if has_currency else unsigned, "-"
    is_told_in_words = unsigned.tokens == negative.tokens and _wording(negative) != _wording(
        positive
    )
    return unsigned, "" if is_told_in_words else "-"


def _wording(section: Section) -> str:
    return "".join(text.strip() for kind, text in section.tokens if kind == "literal")
