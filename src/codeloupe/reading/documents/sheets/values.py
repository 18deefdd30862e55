"""A cell's value, written much as Excel shows it."""

import re
from datetime import datetime, time, timedelta

from codeloupe.reading.documents.cleaning import one_line

_LITERALS = re.compile(r'"[^"]*"|\\.|_.|\*.|\[[^\]]*\]')
_CURRENCY = re.compile(r"[$€£¥₹]")
_LOCALE = re.compile(r"\[\$([^\]-]*)[^\]]*\]")
_PREFIXED_COUNTER = re.compile(r'(?:"([^"]*)")?(0+)')
_ESCAPED_RETURN = "_x000D_"


def shown(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format.split(";")[0])
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time():
            return str(value.replace(microsecond=0)).removesuffix(":00")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case _:
            return one_line(str(value).replace(_ESCAPED_RETURN, " "))


def _number(value: float, number_format: str) -> str:
    if (counter := _PREFIXED_COUNTER.fullmatch(number_format)) and value == int(value):
        return f"{counter[1] or ''}{int(value):0{len(counter[2])}}"
    digits = _LITERALS.sub("", number_format)
    if "0" not in digits or "E" in digits:
        return f"{value:.15g}"
    decimals = digits.partition(".")[2].count("0")
    amount = abs(value) * (100 if "%" in digits else 1)
    # Digits that the format hides are kept: 99.95% must not be quoted as 100%.
    decimals = max(decimals, len(f"{amount:.4f}".rstrip("0").partition(".")[2]))
    currency = _CURRENCY.search(_LOCALE.sub(r"\1", number_format))
    return (
        ("-" if value < 0 else "")
        + (currency[0] if currency else "")
        + f"{amount:{',' if ',' in digits else ''}.{decimals}f}"
        + ("%" if "%" in digits else "")
    )
