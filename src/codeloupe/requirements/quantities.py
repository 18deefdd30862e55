"""The numbers in a document's sentence, each with the whole of its wording."""

import re
from collections.abc import Iterator
from dataclasses import replace

from codeloupe.text.quantities import Quantity, find_quantities

_LONGEST_SPELLED = 60
_REPEATED_IN_DIGITS = re.compile(r"\d+\)")


def stated_numbers(text: str) -> Iterator[Quantity]:
    """Dates are left out, and the span of "ten (10) days" begins at "ten"."""
    for number in find_quantities(text):
        if not number.days:
            yield _with_spelled_form(number, text)


def _with_spelled_form(number: Quantity, text: str) -> Quantity:
    digits = _REPEATED_IN_DIGITS.match(text, number.start)
    if not (digits and text.endswith(" (", 0, number.start)):
        return number
    offset = max(0, number.start - _LONGEST_SPELLED)
    before = text[offset : number.start - 2]
    for spelled in find_quantities(before)[-1:]:
        if spelled.end == len(before) and spelled.is_spelled:
            start, end = offset + spelled.start, max(number.end, digits.end())
            return replace(number, text=text[start:end], start=start, end=end)
    return number
