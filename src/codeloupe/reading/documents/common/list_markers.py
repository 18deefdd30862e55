"""The numbers and bullets that Word and PowerPoint put before the items of a list."""

from codeloupe.reading.documents.common.symbol_fonts import symbol_text

_TICK_MARKS = frozenset("☐☑☒✓✗")
_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_SPELLED = 3999


def tick_mark(font: str, bullet: str) -> str:
    """A bullet that is a box, a tick or a cross says something about its item. Others give ""."""
    shown = symbol_text(font, bullet)
    return shown if shown in _TICK_MARKS else ""


def format_list_number(number: int, form: str | None) -> str:
    """A number in one of Word's formats, such as `lowerLetter` or `upperRoman`."""
    if form == "none":
        return ""
    if form == "decimalZero":
        return f"{number:02}"
    if not form or not form.endswith(("Letter", "Roman")) or not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    laps, letter = divmod(number - 1, 26)
    text = chr(ord("a") + letter) * (laps + 1) if form.endswith("Letter") else _roman(number)
    return text.upper() if form.startswith("upper") else text


def _roman(number: int) -> str:
    text = ""
    for worth, numeral in _NUMERALS:
        times, number = divmod(number, worth)
        text += numeral * times
    return text
