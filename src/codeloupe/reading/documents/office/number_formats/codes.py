"""The grammar of a format code, such as `#,##0.00" ms";[Red]-0` (ECMA-376, part 1, 18.8.31)."""

import operator
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)"? | \\(?P<escaped>.) | \[\$(?P<currency>[^\]-]*)[^\]]*\]
    | (?P<space>_.) | (?P<fill>\*.)
    | \[(?P<elapsed>h+|m+|s+)\] | \[(?P<condition>[<>=]{1,2}\s*-?\d*\.?\d+)\]
    | (?P<colour>\[[^\]]*\])
    | (?P<general>General|G/標準|G/通用格式) | (?P<exponent>E[+-]) | (?P<half_day>AM/PM|A/P)
    | (?P<date>y+|d+|m+|h+|s+|g+|e+|b+)
    | (?P<digit>[0\#?]) | (?P<point>\.) | (?P<comma>,) | (?P<percent>%) | (?P<slash>/)
    | (?P<text>@) | (?P<end>;) | (?P<literal>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_SPLIT_SECONDS = re.compile(r"s\.0+", re.IGNORECASE)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


class Token(NamedTuple):
    kind: str
    """The name of a group in `_TOKEN`. Whatever is shown as it stands is a `literal`."""
    text: str


@dataclass(frozen=True)
class Section:
    """The part of a code for positive numbers, negative numbers, zero or text."""

    tokens: tuple[Token, ...]
    condition: str = ""

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(token.kind for token in self.tokens)

    @property
    def shows_number(self) -> bool:
        return "digit" in self.kinds or "general" in self.kinds

    @cached_property
    def is_date(self) -> bool:
        """Some programs write words with no quotation marks, as in `0 days` or `USD 0.00`."""
        code = "".join(text for kind, text in self.tokens if kind != "literal")
        has_digits = "general" in self.kinds or re.search("[0#?]", _SPLIT_SECONDS.sub("", code))
        return bool(self.kinds & {"date", "elapsed"}) and not has_digits

    def accepts(self, value: float) -> bool:
        limit = self.condition.lstrip("<>=")
        compare = _COMPARISONS.get(self.condition.removesuffix(limit), operator.eq)
        return not self.condition or bool(compare(value, float(limit)))


@lru_cache(maxsize=1024)
def sections_of(code: str) -> tuple[Section, ...]:
    sections: list[Section] = []
    tokens: list[Token] = []
    condition = ""
    for found in _TOKEN.finditer(code or "General"):
        kind = found.lastgroup or ""
        match kind:
            case "end":
                sections.append(Section(tuple(tokens), condition))
                tokens, condition = [], ""
            case "condition":
                condition = found[kind]
            case "quoted" | "escaped" | "currency":
                tokens.append(Token("literal", found[kind]))
            case "space":
                tokens.append(Token("literal", " "))
            case "fill" | "colour":
                pass
            case _:
                tokens.append(Token(kind, found[kind]))
    return (*sections, Section(tuple(tokens), condition))
