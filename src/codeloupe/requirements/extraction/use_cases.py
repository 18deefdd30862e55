"""A use case is one requirement: its name, actors, conditions and flow of events together."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Block, Kind
from codeloupe.reading.structure.markers import ID, Marker
from codeloupe.reading.structure.spans import TextSpan, join_spans
from codeloupe.text.markdown import one_line

_COURSE = r"(?:flow|scenario|course|path|sequence)s?(?: of (?:events|actions?))?"
_NUMBERED = r"(?:(?:[A-Z]{1,4}[-_])?UC(?:[-_][A-Z]{1,10})?[-_. ]?|Use[- ]?case #?)\d+(?:\.\d+)*"


class Field(Enum):
    ID = r"(?:use[- ]?case |uc )?(?:id|identifier|number)(?: and name)?"
    NAME = r"use[- ]?case(?: name| title)?|name|title"
    ACTORS = r"(?:primary |main |participating |initiating )?actors?(?:\(s\)| brief descriptions)?"
    BEFORE = r"(?:pre-? ?|entry )conditions?(?:\(s\))?"
    FLOW = (
        rf"(?:main|basic|normal|primary|typical|happy|success|events?)(?: success)? {_COURSE}"
        r"|(?:basic |main )?(?:flow|course|sequence) of events"
    )
    STEPS = r"steps|flow|scenario"
    OTHER = (
        rf"(?:alternat\w+|exception\w*|error|sub)[- ]?{_COURSE}|extensions?|exceptions?|variations"
        r"|(?:post-? ?|exit )conditions?(?:\(s\))?|(?:success|minimal) guarantees?|triggers?|goal"
        r"|(?:brief )?description|summary|(?:secondary|supporting) actors?|priority|includes"
        r"|frequency(?: of use)?|(?:special|quality) requirements"
    )


_FIELDS = "|".join(f"(?P<{field.name}>{field.value})" for field in Field)
_FIELD = re.compile(rf"[\W\d_]{{0,12}}(?:{_FIELDS})[*_ ]{{0,3}}(?::|\t|$| [–—-] )", re.IGNORECASE)
_TITLE = re.compile(rf"[\W\d_]{{0,12}}(?:{_NUMBERED}\b|use[- ]?case\W{{0,2}}[:–—-])", re.I)
_OWN_ID = re.compile(rf"\b{_NUMBERED}\b", re.IGNORECASE)
_ID_FIELD = re.compile(rf"\b(?i:id|identifier|number)\W{{1,8}}({ID}|\d+(?:\.\d+)*)\b")
_BINDS = re.compile(r"\b(?:shall|must)\b")
_NAMING = {Field.ID, Field.NAME}


def merge_use_cases(blocks: Iterable[Block]) -> Iterator[Block]:
    """Turn the blocks of each use case into one."""
    run: list[Block] = []
    seen: set[Field] = set()
    for block in blocks:
        fields = _fields(block)
        if run and _ends(run, seen, block, fields):
            yield from _merged(run, seen)
            run, seen = [], set()
        if run or fields or _is_title(block) or block.kind is Kind.HEADING:
            run.append(block)
            seen |= fields
        else:
            yield block
    yield from _merged(run, seen)


def _field(text: str) -> set[Field]:
    found = _FIELD.match(text)
    return {Field[found.lastgroup or ""]} if found else set()


def _fields(block: Block) -> set[Field]:
    """A table may name its fields down its side or along its top."""
    if block.kind is not Kind.ROW:
        names = [one_line(fragment.text) for fragment in block.words.fragments]
    elif len(block.cells) > 2 and block.cells[0].label:
        names = [cell.label for cell in block.cells]
    else:
        names = [cell.words.text for cell in block.cells[:1]]
    return {field for name in names for field in _field(name)}


def _is_title(block: Block) -> bool:
    if block.kind is Kind.ROW:
        return _TITLE.match(f"{block.cells[0].words.text}:" if block.cells else "") is not None
    return _TITLE.match(block.words.text) is not None


def _ends(run: list[Block], seen: set[Field], block: Block, fields: set[Field]) -> bool:
    last, has_flow = run[-1], bool(seen & {Field.FLOW, Field.STEPS})
    if block.kind is Kind.HEADING and not fields:
        return not _is_inside(block, run[0])
    again = fields & seen & ({*_NAMING, Field.ACTORS} if has_flow else _NAMING)
    if again or (has_flow and _header(block) not in ("", _header(last))):
        return True
    if fields & _NAMING or (_is_title(block) and block.kind is not Kind.ITEM):
        return bool(seen - _NAMING) or not (seen or _is_title(last))
    if fields or (_fields(last) and last.words.text.endswith(":")):
        return False
    if not seen:  # a sentence or two may stand between the name and the first field
        return len(run) > 2 and not (_is_title(run[0]) and run[0].kind is Kind.HEADING)
    if not has_flow or block.kind is Kind.ROW:
        return False
    binds = _BINDS.search(block.words.text) is not None
    if block.kind is Kind.ITEM:
        return binds and block.own_id[:1].isalpha()
    return binds or (last.kind in (Kind.ITEM, Kind.ROW) and run[0].kind is not Kind.HEADING)


def _is_inside(heading: Block, first: Block) -> bool:
    """ "Card refused" under "Alternative flows", or "Notes" under "UC-4 Pay"."""
    above = heading.heading.split(HEADING_SEPARATOR)[:-1]
    if _is_title(heading):
        return False
    return any(map(_field, above[-1:])) or (_is_title(first) and first.words.text in above)


def _header(block: Block) -> str:
    """The first row of a vertical table, such as "Use case | Pay", is taken for its header."""
    if len(block.cells) != 2:
        return ""
    name, value = (cell.label for cell in block.cells)
    return f"{name}: {value}" if _field(name) & _NAMING or _TITLE.match(name) else ""


def _merged(run: list[Block], seen: set[Field]) -> Iterator[Block]:
    header = next(filter(None, map(_header, run)), "")
    is_named = bool(run) and (_is_title(run[0]) or bool(_TITLE.match(header)))
    has_cast = is_named or Field.ACTORS in seen
    # A test case has preconditions and steps too, but no actor.
    is_told = Field.FLOW in seen and (has_cast or Field.BEFORE in seen)
    if not (is_told or (Field.STEPS in seen and has_cast)):
        yield from run
        return
    words = join_spans(map(_words, run))
    opening = one_line(f"{header} {run[0].words.text} {words.text[:120]}")
    own_id = _own_id(run[0], opening if is_named or seen & _NAMING or header else "")
    marker = Marker("id", 0, own_id=own_id)
    yield replace(run[0], kind=Kind.USE_CASE, words=words, marker=marker, cells=(), lead_in=header)


def _words(block: Block) -> TextSpan:
    """Without the header that a reader repeats in each row."""
    is_vertical = len(block.cells) <= 2 and any(cell.label for cell in block.cells)
    return join_spans(cell.words for cell in block.cells) if is_vertical else block.words


def _own_id(first: Block, opening: str) -> str:
    if found := _ID_FIELD.search(opening):
        return found[1]
    found = _OWN_ID.search(opening) or _OWN_ID.search(first.title)
    return found[0] if found else first.own_id
