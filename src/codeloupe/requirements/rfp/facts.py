"""The dates, budget and term of a solicitation. Values are quoted, never parsed or converted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.reading.structure.blocks import Block, Kind
from codeloupe.reading.structure.spans import TextSpan
from codeloupe.requirements.extraction.documents import Document
from codeloupe.requirements.extraction.sections import is_background
from codeloupe.requirements.quantities import stated_numbers
from codeloupe.requirements.rfp.criteria import criteria
from codeloupe.requirements.rfp.model import BUDGET, DUE, QUESTIONS, TERM, Fact, FactKind
from codeloupe.text.dates import find_full_dates
from codeloupe.text.markdown import one_line
from codeloupe.text.patterns import any_of, either
from codeloupe.text.quantities import MONEY, Quantity
from codeloupe.text.wording import natural_order

_MILESTONE, _WORDS_OF_A_MILESTONE = "Milestone", 14

_OFFER = either("proposals? quot(?:es?|ations?) submissions? responses? offers? bids? tenders?")
_BY = either("due deadline received submitted later_than closing closes? last_day until")
_EVENTS = {
    "Answers published": any_of(r"answers responses_to_questions"),
    QUESTIONS: any_of(r"questions? [ie]nquir(?:y|ies) clarifications?"),
    DUE: any_of(
        rf"{_OFFER}\b.{{0,120}}\b{_BY} {_BY}\b.{{0,40}}\b{_OFFER} closing_date ^due_date "
        r"(?:proposal|bid|tender)_opening"
    ),
    "Briefing": any_of(r"briefing conference site_visit industry_day"),
    "Contract start": any_of(r"start_date (?:contract|work|project)_(?:\w+_)?(?:starts?|begins?)"),
    "Award": any_of(r"(?:notice|date|notification)_of_award award_date contract_award"),
    "Issued": any_of(r"issued:?$ (?:release|issue|publication)_date date_(?:of_)?issued? ^dated"),
    _MILESTONE: any_of(r"(?:deploy|launch|deliver|complet|live|operational)\w*\b.{0,60}\bby$"),
}
_TIMETABLE = any_of("timetable timeline schedule key_dates milestones? events? calendar")
_OF_BUDGET = any_of(
    r"budget(?:ed)? ceiling not[-\s](?:to[-\s])?exceed (?:pay|spend|award)_up_to funding set_aside "
    r"allocated earmarked "
    r"(?:contract|estimated|maximum|total)_(?:contract_)?(?:value|amount)"
)
_NOT_THE_BUDGET = any_of(r"insurance indemnity liability turnover revenue penalt\w+ damages")
_AMOUNT = re.compile(
    rf"(?:(?:up to|not (?:to )?exceed|between) )?{MONEY}(?: (?:to|and|[-–]) {MONEY})?"
    r"(?: (?:per|a|each) (?:year|annum|month))?",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(r",? (?:for|over|during|in|(?:ex|in)clu\w+|plus) [^,.;|]{1,110}(?=[,.;]|$)")
_OF_TERM = any_of(
    r"period_of_performance (?:contract|initial|base)_(?:term|period|duration|length) "
    r"(?:term|duration|length)_of_(?:the|this)_(?:contract|agreement|order) ^term ^duration "
    r"(?:contract|agreement)_(?:will|shall)_(?:run|last|be_for)"
)
_LONGEST_TERM, _EXTENSION = "Longest term, with extensions", "Extension"
_WITH_EXTENSIONS = any_of(r"total overall aggregate including options? extensions? renewals?")
_AT_MOST = any_of(r"exceed maximum (?:more|longer)_than limited_to")
_EXTENDS = any_of(r"(?:may|can|option_to|right_to)_(?:be_)?(?:extend|renew)(?:ed)?")
_BASE_PERIOD = re.compile(r"[- ]base (?:year|month)", re.IGNORECASE)
_NOTICE_PERIOD = re.compile(r" (?:prior|before|after|notice)", re.IGNORECASE)
_MONEY = re.compile(MONEY)
_OF_THIS = any_of("this")
_AMENDMENT = re.compile(r"amend|addend|corrigend", re.IGNORECASE)
_ONE_VALUE = frozenset({*_EVENTS, BUDGET, TERM, _LONGEST_TERM}) - {_MILESTONE, "Issued", "Briefing"}
_LONGEST_NAME, _LONGEST_VALUE, _REACH = 80, 200, 300


def key_facts(documents: Sequence[Document]) -> tuple[Fact, ...]:
    """Amendments are read last, so that their values supersede the others."""
    facts: dict[tuple[str, object], Fact] = {}
    for document in sorted(documents, key=lambda d: (is_amendment(d), natural_order(d.path))):
        found = [fact for block in document.blocks for fact in _in_block(block)]
        if is_amendment(document):
            amended = {fact.label for fact in found} & _ONE_VALUE
            restated = set(map(_key, found))
            facts = {
                key: replace(fact, superseded=key not in restated) if key[0] in amended else fact
                for key, fact in facts.items()
            }
        for fact in (*found, *criteria(document.blocks)):
            known = facts.setdefault(_key(fact), fact)
            if fact.kind is FactKind.DATE and len(fact.value) > len(known.value):
                facts[_key(fact)] = fact  # it gives the time of day too
    return tuple(sorted(facts.values(), key=lambda fact: list(FactKind).index(fact.kind)))


def is_amendment(document: Document) -> bool:
    opening = " ".join(block.words.text[:80] for block in document.blocks[:3])
    return _AMENDMENT.search(f"{document.path} {opening}") is not None


def _key(fact: Fact) -> tuple[str, object]:
    """The same for a fact that is stated twice."""
    if fact.kind is FactKind.DATE and (date := next(find_full_dates(fact.value), None)):
        return fact.label, date.readings
    if fact.kind is FactKind.TERM and (duration := _duration(fact.value)):
        return fact.label, (duration.value, duration.unit)
    amount = _MONEY.search(fact.value) if fact.kind is FactKind.BUDGET else None
    value = amount[0] if amount else fact.value
    parts = (part[:3] if part.isalpha() else part for part in re.findall(r"\w+", value.lower()))
    return fact.label, " ".join(sorted(parts))


def _duration(text: str) -> Quantity | None:
    """The first number of months or years that is no period of notice."""
    for number in stated_numbers(text):
        is_period = number.unit in ("month", "year") or _BASE_PERIOD.match(text, number.end)
        if is_period and not _NOTICE_PERIOD.match(text, number.end):
            return number
    return None


def _in_block(block: Block) -> Iterator[Fact]:
    for words in block.statements():
        cells = [one_line(cell.words.text) for cell in block.cells]
        text = " ".join(cells) or one_line(words.text)
        name = cells[0] if len(cells) > 1 else ""
        yield from _dates(block, words, text, name)
        if is_background(block.section) and not _OF_THIS.search(text):
            continue  # the budget or term of some earlier contract
        if (amounts := _AMOUNT.findall(text)) and _is_budget(text, name):
            label = "Travel budget" if "travel" in text.lower()[:50] else BUDGET
            qualifier = _QUALIFIER.match(text.partition(amounts[0])[2])
            value = amounts[0] + (qualifier[0] if qualifier else "")
            value = cells[1] if len(cells) == 2 and amounts[0] in cells[1] else value
            yield _fact(FactKind.BUDGET, label, value, words, block)
        span = _duration(text) if _OF_TERM.search(text) else None
        if span and _OF_TERM.search(text[: span.start]):
            value = cells[1] if len(cells) == 2 else text[span.start :].rstrip(".")
            yield _fact(FactKind.TERM, _term(text[: span.start]), value, words, block)


def _term(before: str) -> str:
    """A cap on all extensions, or one extension, is not a second term."""
    if _WITH_EXTENSIONS.search(before) and _AT_MOST.search(before):
        return _LONGEST_TERM
    return _EXTENSION if _EXTENDS.search(before) else TERM


def _is_budget(text: str, name: str) -> bool:
    """In a table it is the row's name that counts: the rest may be a form for the bidder."""
    if _NOT_THE_BUDGET.search(text) or (name and _AMOUNT.search(name)):
        return False
    return _OF_BUDGET.search(name or text) is not None


