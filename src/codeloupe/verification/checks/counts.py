"""A check of how many things a claim says that the cited lines define or list."""

import re

from codeloupe.text.tokens import stem, terms
from codeloupe.verification.checks.quantities import claimed_quantities
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import CitedText, Evidence, Problem

# With a qualifier, as in "two public methods" or "two signals for doors", it may count only some.
_BEFORE = re.compile(r"\b(?:defines|declares|has|have|lists|contains|there are) $", re.IGNORECASE)
_AFTER = re.compile(r" ([a-z]+s)(?: in (?:all|total))?(?:[.:]|$)")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) ")
_FEWEST = 2


def wrong_count(claim: Claim, evidence: Evidence) -> Problem | None:
    for mention, (quantity, text) in claimed_quantities(claim):
        noun = _AFTER.match(text, quantity.end)
        if not noun or not _BEFORE.search(text, 0, quantity.start) or len(evidence.parts) > 1:
            continue
        part = evidence.parts[0]
        counted = (_defined if part.is_code else _listed)(part, stem(noun[1]))
        if counted >= _FEWEST and counted != quantity.value:
            return Problem(f"the cited lines have {counted} {noun[1]}, not {mention}")
    return None


def _defined(part: CitedText, noun: str) -> int:
    """The definitions of that kind, or the statements if each names the noun. Otherwise 0."""
    first, last = part.excerpt.start_line, part.excerpt.end_line
    if any(symbol.start_line < first or symbol.end_line > last for symbol in part.symbols):
        return 0  # the rest of the definition may have more
    if of_the_kind := [symbol for symbol in part.symbols if stem(symbol.kind) == noun]:
        return len(of_the_kind)
    statements = [line.code for line in part.lines if line.code.strip() and not line.indent]
    return len(statements) if all(noun in terms(code) for code in statements) else 0


def _listed(part: CitedText, noun: str) -> int:
    """The items of the only list, if the text before it names the noun and other text ends it."""
    lines = [line for line in part.excerpt.text.split("\n") if line.strip() and line[0] != " "]
    items = [at for at, line in enumerate(lines) if _ITEM.match(line)]
    if not items or items[-1] - items[0] >= len(items):
        return 0
    following = "".join(part.file_lines[part.excerpt.end_line :][:2]).strip()
    may_go_on = items[-1] == len(lines) - 1 and (part.excerpt.page or _ITEM.match(following))
    lead_in = lines[items[0] - 1] if items[0] else ""
    return 0 if may_go_on or noun not in terms(lead_in) else len(items)
