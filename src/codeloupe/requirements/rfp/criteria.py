"""How a solicitation says that responses will be judged."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Kind
from codeloupe.requirements.rfp.classifier import title_odds
from codeloupe.requirements.rfp.findings import LIKELY
from codeloupe.requirements.rfp.model import Fact, FactKind
from codeloupe.requirements.rfp.statements import Statement
from codeloupe.text.markdown import as_plain_text
from codeloupe.text.patterns import any_of

IMPORTANCE = "Relative importance"

_WEIGHT = re.compile(r"\b(\d{1,4}(?:[.,]\d)?) ?(%|percent\b|points\b|pts\b|marks\b)", re.I)
_NAME_WITH_WEIGHT = re.compile(
    rf"((?:(?!(?:on|and|of|by|are|is) )\b[\w/-]+ ){{1,4}})\(({_WEIGHT.pattern})\)", re.IGNORECASE
)
_ENUMERATED = re.compile(r"\((?:\d|[a-h])\) ([^(),;.]{3,60})")
_FACTOR = re.compile(r"(?:\w+ )?(?:Factor|Criteri(?:on|a)) #?(\d{1,2}|[A-Z])\b\W+(?=\w)", re.I)
_SECTION_NUMBER = re.compile(r"^(?:Sec(?:tion|\.)? )?\d+(?:\.\d+)*\W+", re.IGNORECASE)
_NAME_END = re.compile(r"[:(.]| ?[–—] | - ")
_PRICE = any_of("price cost pricing")
_LONGEST_NAME, _LONGEST_LIST, _REACH = 80, 12, 60


def criteria(statements: Sequence[Statement]) -> list[Fact]:
    """From the most explicit form that the document has: weights, numbers, a list or sections."""
    if weighted := _weighted(statements):
        return weighted
    forms = (_numbered(statements), _listed(statements), _subsections(statements))
    found = list({fact.label.lower(): fact for fact in next(filter(None, forms), [])}.values())
    ranking = [one for one in statements if one.odds["importance"] >= LIKELY][:1]
    for one in ranking:  # price often has no entry of its own
        price = _PRICE.search(one.text.rpartition("important")[2])
        if price and found and not any(_PRICE.search(fact.label) for fact in found):
            found.append(_fact(one, price[0]))
    return found + [_fact(one, IMPORTANCE, one.text) for one in ranking]


def _is_on_evaluation(statement: Statement) -> bool:
    columns = " ".join(cell.label for cell in statement.block.cells)
    titles = (*statement.block.section.split(HEADING_SEPARATOR), statement.title, columns)
    return any(title_odds(title)["evaluation"] >= LIKELY for title in titles)


def _weighted(statements: Sequence[Statement]) -> list[Fact]:
    """Entries of one form with a weight each. Shares that add up to the whole are preferred."""
    groups: dict[object, dict[str, Fact]] = defaultdict(dict)
    for one in statements:
        block = one.block
        inline = _NAME_WITH_WEIGHT.findall(one.text) if block.kind is not Kind.ROW else []
        if len(inline) > 1 and (one.about == "criteria" or _is_on_evaluation(one)):
            groups[id(one)] = {name: _fact(one, name, share) for name, share, *_ in inline}
        elif (fact := _entry(one)) and _is_on_evaluation(one):
            is_title = block.kind is Kind.HEADING
            parent = block.heading.rpartition(HEADING_SEPARATOR)[0] if is_title else block.heading
            form = (block.kind, block.marker and block.marker.style, parent)
            groups[form].setdefault(fact.label, fact)
    lists = [_first_whole(list(group.values())) for group in groups.values() if len(group) > 1]
    return max(lists, key=lambda facts: (_total(facts) in (100, 1000), len(facts)), default=[])


def _first_whole(facts: list[Fact]) -> list[Fact]:
    """A table may go on to divide each share."""
    for count in range(2, len(facts)):
        if _total(facts[:count]) == 100 and facts[0].value.endswith("%"):
            return facts[:count]
    return facts


def _entry(statement: Statement) -> Fact | None:
    text, cells = statement.text, statement.block.cells
    written = _WEIGHT.search(text)
    if cells:
        texts = [as_plain_text(cell.words.text) for cell in cells]
        name = next((text for text in texts if sum(map(str.isalpha, text)) > 2), "")
        bare = texts[-1] if texts[-1].isdecimal() and cells[-1].label else ""
        weight = written[0] if written else bare
    elif written and (statement.is_entry or len(text) <= _LONGEST_NAME + len(written[0])):
        name, weight = text[: written.start()] or text[written.end() :].lstrip(" :–—-"), written[0]
    else:
        return None
    name = _name(name)
    is_total = name.lower().startswith(("total", "subtotal")) and not _PRICE.search(name)
    return _fact(statement, name, weight) if name and weight and not is_total else None


def _total(facts: Sequence[Fact]) -> int:
    numbers = (re.match(r"\d+(?:\.\d)?", fact.value) for fact in facts)
    return round(sum(float(number[0]) for number in numbers if number))


def _numbered(statements: Sequence[Statement]) -> list[Fact]:
    """As in "Factor 2: Staffing"."""
    found: dict[str, Fact] = {}
    for one in statements:
        if number := _FACTOR.match(_SECTION_NUMBER.sub("", one.text)):
            found.setdefault(number[1], _fact(one, _name(one.text)))
    return list(found.values()) if len(found) > 1 else []


def _listed(statements: Sequence[Statement]) -> list[Fact]:
    leads = [at for at, one in enumerate(statements) if one.odds["criteria"] >= LIKELY]
    for at in sorted(leads, key=lambda at: -statements[at].odds["criteria"]):
        lead = statements[at]
        if len(names := _ENUMERATED.findall(lead.text)) > 1:
            return [_fact(lead, name.removesuffix(" and")) for name in names]
        following = [one for one in statements[at:] if one.block is not lead.block]
        items = list(_items(following)) or list(_counted(following))
        if 1 < len(items) <= _LONGEST_LIST:
            return [_fact(item, _name(item.text)) for item in items]
    return []


def _items(following: Sequence[Statement]) -> Iterator[Statement]:
    """The first words of each outer entry of the list that these begin with."""
    entries = list(takewhile(lambda one: one.is_entry, following))
    last = None
    for one in entries:
        marker = one.block.marker
        if last is None:
            is_next = True
        elif marker and last.marker and last.marker.ordinal:
            is_next = marker.follows(last.marker)
        else:
            is_next = (marker and marker.style) == (last.marker and last.marker.style)
        if is_next and one.block is not last:
            last = one.block
            yield one


def _counted(following: Sequence[Statement]) -> Iterator[Statement]:
    """Titles or paragraphs that count up from 1, each with its own text below."""
    count = 0
    for at, one in enumerate(following[:_REACH]):
        if as_plain_text(one.block.words.text).startswith(f"{count + 1}. ") and len(one.text) > 3:
            count += 1
            yield one
        elif at > 1 and not count:
            return


def _subsections(statements: Sequence[Statement]) -> list[Fact]:
    return [
        _fact(one, _name(one.title))
        for one in statements
        if one.odds["factor"] >= LIKELY and HEADING_SEPARATOR in one.block.heading
        if _is_on_evaluation(one)
    ]


def _name(text: str) -> str:
    bare = _FACTOR.sub("", _SECTION_NUMBER.sub("", text), count=1)
    return _NAME_END.split(bare)[0][:_LONGEST_NAME].strip(" ,;–—-")


def _fact(statement: Statement, name: str, value: str = "") -> Fact:
    return statement.fact(FactKind.CRITERION, name[:1].upper() + name[1:].strip(), value)
