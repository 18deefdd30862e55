"""Wiki pages, product briefs, backlogs and e-mails, which ask for things with no "shall".

A formal document marks what binds, so the rest is description. An informal one marks nothing, so
whatever it says of the product counts, except in sections that are about something else.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Block, Kind
from codeloupe.reading.structure.spans import join_spans
from codeloupe.requirements.categories import SUPPLIER
from codeloupe.requirements.extraction.lists import is_imperative
from codeloupe.requirements.extraction.modality import USER_STORY
from codeloupe.requirements.extraction.sections import (
    SPECIFICATION_NAME,
    is_background,
    level_named,
    level_under,
)
from codeloupe.requirements.model import Level
from codeloupe.text.markdown import one_line
from codeloupe.text.patterns import any_of, either

_BINDS = re.compile(r"\b(?:shall|must)\b(?![- ]haves?\b)", re.IGNORECASE)
_SHALL = any_of("shall")
_OF_A_CONTRACT = any_of(
    rf"{SUPPLIER}_(?:shall|must|will|should|is_to) tenders? bids? rf[pq] request_for_\w+ "
    r"statement_of_(?:work|objectives)"
)
_NAMES_ITSELF = any_of(r"brief wish_?list functional epics? mvp user_needs")
_NOT_A_REQUEST = any_of(r"case_stud(?:y|ies) outcomes? results installation getting_started")
_KIND_OF_CARD = re.compile(r"(?:user )?story|epic|feature(?: request)?|backlog", re.IGNORECASE)
_RANKS = any_of("prio(?:rity)? moscow importance")
_ABOUT_THE_PROJECT = re.compile(
    r"^\W*[\d. ]*(?:(?:the|our|key|executive|project|product|target) )?"
    + either(
        r"overview summary tl;?dr context vision drivers why\b.* problems? pain_points? "
        r"challenges today current\b.* as[-\s]is status team people roles_and_responsibilities "
        r"owners? contacts? "
        r"attendees participants agenda links resources see_also related\b.* appendix faqs? "
        r"questions notes retro\w*\b.* timelines? schedule milestones dates budget estimates? "
        r"next_steps action_items follow-?ups? (?:launch|rollout|release)_\w+ "
        r"rollout go-to-market dependencies risks?\b.* (?:success_)?metrics kpis? research "
        r"competit\w+\b.* prior_art alternatives market\b.* users sign-?off licen[sc]e"
    )
    + r"\W*$",
    re.IGNORECASE,
)
_PRIORITIES = {
    Level.MAY: any_of(r"low_priority p[34] later stretch bonus maybe ideas icebox"),
    Level.SHOULD: any_of(r"medium_priority p2"),
}
_WE = r"\b(?:we|I)(?: (?:also|really|still|definitely|just))?"
_NOT_OUR_TASK = r"(?! to (?!be able|see\b|have\b|support\b|let\b|allow\b))"
_ASKS = {
    Level.MUST: re.compile(
        rf"{_WE}(?: will|['’]ll)? (?:need|require){_NOT_OUR_TASK}\b|\bmake sure\b"
        r"|\b(?:it|this) (?:also )?(?:has|needs) to\b|^(?:Please )?(?:do not|don['’]t|never) "
        r"(?!hesitate|worry|forget|mind)",
        re.IGNORECASE,
    ),
    Level.SHOULD: re.compile(
        rf"(?:{_WE}(?:['’]d| would)(?: also| really)? (?:like|love)|\bwants?){_NOT_OUR_TASK}\b"
        r"|(?:\bwould|['’]d)(?: also)? be (?:\w+ )?(?:great|nice|good|useful|helpful|handy)\b"
        r"|^(?:can|could) (?:you|we|it) (?:also |please )*(?:add|make|have|show|include|support)\b",
        re.IGNORECASE,
    ),
}
_ASKS_FOR_A_LIST = any_of(r"needs? wants? asks? like requests? wish\w* following_changes")
_COMMENTARY = re.compile(
    r"^\W*(?:I|we|our|this|that|these|there (?:was|were)|here|notes?|e\.g|for example|because"
    r"|see (?:also|above|below|section|appendix)|thanks?|tb[dc])\b"
    r"|\b(?:was|were|had|did|used to|ago|last (?:week|month|year)|today|currently|at present)\b"
    r"(?<!\bthat was)(?<!\bit was)|\?\W*$|^\W*\[[^]]*\]\([^)]*\)\W*$|^\W*https?://\S+$|^!\[",
    re.IGNORECASE,
)
_PAGE_FIELD = re.compile(
    r"\W*(?:owner|author|status|date|version|priority|estimate|effort|(?:story )?points|assignee"
    r"|sprint|labels?|tags|created|(?:last )?(?:updated|edited)|from|to|cc|subject)\W{0,2}:",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\*\*[^*.]{1,60}\*\*:?|[A-Z][\w/’'&-]*(?: [\w/’'&()-]+){0,2}:?")
_TO_THE_WRITER = any_of("please me us you your")
_GIVEN = re.compile(r"\W*(?:given|scenario)\b", re.IGNORECASE)
_NEXT_STEP = re.compile(r"\W*(?:when|then|and|but)\b", re.IGNORECASE)
_FORMAL_SHARE, _FEW = 0.3, 3


def is_informal(blocks: Sequence[Block]) -> bool:
    """Whether a document asks for something, and mostly without the words of a contract."""
    texts = [block.words.text for block in blocks if block.kind is not Kind.HEADING]
    if not texts or _count(_OF_A_CONTRACT, [block.words.text for block in blocks]) > 1:
        return False
    marked = sum(bool(_BINDS.search(b.words.text) or (b.own_id[:1].isalpha())) for b in blocks)
    if _count(_SHALL, texts) >= _FEW or marked >= max(_FEW, _FORMAL_SHARE * len(texts)):
        return False
    name = f"{blocks[0].words.page.path} {blocks[0].words.text[:200]}"
    if SPECIFICATION_NAME.search(name) or _NAMES_ITSELF.search(name):
        return True
    titles = [b.words.text for b in blocks if b.kind is Kind.HEADING or _is_label(b)]
    if _count(_NOT_A_REQUEST, titles):
        return False
    return (
        any(map(level_named, titles))
        or any(USER_STORY.match(block.body.text) for block in blocks)
        or any(_is_card(block) for block in blocks)
        or sum(bool(level_asked(s.text)) for block in blocks for s in block.statements()) > 1
    )


def normalise_blocks(blocks: Sequence[Block]) -> Iterator[Block]:
    """A bold or bare label heads a section, and "Given, when, then" is one statement."""
    label, heading, lasts = "", "", False
    for block in _with_scenarios(blocks):
        if block.heading != heading or (block.kind is Kind.PARAGRAPH and not lasts):
            label, heading = "", block.heading
        if _is_label(block):
            label, lasts = one_line(block.words.text).rstrip(":"), "**" in block.words.text
            block = replace(block, kind=Kind.HEADING)
        section = HEADING_SEPARATOR.join(filter(None, (block.section, label)))
        yield replace(block, section=section)


def level_in(section: str) -> Level | None:
    """The level of a plain statement in a section, if that is about the product at all."""
    for title in reversed(section.split(HEADING_SEPARATOR)):
        if is_background(title) or _ABOUT_THE_PROJECT.search(title):
            return None
        ranked = (level for level, words in _PRIORITIES.items() if words.search(title))
        if level := next(ranked, None) or level_named(title):
            return level
    return level_under(section) or Level.MUST


def level_asked(sentence: str) -> Level | None:
    """ "We need a map", "It would be nice if", "Make sure that"."""
    return next((level for level, words in _ASKS.items() if words.search(sentence)), None)


def asks_for_list(lead_in: str) -> bool:
    return _ASKS_FOR_A_LIST.search(lead_in) is not None


def is_page_field(text: str) -> bool:
    return _PAGE_FIELD.match(text) is not None


def is_statement(text: str) -> bool:
    """Whether it may say how the product is to be, and is no remark, question or link."""
    remark = _COMMENTARY.search(text)
    return remark is None or bool(remark.start() and is_imperative(text))


def is_task(sentence: str) -> bool:
    """ "Show the stock", but not "Send me the price"."""
    return is_imperative(sentence) and not _TO_THE_WRITER.search(sentence)


def _count(words: re.Pattern[str], texts: Sequence[str]) -> int:
    return sum(len(words.findall(text)) for text in texts)


def _is_card(row: Block) -> bool:
    """A row of a tracker or a wish list."""
    return any(
        _KIND_OF_CARD.fullmatch(cell.words.text) or _RANKS.search(cell.label) for cell in row.cells
    )


def _is_label(block: Block) -> bool:
    text = block.words.text
    return (
        block.kind is Kind.PARAGRAPH and bool(_LABEL.fullmatch(text)) and not USER_STORY.match(text)
    )


def _with_scenarios(blocks: Sequence[Block]) -> list[Block]:
    merged: list[Block] = []
    for block in blocks:
        last = merged[-1] if merged else None
        in_scenario = last and last.kind is block.kind and _GIVEN.match(last.body.text)
        if last and in_scenario and not block.cells and _NEXT_STEP.match(block.body.text):
            merged[-1] = replace(last, words=join_spans([last.words, block.words]))
        else:
            merged.append(block)
    return merged
