"""Rules on what code does: under which condition, with which outcome and in which order."""

import re
from collections.abc import Iterator

from codeloupe.text.comments import Line
from codeloupe.text.markdown import code_span
from codeloupe.text.negation import NEGATION
from codeloupe.text.tokens import stem, whole_word
from codeloupe.verification.claims import CONSTANTS, NAME, VALUE, Claim, Kind, Mention
from codeloupe.verification.evidence import CitedText, Evidence, Problem, quote_line
from codeloupe.verification.rules.conditions import Conditional, conditionals
from codeloupe.verification.rules.control_flow import RAISES, SAYS_RAISES, guards_of, statements
from codeloupe.verification.vocabulary import CONDITION

_SAYS_RETURNS = re.compile(
    rf"\breturns (?:an? |the )?(?P<what>{VALUE}|{NAME}|true\b|false\b|null\b)"
)
_SAYS_SILENTLY = re.compile(r"\b(?:silently|quietly|does nothing)\b")
_WITHHOLDS = re.compile(
    r"\b(?:skip|ignor|omit|suppress|prevent|avoid|disabl|swallow|bypass|stop|off\b)"
)
_OMITS = re.compile(r"\b(?:without|never|does not) (\w{4,})")
_RETURN = re.compile(r"return\b ?(.*?);?$")
_MAY_FAIL = re.compile(r"(?i)err|reject|fail|exception|abort|\(")
_VARIANT = re.compile(r"::([A-Z]\w+)\)*$")
_WRAPPERS = ("err", "ok", "some", "result", "poll")
_ORDER = re.compile(
    rf"(?P<one>{NAME})(?:(?!\b(?:if|when|unless|or|which)\b)[^@;]){{0,40}}?"
    r"\b(?P<word>before|after|then|followed by) (?:(?:it )?(?:call|invok|run)\w* |the )?"
    rf"(?=(?P<other>{NAME}))"
)
_AS_ADDED = re.compile(r"in (?:the (?:same )?order (?:in which |that )?they|registration order)")
_REVERSES = re.compile(r"\breversed?\(|\.rev\(\)|array_reverse")


