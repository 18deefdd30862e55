"""How a solicitation says that responses will be judged."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Kind
from codeloupe.reading.structure.markers import marker_of
from codeloupe.requirements.rfp.classifier import title_odds
from codeloupe.requirements.rfp.findings import LIKELY
from codeloupe.requirements.rfp.model import Fact, FactKind
from codeloupe.requirements.rfp.statements import Statement
from codeloupe.text.markdown import as_plain_text
from codeloupe.text.patterns import any_of

IMPORTANCE = "Relative importance"

_WEIGHT = re.compile(r"\b(\d{1,4}(?:[.,]\d\d?)?) ?(%|percent\b|points\b|pts\b|marks\b)", re.I)
_NAME_WITH_WEIGHT = re.compile(
    rf"((?:(?!(?:on|and|of|by|are|is) )\b[\w/-]+ ){{1,4}})\(({_WEIGHT.pattern})\)", re.IGNORECASE
)
_ENUMERATED = re.compile(r"\((?:\d|[a-h])\) ([^(),;.]{3,60})")
_FACTOR = re.compile(r"(?:\w+ )?(?:Factor|Criteri(?:on|a)) #?(\d{1,2}|[A-Z])\b\W+(?=\w)", re.I)
_SECTION_NUMBER = re.compile(r"^(?:Sec(?:tion|\.)? )?\d+(?:\.\d+)*\W+", re.IGNORECASE)
_NAME_END = re.compile(r"[:(.]| ?[–—] | - |(?<=\w) (?=The )")
_ROMAN = re.compile(r"\(?[ivx]{1,4}[.)] ")
_CRITERIA = any_of("criteria factors")
_WEIGHT_COLUMN = any_of("weight weighting weightage points marks maximum max")
_PRICE = any_of("price cost pricing fees? financial")
_LONGEST_NAME, _LONGEST_LIST, _REACH = 80, 12, 60


def criteria(statements: Sequence[Statement]) -> list[Fact]:
    """From the most explicit form that the document has: weights, numbers, a list or sections."""
    statements = [one for one in statements if title_odds(one.title)["example"] < LIKELY]
    ranking = [one for one in statements if one.odds["importance"] >= LIKELY]
    shares = [one for one in ranking if len(_WEIGHT.findall(one.text)) > 1][:1]
    if weighted := _weighted(statements):
        has_price = any(_PRICE.search(fact.label) for fact in weighted)
        return weighted + [_fact(one, IMPORTANCE, one.text) for one in shares if not has_price]
    forms = (form(statements) for form in (_numbered, _listed, _under_title, _subsections))
    found = list({fact.label.lower(): fact for fact in next(filter(None, forms), [])}.values())
    ranking = shares or ranking[:1]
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
    elsewhere: set[object] = set()
    for one in statements:
        block = one.block
        inline = _NAME_WITH_WEIGHT.findall(one.text) if block.kind is not Kind.ROW else []
        if len(inline) > 1 and (one.about == "criteria" or _is_on_evaluation(one)):
            groups[id(one)] = {name: _fact(one, name, share) for name, share, *_ in inline}
        elif fact := _entry(one):
            # Rows in Roman numerals among others divide one of them.
            style = block.marker.style if block.marker else bool(_ROMAN.match(one.text))
            is_title = block.kind is Kind.HEADING
            parent = block.heading.rpartition(HEADING_SEPARATOR)[0] if is_title else block.heading
            form = (block.kind, style, parent, _is_on_evaluation(one))
            groups[form].setdefault(fact.label, fact)
            if not form[-1]:
                elsewhere.add(form)
    lists = [
        facts
        for form, group in groups.items()
        if len(facts := _first_whole(list(group.values()))) > 1 and not _is_scale(facts)
        if form not in elsewhere or _is_whole_with_price(facts)
    ]
    return max(lists, key=lambda facts: (_total(facts) in (100, 1000), len(facts)), default=[])


def _is_scale(facts: Sequence[Fact]) -> bool:
    """Whether these are the marks that an answer can get, or the stages of its marking."""
    return 2 * sum(title_odds(fact.label)["rating"] >= LIKELY for fact in facts) > len(facts)


def _is_whole_with_price(facts: Sequence[Fact]) -> bool:
    """Such shares are criteria under any title. Instalments name the price in each, or in none."""
    return _total(facts) == 100 and sum(bool(_PRICE.search(fact.label)) for fact in facts) == 1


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
        numbers = [
            (cell.label, text)
            for cell, text in zip(cells[1:], texts[1:], strict=True)
            if text.isdecimal() and cell.label
        ]
        weights = [text for column, text in numbers if _WEIGHT_COLUMN.search(column)]
        bare = next(iter(weights), texts[-1] if numbers and texts[-1].isdecimal() else "")
        # A description may hold scoring bands, so the last cell that gives a weight counts.
        last = next(filter(None, map(_WEIGHT.search, reversed(texts))), None)
        is_band = len(texts) > 1 and written and len(max(texts, key=len)) > _LONGEST_NAME
        weight = last[0] if last and not (bare and is_band) else bare
    elif written and (statement.is_entry or len(text) <= _LONGEST_NAME + len(written[0])):
        name, weight = text[: written.start()] or text[written.end() :].lstrip(" :–—-"), written[0]
    else:
        return None
    if "=" in name[:_LONGEST_NAME]:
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
        facts = [_fact(item, _name(item.text)) for item in items]
        if 1 < len(facts) <= _LONGEST_LIST and not _is_scale(facts):
            return facts
    return []


def _under_title(statements: Sequence[Statement]) -> list[Fact]:
    """A list of short names straight below a title such as "Evaluation criteria"."""
    for at, one in enumerate(statements):
        is_title = one.block.kind is Kind.HEADING and _CRITERIA.search(one.text)
        if is_title and title_odds(one.text)["evaluation"] >= LIKELY:
            items = list(_items(statements[at + 1 : at + _REACH]))
            are_names = all(len(item.text) <= _LONGEST_NAME for item in items)
            facts = [_fact(item, _name(item.text)) for item in items]
            if are_names and 1 < len(items) <= _LONGEST_LIST and not _is_scale(facts):
                return facts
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
    if marker := marker_of(text):
        text = text[marker.length :]
    bare = _FACTOR.sub("", _SECTION_NUMBER.sub("", text), count=1)
    return _NAME_END.split(bare)[0][:_LONGEST_NAME].strip(" ,;–—-")


def _fact(statement: Statement, name: str, value: str = "") -> Fact:
    return statement.fact(FactKind.CRITERION, name[:1].upper() + name[1:].strip(), value)