def _dates(block: Block, words: TextSpan, text: str, name: str) -> Iterator[Fact]:
    dates = list(find_full_dates(text))
    is_entry = block.kind in (Kind.ROW, Kind.ITEM) and len(dates) == 1
    labels = " ".join(cell.label for cell in block.cells)
    start, label = 0, ""
    for date, later in zip(dates, [*dates[1:], None], strict=False):
        before = text[max(start, date.start - _REACH) : date.start].strip(" :–—-")
        start = date.end
        subject = before or text[date.end :].strip(" :–—-")
        label = _event(subject) or (label if before == "to" else "")
        if later and before.endswith("from") and text[start : later.start].strip() == "to":
            continue  # "is moved from 1 May to 8 May"
        own = name if name and not any(find_full_dates(name)) else subject
        if is_entry and len(own) <= _LONGEST_NAME and _TIMETABLE.search(f"{block.title} {labels}"):
            yield _fact(
                FactKind.DATE, label if label in _ONE_VALUE else own, date.text, words, block
            )
        elif label == _MILESTONE:  # the date alone does not say what is due
            value = f"… {' '.join(before.split()[-_WORDS_OF_A_MILESTONE:])} {date.text}"
            yield _fact(FactKind.DATE, label, value, words, block)
        elif label:
            yield _fact(FactKind.DATE, label, date.text, words, block)


def _event(subject: str) -> str:
    return next((label for label, cue in _EVENTS.items() if cue.search(subject)), "")


def _fact(kind: FactKind, label: str, value: str, words: TextSpan, block: Block) -> Fact:
    value = value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…"
    return Fact(kind=kind, label=label, value=value, place=words.excerpts(block.heading)[0])
