"""Works out the conditions under which a line of code runs, from its indentation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from codeloupe.text.comments import Line

RAISES = re.compile(r"\b(?:raise|throw|panic)\b")
SAYS_RAISES = re.compile(r"\b(?:re-?)?(?:rais(?:es?|ed)|throw[sn]?|panics)\b")
TEST = re.compile(r"(?:\} ?)?(?P<chained>else ?|els?)?(?P<word>if|unless)\b(?P<test>.*)")

_ELSE = re.compile(r"(?:\} ?)?else\b")
_LEAVES = re.compile(r"(?:return|raise|throw|panic|continue|break)\b")
_BEGINS = re.compile(r"(?:async )?(?:def|fn|func|function)\b|.{0,80}\bfunction\b")
_CONTINUES = re.compile(r"[)\]]|&&|\|\||\{$")
_NOTHING = r"(?:None|null|nil|undefined|false|False|0|''|\"\")"
_COMPARISON = re.compile(r" (is not|not in|[!=]==?|[<>]=?|is|in) ")
_OPPOSITE = {"<": ">", ">": "<"}


@dataclass(frozen=True)
class Guard:
    """A condition that must hold for a line to run."""

    left: str
    holds: bool
    """Whether the operand is set, or the operands are equal. Unused where `order` is given."""
    right: str = ""
    order: str = ""
    """`<` or `>`, for a comparison of size."""
    test: Line | None = None

    def denied(self) -> "Guard":
        return replace(self, holds=not self.holds, order=_OPPOSITE.get(self.order, ""))


def statements(lines: Sequence[Line]) -> list[Line]:
    """The lines that have code, with a condition that spans several joined into its first."""
    joined: list[Line] = []
    is_open = False
    for line in lines:
        if not (code := line.code.strip()):
            continue
        if joined and (is_open or code == "{"):
            joined[-1] = joined[-1]._replace(code=f"{joined[-1].code} {code}")
        else:
            joined.append(line)
        whole = joined[-1].code
        is_open = (
            bool(TEST.match(whole.strip()))
            and len(whole) < 1000
            and (whole.count("(") > whole.count(")") or whole.endswith(("&&", "||")))
        )
    return joined


def guards_of(lines: Sequence[Line], at: int, enclosing_only: bool = False) -> Iterator[Guard]:
    """The guards from the branches that enclose a statement, and from earlier early exits."""
    indent, in_else = lines[at].indent, False
    if (own := TEST.match(lines[at].code.strip())) and re.search(r"\) \{? ?\w", own["test"]):
        return  # a branch on one line, whose end cannot be told from its test
    for above in range(at - 1, -1, -1):
        line = lines[above]
        code = line.code.strip()
        if line.indent > indent or _CONTINUES.match(code):
            continue
        test, encloses = TEST.match(code), line.indent < indent
        if test and (encloses or in_else):
            yield from _guards(test, line, holds=encloses)
        elif test and not enclosing_only and not test["chained"] and _leaves(lines, above):
            yield from _guards(test, line, holds=False)
        if encloses and _BEGINS.match(code):
            return
        if (encloses or in_else) and code != "}":
            in_else = bool(_ELSE.match(code) or (test and test["chained"]))
        indent = line.indent


def _leaves(lines: Sequence[Line], at: int) -> bool:
    """Whether a branch always ends in a return, a throw or a jump."""
    for line in lines[at + 1 :]:
        if line.indent <= lines[at].indent:
            break
        if line.indent == lines[at + 1].indent and _LEAVES.match(line.code.strip()):
            return True
    return False


def _guards(test: re.Match[str], line: Line, holds: bool) -> Iterator[Guard]:
    condition = test["test"].strip().rstrip(":{ ").rpartition("; ")[2]
    for guard in _implied(condition, holds == (test["word"] == "if")):
        yield replace(guard, test=line)


def _implied(condition: str, holds: bool, depth: int = 0) -> Iterator[Guard]:
    condition = condition.strip()
    flat = _without_brackets(condition)
    if depth > 20 or not condition:
        return
    for joint, splits_when in ((r" or |\|\|", False), (r" and |&&", True)):
        if joints := list(re.finditer(joint, flat)):
            edges = [0, *(edge for found in joints for edge in found.span()), len(flat)]
            for start, end in (
                zip(edges[::2], edges[1::2], strict=True) if holds == splits_when else ()
            ):
                yield from _implied(condition[start:end], holds, depth + 1)
            return
    if re.fullmatch(r"\(_*\)", flat):
        yield from _implied(condition[1:-1], holds, depth + 1)
    elif negation := re.match(r"not\b|!", condition):
        yield from _implied(condition[negation.end() :], not holds, depth + 1)
    else:
        guard = _guard(condition, flat)
        yield guard if holds else guard.denied()


def _guard(condition: str, flat: str) -> Guard:
    if not (found := _COMPARISON.search(flat)):
        return Guard(
            condition, not re.search(r"(?i)empty|is_?n(?:one|il|ull)|undefined", condition)
        )
    left, sign, right = condition[: found.start()], found[1], condition[found.end() :]
    if sign[0] in "<>":
        return Guard(left, True, right, order=sign[0])
    is_equal = sign in ("==", "===", "is", "in")
    for operand, other in ((left, right), (right, left)):
        if re.fullmatch(_NOTHING, other):
            return Guard(operand, not is_equal)
        if other in ("true", "True"):
            return Guard(operand, is_equal)
    return Guard(left, is_equal, right)


def _without_brackets(text: str) -> str:
    """Blank out what is inside brackets, keeping every offset."""
    depth, kept = 0, []
    for character in text:
        depth -= character in ")]"
        kept.append("_" if depth > 0 else character)
        depth += character in "(["
    return "".join(kept)