def wrong_branch(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim whose condition leads to another outcome in the code."""
    for conditional in conditionals(claim):
        if NEGATION.search(conditional.then) or _WITHHOLDS.search(conditional.then):
            continue
        for check in (_with_other_outcome, _on_opposite_condition):
            if reason := check(conditional, evidence):
                return Problem(reason)
    return None


def wrong_outcome(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim that a function returns nothing, where it only raises."""
    said = _SAYS_RETURNS.search(claim.shape)
    if not said or NEGATION.search(claim.shape[: said.start()]) or SAYS_RAISES.search(claim.shape):
        return None
    value = claim.spelled(said["what"])
    if CONSTANTS.get(value.casefold()) != "null" or "null" in map(CONSTANTS.get, evidence.words):
        return None
    lines = [line.strip() for line in evidence.code.split("\n")]
    raising = next(filter(RAISES.match, lines), None)
    if not raising or any(re.fullmatch(r"return;?|return .*\(.*", line) for line in lines):
        return None
    return Problem(f"the cited code never returns {code_span(value)}; it has {code_span(raising)}")


def wrong_omission(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim that a step is left out, where the cited function always takes it."""
    said = _OMITS.search(claim.shape)
    if not said or CONDITION.search(claim.shape) or len(evidence.parts) > 1:
        return None
    part = evidence.parts[0]
    lines = statements(part.lines)
    if len({part.function_at(line.number) for line in lines}) > 1:
        return None
    for line in lines[1:]:
        if line.indent > lines[1].indent or re.match(r"\s*(?:if|unless)\b", line.code):
            break
        if stem(said[1]) in map(stem, re.findall(r"(?<!\w)(\w++)\(", line.code)):
            return Problem(f"the cited code always does that: {quote_line(line)}")
    return None


def wrong_order(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim that gives steps in the reverse of their order in the code."""
    says_in_order = _AS_ADDED.search(claim.shape) and not re.search("revers|opposite", claim.shape)
    if says_in_order and _REVERSES.search(evidence.code):
        return Problem("the cited code goes through them in reverse order")
    for found in _ORDER.finditer(claim.shape):
        first, second = claim.within(found["one"] + found["other"])
        if found["word"] == "after":
            first, second = second, first
        verdicts = [_precedes(second, first, part) for part in evidence.parts]
        if True in verdicts and False not in verdicts and not NEGATION.search(found[0]):
            return Problem(f"the cited code calls {second} before {first}")
    return None


def _precedes(one: Mention, other: Mention, part: CitedText) -> bool | None:
    """None unless one function calls both, in statements of their own."""

    def calls(name: Mention) -> list[Line]:
        call = re.compile(rf"{whole_word(name.last)}\(")
        own = {symbol.start_line for symbol in part.symbols if symbol.name == name.last}
        return [line for line in part.lines if call.search(line.code) and line.number not in own]

    early, late = calls(one), calls(other)
    if not early or not late or len({part.function_at(c.number) for c in early + late}) > 1:
        return None
    if any(line.code.count("(") > line.code.count(")") or "defer " in line.code for line in early):
        return None
    return early[-1].number < late[0].number


def _cited_statements(evidence: Evidence) -> Iterator[tuple[list[Line], int]]:
    for part in evidence.parts:
        lines = statements(part.lines_from_above)
        first = part.excerpt.start_line
        yield from ((lines, at) for at, line in enumerate(lines) if line.number >= first)


def _on_opposite_condition(conditional: Conditional, evidence: Evidence) -> str:
    """Every line that could be the stated outcome runs only when the condition fails."""
    for outcome in _outcomes(conditional, evidence):
        reasons = []
        for lines, at in _cited_statements(evidence):
            if outcome.search(lines[at].code):
                tests = {
                    conditional.agrees_with(guard): guard.test for guard in guards_of(lines, at)
                }
                test = None if True in tests else tests.get(False)
                reasons.append(
                    f"{quote_line(test)} rules out {quote_line(lines[at])}" if test else ""
                )
        if reasons and all(reasons):
            return f"the condition is the other way round: in that case {reasons[0]}"
    return ""


def _outcomes(conditional: Conditional, evidence: Evidence) -> Iterator[re.Pattern[str]]:
    """Patterns for the lines that do what is said to happen."""
    claim, then = conditional.claim, conditional.then
    own = {symbol.name for symbol in evidence.symbols if symbol.start_line < symbol.end_line}
    if SAYS_RAISES.search(then):
        yield RAISES
    if said := _SAYS_RETURNS.search(then):
        value = re.escape(claim.spelled(said["what"]))
        computed = r"|return .*[(=<>]" if value.casefold() in CONSTANTS else ""  # may give it too
        yield re.compile(rf"\breturn\b.*\b{value}\b{computed}", re.IGNORECASE)
    for name in claim.within(then):
        if name.kind is Kind.NAME and name.last not in own:
            yield re.compile(whole_word(name.last))
    for verb in re.findall(r"\b([a-z]{4,})s\b", then):
        if verb not in own:
            yield re.compile(rf"(?<!\w){verb}\(")


def _with_other_outcome(conditional: Conditional, evidence: Evidence) -> str:
    """The branch for the stated condition is there, and ends in another way."""
    ends = [
        lines[at]
        for lines, at in _cited_statements(evidence)
        if RAISES.match(lines[at].code.strip()) or _RETURN.match(lines[at].code.strip())
        if any(map(conditional.agrees_with, guards_of(lines, at, enclosing_only=True)))
    ]
    if ends and all(_ends_otherwise(end.code.strip(), conditional) for end in ends):
        return f"on that condition the cited code has {quote_line(ends[0])}"
    return ""


def _ends_otherwise(statement: str, conditional: Conditional) -> bool:
    raises, returns = SAYS_RAISES.search(conditional.then), _SAYS_RETURNS.search(conditional.then)
    if not (returned := _RETURN.match(statement)):
        return not raises and bool(returns or _SAYS_SILENTLY.search(conditional.then))
    if not returns:
        return bool(raises) and not _MAY_FAIL.search(statement)
    given, wanted = returned[1].casefold(), conditional.claim.spelled(returns["what"]).casefold()
    if wanted in CONSTANTS:
        return CONSTANTS.get(given, CONSTANTS[wanted]) != CONSTANTS[wanted]
    name = re.split(r"\W+", wanted.rstrip(")"))[-1]
    return bool(_VARIANT.search(returned[1])) and name not in given and name not in _WRAPPERS
