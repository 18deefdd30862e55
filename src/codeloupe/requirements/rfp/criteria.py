"""How a solicitation says that responses will be judged."""

import re
from collections.abc import Iterator, Sequence

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Block, Kind
from codeloupe.reading.structure.spans import TextSpan
from codeloupe.requirements.extraction.lists import introduces_list, nest_lists
from codeloupe.requirements.rfp.model import Fact, FactKind
from codeloupe.text.markdown import one_line
from codeloupe.text.patterns import any_of, either

IMPORTANCE = "Relative importance"

_SECTION = any_of(r"evaluation scoring (?:award|selection)_criteria basis_(?:of|for)_award")
_CRITERIA = any_of("criteri(?:a|on) factors?")
_WEIGHT = re.compile(r"\b\d{1,4}(?:[.,]\d)? ?(?:%|percent\b|points\b|pts\b|marks\b)", re.I)
_NAME_WITH_WEIGHT = re.compile(
    rf"((?:(?!(?:on|and|of|by|are|is) )\b[\w/-]+ ){{1,4}})\(({_WEIGHT.pattern})\)", re.IGNORECASE
)
_WEIGHT_LABEL = any_of(r"weight(?:ing)? points score marks")
_ENUMERATED = re.compile(r"\((?:\d|[a-h])\) ([^(),;.]{3,60})")
_RANKED = any_of(r"(?:more|less|equally|most)_important (?:descending_)?order_of_importance")
_JUDGES = re.compile(r"(?:This (?:factor|criterion)|In evaluating)\b")
_JUDGED_ON = any_of(
    r"(?:evaluated|assessed|judged|scored)_(?:based_on|on|against) trade-?off_(?:between|among)"
)
_USUAL = [
    re.compile(rf"(?<![\w/-]){either(names)}\b", re.IGNORECASE)
    for names in (
        r"technical(?:_(?:approach|merit|capability|solution))?",
        r"past_performance",
        r"(?:(?:relevant|similar|corporate)_)?experience",
        r"staffing(?:_(?:plan|approach))? key_personnel",
        r"management_(?:plan|approach)",
        r"social_value",
        r"price cost pricing",
    )
]
_NAME_END = re.compile(r"[:(.]| [–—-] ")
_LONGEST_NAME = 80


def criteria(blocks: Sequence[Block]) -> list[Fact]:
    """From the most explicit form that the document has: weights, a list, or subsections."""
    under = [block for block in blocks if _SECTION.search(block.heading)]
    forms = (_weighted(under), _listed(blocks), _subsections(under))
    found = next(filter(None, map(list, forms)), [])
    statements = [(words, block) for block in under for words in block.statements()]
    ranking = [(words, block) for words, block in statements if _RANKED.search(words.text)]
    if not any(fact.value for fact in found):  # weights account for the whole score
        judging = [(words, block) for words, block in statements if _JUDGED_ON.search(words.text)]
        for words, block in (*ranking, *judging):
            found += _mentioned(words, block, " ".join(fact.label for fact in found))
    return found + [_fact(IMPORTANCE, one_line(w.text), w, block) for w, block in ranking]


def _mentioned(words: TextSpan, block: Block, known: str) -> list[Fact]:
    """Factors that have no entry of their own, as price often has none."""
    named = (factor.search(words.text) for factor in _USUAL if not factor.search(known))
    in_order = sorted(filter(None, named), key=lambda name: name.start())
    return [_fact(name[0], "", words, block) for name in in_order]


def _weighted(blocks: Sequence[Block]) -> Iterator[Fact]:
    for block in blocks:
        text = one_line(block.body.text)
        labelled = [cell.words.text for cell in block.cells if _WEIGHT_LABEL.search(cell.label)]
        written = _WEIGHT.search(text)
        weight = written[0] if written else next(filter(str.isdecimal, labelled), "")
        if block.kind is not Kind.ROW and len(inline := _NAME_WITH_WEIGHT.findall(text)) > 1:
            yield from (_fact(name, share, block.words, block) for name, share in inline)
            continue
        if block.kind is Kind.ROW:
            names = (one_line(cell.words.text) for cell in block.cells)
            name = next((name for name in names if sum(map(str.isalpha, name)) > 2), "")
        else:
            is_entry = block.kind is not Kind.PARAGRAPH or len(text) <= _LONGEST_NAME
            name = _name(text[: written.start()]) if written and is_entry else ""
        if weight and name and not name.lower().startswith("total"):
            yield _fact(name, weight, block.words, block)


def _listed(blocks: Sequence[Block]) -> Iterator[Fact]:
    for node in nest_lists(blocks):
        block = node.block
        if not (_SECTION.search(block.heading) or "evaluat" in block.words.text):
            continue
        statements = block.statements()
        for words in statements:
            if _CRITERIA.search(words.text.partition("(")[0]):
                names = _ENUMERATED.findall(words.text)
                yield from (_fact(name, "", words, block) for name in names if len(names) > 1)
        last = statements[-1].text if statements else ""
        if _CRITERIA.search(last) and (introduces_list(last) or block.kind is Kind.HEADING):
            for item in (child.block for child in node.children):
                text = item.cells[0].words.text if item.cells else item.body.text
                yield _fact(_name(one_line(text)), "", item.words, item)


def _subsections(blocks: Sequence[Block]) -> Iterator[Fact]:
    for block in blocks:
        if _JUDGES.match(block.words.text) and HEADING_SEPARATOR in block.heading:
            yield _fact(block.title, "", block.words.sentences()[0], block)


def _name(text: str) -> str:
    numbered = re.sub(r"^(?:Factor|Criteri(?:on|a)) \w{1,3}\W+", "", text)
    return _NAME_END.split(numbered)[0][:_LONGEST_NAME].strip(" ,;–—-")


def _fact(name: str, value: str, words: TextSpan, block: Block) -> Fact:
    label = name[:1].upper() + name[1:].strip()
    place = words.excerpts(block.heading)[0]
    return Fact(kind=FactKind.CRITERION, label=label, value=value, place=place)
