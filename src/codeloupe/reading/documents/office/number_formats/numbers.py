"""A number in one section of a format. Digits that the format would round away are kept."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import takewhile

from codeloupe.reading.documents.office.number_formats.codes import Section, Token

_MOST_TYPED_DIGITS = 11
"""A value with more digits than this is the result of a division, and has to be rounded."""
_HARMLESS_ERROR = Decimal("0.0005")
_OPENING_POINT = re.compile(r"(?<!\w)\.$")
"""The point of `.00`, but not that of `Rs.0`."""


def general(value: float) -> str:
    return f"{value:.15g}"


def number_text(value: float, section: Section) -> str:
    """`value` is not negative."""
    tokens = section.tokens
    places = [at for at, token in enumerate(tokens) if token.kind == "digit"]
    if "digit" not in section.kinds or "general" in section.kinds:
        return "".join(general(value) if kind == "general" else text for kind, text in tokens)
    amount = Decimal(general(value)) * 100 ** sum(token.kind == "percent" for token in tokens)
    start, end = places[0], places[-1] + 1
    if _OPENING_POINT.search(_literal(tokens[:start])) and tokens[start - 1].kind == "point":
        start -= 1
    slash = next((at for at in range(start, len(tokens)) if tokens[at].kind == "slash"), None)
    if slash and tokens[slash - 1].kind == "digit" and (below := _denominator(tokens[slash + 1 :])):
        end = slash + 1 + len(below)
        digits = _fraction(amount, tokens[start:slash], below)
    elif "exponent" in section.kinds:
        digits = _scientific(amount, tokens[start:end])
    else:
        thousands = len(list(takewhile(lambda token: token.kind == "comma", tokens[end:])))
        digits = _decimal(amount.scaleb(-3 * thousands), tokens[start:end])
        end += thousands
    return _literal(tokens[:start]) + digits + _literal(tokens[end:])


def _literal(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens)


def _split(tokens: Sequence[Token], kind: str) -> tuple[Sequence[Token], Sequence[Token]]:
    at = next((at for at, token in enumerate(tokens) if token.kind == kind), len(tokens))
    return tokens[:at], tokens[at + 1 :]


def _placeholders(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens if token.kind == "digit")


def _decimal(amount: Decimal, tokens: Sequence[Token]) -> str:
    before, after = _split(tokens, "point")
    if before and before[-1].kind == "comma":  # `0,.0` counts in thousands, as `0.0,` does
        return _decimal(amount.scaleb(-3), [*before[:-1], *tokens[len(before) :]])
    wanted = _placeholders(after)
    whole, _, decimals = f"{_rounded(amount, len(wanted)):f}".partition(".")
    decimals = decimals.rstrip("0").ljust(wanted.rfind("0") + 1, "0")
    if not decimals:
        return _whole(whole.lstrip("0"), before)
    return f"{_whole(whole, before)}.{decimals}"


def _rounded(amount: Decimal, decimals: int) -> Decimal:
    """Rounded no further than leaves its meaning: 99.95% must not be quoted as 100%."""
    if len(amount.normalize().as_tuple().digits) <= _MOST_TYPED_DIGITS:
        return amount
    while True:
        rounded = amount.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)
        is_power_of_ten = rounded.normalize().as_tuple().digits == (1,)
        if abs(rounded - amount) <= amount * _HARMLESS_ERROR and not is_power_of_ten:
            return rounded
        decimals += 1


def _whole(digits: str, tokens: Sequence[Token]) -> str:
    """Digits fill their places from the right, around any text between them: `000-0000`."""
    wanted = _placeholders(tokens)
    digits = digits.rjust(len(wanted.lstrip("#?")), "0")
    if any(token.kind == "comma" for token in tokens):
        first = len(digits) % 3 or 3
        groups = (digits[at : at + 3] for at in range(first, len(digits), 3))
        return ",".join([digits[:first], *groups])
    text = ""
    for kind, own in reversed(tokens):
        if kind == "digit":
            digits, own = digits[:-1], digits[-1:]
        text = own + text
    return digits + text


def _scientific(amount: Decimal, tokens: Sequence[Token]) -> str:
    mantissa, power = _split(tokens, "exponent")
    step = max(len(_placeholders(_split(mantissa, "point")[0])), 1)
    exponent = amount.adjusted() // step * step if amount else 0
    digits = _decimal(amount.scaleb(-exponent), mantissa)
    return f"{digits}E{exponent:+0{len(_placeholders(power)) + 1}}"


def _denominator(tokens: Sequence[Token]) -> str:
    """Placeholders such as `??`, or a fixed number such as `16`."""
    return _literal(list(takewhile(lambda t: t.kind == "digit" or t.text.isdecimal(), tokens)))


def _fraction(amount: Decimal, above: Sequence[Token], below: str) -> str:
    """A value that the fraction only comes near, as 2/7 does 0.3, is written as a decimal."""
    exact = Fraction(amount)
    fixed = int(below) if below.isdecimal() else 0
    denominator = fixed or exact.limit_denominator(10 ** len(below) - 1).denominator
    numerator = round(exact * denominator)
    if abs(Fraction(numerator, denominator) - exact) > exact / 10**_MOST_TYPED_DIGITS:
        return f"{_rounded(amount, 0).normalize():f}"
    if all(token.kind == "digit" for token in above):
        return f"{numerator}/{denominator}"
    whole, rest = divmod(numerator, denominator)
    return f"{whole or ''} {rest}/{denominator}".lstrip() if rest else str(whole)
