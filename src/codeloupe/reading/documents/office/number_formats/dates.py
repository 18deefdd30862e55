"""Dates as `2027-03-01`, whose meaning needs no locale; times and durations as they are shown."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from codeloupe.reading.documents.office.number_formats.codes import Section, Token
from codeloupe.reading.documents.office.number_formats.numbers import general

_MILLISECONDS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000}
_DAY = _MILLISECONDS["d"]
_MISSING_LEAP_DAY = 60
"""Excel counts a 29 February 1900, which there never was."""
_LONGEST_DURATION = 3650
"""More days than this, in a time of day's format, are a date."""
_WORD = re.compile("[A-Za-z]")


def date_text(serial: float, section: Section, from_1904: bool) -> str:
    tokens = section.tokens
    fields = [text.lower() for kind, text in tokens if kind in ("date", "elapsed")]
    units = {field[0] for field in fields}
    if "elapsed" in section.kinds:
        return _time(serial, section, units)
    is_time = units <= set(_MILLISECONDS) and (bool(units & set("hs")) or fields == ["d"])
    if is_time and serial < _LONGEST_DURATION:
        return _time(serial, section, units)
    if serial < 0:
        return general(serial)
    epoch = datetime(1899, 12, 31 if serial < _MISSING_LEAP_DAY else 30)
    try:
        elapsed = timedelta(seconds=round(serial * _DAY / 1000))
        moment = (datetime(1904, 1, 1) if from_1904 else epoch) + elapsed
    except OverflowError:
        return general(serial)
    return _words(tokens) + _date(moment, fields) + _words(tokens[::-1], backwards=True)


def _words(tokens: Sequence[Token], backwards: bool = False) -> str:
    """The words at one end of a date, such as a time zone."""
    texts = [token.text for token in takewhile(lambda token: token.kind == "literal", tokens)]
    text = "".join(reversed(texts) if backwards else texts)
    return text if _WORD.search(text) else ""


def _date(moment: datetime, fields: Sequence[str]) -> str:
    match sorted(field[0] if field[0] == "y" or len(field) < 3 else field[:3] for field in fields):
        case ["y"]:
            return f"{moment:%Y}"
        case ["m" | "mmm", "y"]:
            return f"{moment:%Y-%m}"
        case ["mmm"]:
            return f"{moment:%B}"
        case ["ddd"]:
            return f"{moment:%A}"
        case _:
            return str(moment).removesuffix(":00").removesuffix(" 00:00")


def _time(days: float, section: Section, units: set[str]) -> str:
    """In full where the format would drop a part: 90 minutes must not be quoted as one hour."""
    total = round(abs(days) * _DAY)
    decimals = sum(token.kind == "digit" for token in section.tokens)
    if not decimals:
        total = round(total, -3)
    sign = "-" if days < 0 else ""
    smallest = min(_MILLISECONDS.get(unit, _DAY) for unit in units)
    wraps = "elapsed" not in section.kinds and "d" not in units
    overflows = wraps and total >= (_DAY if "h" in units else _MILLISECONDS["h"])
    if overflows or not units <= set(_MILLISECONDS) or (total % smallest and not decimals):
        minutes, seconds = divmod(round(total / 1000), 60)
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    text, fraction = sign, f"{total % 1000:03}".rstrip("0").ljust(decimals, "0")
    for token in section.tokens:
        if token.kind == "digit":
            text, fraction = text + fraction, ""
        else:
            text += _time_field(token, total, "half_day" in section.kinds)
    return text.strip()


def _time_field(token: Token, total: int, twelve_hours: bool) -> str:
    if token.kind == "half_day":
        return token.text.upper().split("/")[total % _DAY >= _DAY // 2]
    if token.kind not in ("date", "elapsed"):
        return token.text
    unit = token.text[0].lower()
    count = total // _MILLISECONDS[unit]
    if token.kind == "date" and unit != "d":
        count %= 24 if unit == "h" else 60
        count = (count % 12 or 12) if unit == "h" and twelve_hours else count
    return f"{count:0{min(len(token.text), 2)}}"
