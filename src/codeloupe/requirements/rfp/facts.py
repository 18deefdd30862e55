"""The key facts in force in a solicitation, and what they replaced. Values are quoted."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.requirements.extraction.documents import Document
from codeloupe.requirements.quantities import stated_numbers
from codeloupe.requirements.rfp.criteria import IMPORTANCE, criteria
from codeloupe.requirements.rfp.findings import LIKELY, SURE, Finding, likely
from codeloupe.requirements.rfp.model import (
    BUDGET,
    DUE,
    MOVED,
    QUESTIONS,
    TERM,
    Fact,
    FactKind,
    FileRole,
    Package,
    current,
)
from codeloupe.requirements.rfp.statements import Statement, statements
from codeloupe.requirements.rfp.terms import EXTENSION, PHASE, terms
from codeloupe.requirements.rfp.timetable import MILESTONE, dates, is_same_moment
from codeloupe.settings import Settings
from codeloupe.text.dates import find_days

_ONE_VALUE = (DUE, QUESTIONS, BUDGET, TERM)
_MOST = {FactKind.PAGE_LIMIT: 6, FactKind.SUBMISSION: 2, FactKind.ELIGIBILITY: 4}
_MOST_PHASES, _MOST_OPTIONS = 3, 10
_RIVAL_TERM = 0.9  # many periods are stated like a term
_IN_WORDS = (FactKind.CONTRACT_TYPE, FactKind.ELIGIBILITY, FactKind.SUBMISSION)


def key_facts(
    documents: Sequence[Document], package: Package, settings: Settings
) -> tuple[Fact, ...]:
    by_path = {document.path: document for document in documents}
    found: list[Finding] = []
    factors: list[Fact] = []
    changes: list[tuple[FileRole, list[Fact], list[Fact]]] = []
    has_request = any(file.role is FileRole.REQUEST for file in package.files)
    for file in package.files:
        # Beside a request, the figures in a price sheet are only examples.
        if file.role is FileRole.CLAUSES or (has_request and file.role is FileRole.PRICES):
            continue
        stated = statements(by_path[file.path], file)
        own = likely([*dates(stated), *terms(stated, settings)], settings)
        if file.role.amends:
            own = [one for one in own if not _is_relative(one.fact)]
            changes.append((file.role, _sure(own, stated), _doubtful(own, stated)))
        else:
            is_aside = has_request and file.role is FileRole.OTHER
            found += [one for one in own if one.chance >= SURE or not is_aside]
            factors = factors or criteria(stated)
    facts = _chosen(_without_lesser(found)) + factors
    for role, sure, doubtful in changes:
        stale = [new for new in sure if _may_be_stale(new, role, facts)]
        facts = _amended(facts, [new for new in sure if new not in stale])
        for new in (*stale, *doubtful):
            facts += [] if any(_restates(new, old) for old in facts) else [new]
    return in_order(_with_conflicts(facts))


def in_order(facts: Sequence[Fact]) -> tuple[Fact, ...]:
    return tuple(sorted(facts, key=lambda fact: list(FactKind).index(fact.kind)))


def _is_relative(fact: Fact) -> bool:
    return fact.kind is FactKind.DATE and not any(find_days(fact.value))


def _without_lesser(findings: Sequence[Finding]) -> list[Finding]:
    """A date beats "five days before closing". A term with its options beats its parts and sum."""
    lesser: list[Finding] = []
    if any(one.fact.label == QUESTIONS and not _is_relative(one.fact) for one in findings):
        lesser += [one for one in findings if _is_relative(one.fact)]
    whole = [one for one in findings if one.fact.label == TERM and len(_periods(one.fact)) > 1]
    if best := max(whole, key=lambda one: one.chance, default=None):
        parts = [one for one in findings if one.fact.label in (TERM, EXTENSION)]
        lesser += [one for one in parts if _is_part_or_sum(one.fact, best.fact)]
    return [one for one in findings if one not in lesser]


def _periods(fact: Fact) -> list[float]:
    return [one.magnitude for one in stated_numbers(fact.value) if one.dimension == "time"]


def _is_part_or_sum(fact: Fact, term: Fact) -> bool:
    base, option, *_ = stated = _periods(term)
    sums = [base + count * option for count in range(_MOST_OPTIONS)]
    own = _periods(fact)
    is_part = any(math.isclose(a, b, rel_tol=0.02) for a in own for b in stated + sums)
    return is_part and (len(own) == 1 or fact.label == EXTENSION)


def _sure(findings: Sequence[Finding], stated: Sequence[Statement]) -> list[Fact]:
    weights = [fact for fact in criteria(stated) if fact.value and fact.label != IMPORTANCE]
    return _chosen(_without_lesser([one for one in findings if one.chance >= SURE])) + weights


def _doubtful(findings: Sequence[Finding], stated: Sequence[Statement]) -> list[Fact]:
    """What may move the deadline replaces nothing, but is shown beside it."""
    if due := [one for one in findings if one.fact.label == DUE]:
        return [] if due[0].chance >= SURE else [due[0].fact]
    moves = [one for one in stated if one.odds["moves"] >= LIKELY]
    return [one.fact(FactKind.DATE, MOVED, one.text) for one in moves[:1]]


def _may_be_stale(new: Fact, role: FileRole, facts: Sequence[Fact]) -> bool:
    """Later files repeat old dates. Only an amendment brings a deadline forward, in its year."""

    def day(fact: Fact) -> tuple[int, ...]:
        readings = (date.readings[0] for date in find_days(fact.value))
        return max((tuple(part or 0 for part in one) for one in readings), default=())

    in_force = [day(fact) for fact in current(facts, new.label)]
    has_year = any(day(new)[:1])
    later = [old for old in in_force if day(new)[not has_year :] < old[not has_year :]]
    is_doubted = (role is not FileRole.AMENDMENT or day(new)[:1] != old[:1] for old in later)
    return new.label in (DUE, QUESTIONS) and any(is_doubted)


def _restates(new: Fact, old: Fact) -> bool:
    return new.label == old.label and _agree(new, old)


def _chosen(findings: Sequence[Finding]) -> list[Fact]:
    """The best of each label, and the sure ones that differ from it, in reading order."""
    kept: list[Finding] = []
    for one in sorted(findings, key=lambda one: -one.chance):
        rivals = [other for other in kept if other.fact.label == one.fact.label]
        twin = next((other for other in rivals if _agree(other.fact, one.fact)), None)
        if twin and _says_more(one.fact, twin.fact):
            kept[kept.index(twin)] = replace(one, chance=twin.chance)
        elif not twin and (not rivals or _has_room(one, rivals)):
            kept.append(one)
    kept.sort(key=lambda one: one.statement.block.words.text.find(one.statement.words.text))
    facts = [_with_its_list(one, findings) for one in kept]
    return sorted(facts, key=_position)


def _has_room(finding: Finding, rivals: Sequence[Finding]) -> bool:
    fact = finding.fact
    if any(_in_one_list(finding, rival) for rival in rivals):
        return False
    if fact.kind in _MOST:
        return len(rivals) < _MOST[fact.kind] and finding.chance >= SURE
    if fact.label == PHASE:
        return len(rivals) < _MOST_PHASES
    if fact.label == TERM:
        return finding.chance >= _RIVAL_TERM
    return finding.chance >= SURE and (fact.label in _ONE_VALUE or fact.kind is FactKind.DATE)


def _in_one_list(one: Finding, other: Finding) -> bool:
    """A budget may be a list of years."""
    return all(
        each.fact.label == BUDGET and each.statement.title.endswith(":") for each in (one, other)
    ) and (one.statement.title == other.statement.title)


def _with_its_list(finding: Finding, findings: Sequence[Finding]) -> Fact:
    parts = [one.fact for one in findings if _in_one_list(finding, one)] or [finding.fact]
    parts.sort(key=_position)
    return replace(parts[0], value="; ".join(part.value for part in parts))


def _figures(fact: Fact) -> set[float]:
    numbers = list(stated_numbers(fact.value))
    wanted = {FactKind.BUDGET: "money", FactKind.TERM: "time"}.get(fact.kind)
    return {round(one.magnitude) for one in numbers if wanted in (None, one.dimension)}


def _agree(one: Fact, other: Fact) -> bool:
    """Whether they state the same, though one may leave out a time or an option."""
    if one.kind is FactKind.DATE:
        return is_same_moment(one.value, other.value)
    if one.kind in (FactKind.BUDGET, FactKind.TERM):
        mine, theirs = _figures(one), _figures(other)
        return mine <= theirs or theirs <= mine
    shorter, longer = sorted((one.value.lower(), other.value.lower()), key=len)
    return shorter == longer or (one.kind in _IN_WORDS and longer.endswith(shorter))


def _says_more(one: Fact, other: Fact) -> bool:
    if one.kind is FactKind.DATE:
        return len(one.value) > len(other.value)
    is_earlier = one.place.path == other.place.path and _position(one) < _position(other)
    return _figures(one) > _figures(other) or (_figures(one) == _figures(other) and is_earlier)


def _position(fact: Fact) -> tuple[str, int, int]:
    return fact.place.path, fact.place.page or 0, fact.place.start_line


def _amended(facts: Sequence[Fact], change: Sequence[Fact]) -> list[Fact]:
    result = list(facts)
    for new in change:
        earlier = [f for f in result if f.label == new.label and not f.superseded]
        earlier = [fact for fact in earlier if fact not in change]
        same = next((fact for fact in earlier if _agree(fact, new)), None)
        old = tuple(_replaced([fact for fact in earlier if fact is not same], new))
        result = [replace(fact, superseded=True) if fact in old else fact for fact in result]
        if same is None or (new.kind is FactKind.DATE and _says_more(new, same)):
            result = [fact for fact in result if fact is not same]
            result.append(replace(new, replaces=old))
    return result


def _replaced(earlier: Sequence[Fact], new: Fact) -> Iterator[Fact]:
    """Other words may only explain, and of several limits it is unknown which one is meant."""
    is_one_of_several = new.kind is FactKind.PAGE_LIMIT and len(earlier) > 1
    if new.kind not in _IN_WORDS and new.label != MILESTONE and not is_one_of_several:
        yield from earlier


def _with_conflicts(facts: Sequence[Fact]) -> list[Fact]:
    live = [fact.label for fact in facts if not fact.superseded and fact.label in _ONE_VALUE]
    return [
        replace(fact, conflict=not fact.superseded and live.count(fact.label) > 1) for fact in facts
    ]
