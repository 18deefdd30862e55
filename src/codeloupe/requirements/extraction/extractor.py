"""Walk a document and pick out each obligation, in prose, lists, tables and user stories."""

import re
from collections.abc import Iterator, Sequence

from codeloupe.requirements.categories import section_category
from codeloupe.requirements.extraction import informal
from codeloupe.requirements.extraction.blocks import Block, Kind
from codeloupe.requirements.extraction.found import Found
from codeloupe.requirements.extraction.lists import (
    ListNode,
    announces,
    are_duties,
    is_command,
    nested,
    with_unmarked_items,
)
from codeloupe.requirements.extraction.markers import marker_of, trailing_id
from codeloupe.requirements.extraction.modality import STORY, Modality, force_of
from codeloupe.requirements.extraction.parties import Parties, Party
from codeloupe.requirements.extraction.prose import (
    FEWEST_WORDS,
    OF_BEHAVIOUR,
    OF_TODAY,
    Frame,
    Statement,
    counts,
    in_prose,
    is_bare,
    is_label,
    without_title,
)
from codeloupe.requirements.extraction.records import with_records
from codeloupe.requirements.extraction.rows import in_row, in_table_of_behaviour
from codeloupe.requirements.extraction.sections import (
    is_background,
    is_unwanted,
    level_named,
    level_under,
    rules_out,
    specifies,
)
from codeloupe.requirements.extraction.use_cases import with_use_cases
from codeloupe.requirements.extraction.words import Words, joined
from codeloupe.requirements.model import Category, Level, one_line

_ASIDE = re.compile(
    r"[*_(]{0,3}(?:rationale|reason|why|(?:for )?examples?|background|source|justification)"
    r"[*_]{0,2}(?::| [–—-] )",
    re.IGNORECASE,
)
_OF_THE_OFFER = re.compile(
    r"(?:Each|Every|All|The|Your) (?:\w+ ){0,2}(?:propos\w+|quot\w+|bids?|tenders?) (?:\w+ ){0,3}"
    r"will (?:have|include|contain|consist|show|state|list)\b"
)


def extract(blocks: Sequence[Block]) -> Iterator[Found]:
    parties = Parties(block.words.text for block in blocks)
    is_informal = informal.is_informal(blocks)
    blocks = list(with_unmarked_items(with_use_cases(blocks)))
    walker = _InformalWalker(parties, blocks) if is_informal else _Walker(parties)
    for node in nested(with_records(list(informal.tidied(blocks)) if is_informal else blocks)):
        for found in walker.walk(node, Frame(walker.level_of(node.block))):
            yield found._replace(section=node.block.section, in_deal=parties.is_deal)


class _Walker:
    def __init__(self, parties: Parties) -> None:
        self._parties = parties
        self._titled: set[str] = set()
        """The sections titled with an id whose requirement has been found."""

    def level_of(self, block: Block) -> Level | None:
        """What its section gives to a bare list or table."""
        return level_under(block.section)

    def walk(self, node: ListNode, frame: Frame) -> Iterator[Found]:
        block = node.block
        if is_unwanted(block.section):
            return
        if block.kind is Kind.ROW:
            yield from filter(None, [self._in_row(block, frame)])
        elif block.kind is Kind.USE_CASE:
            level = level_under(block.section) or Level.MUST
            yield Found(block.words, level, block.heading, block.own_id, block.lead_in)
            for child in node.children:
                yield from self.walk(child, frame)
        elif not (node.children and rules_out(block.body.text)):
            yield from self._in_text(node, frame)

    def _in_text(self, node: ListNode, frame: Frame) -> Iterator[Found]:
        block = node.block
        topic, body = without_title(block)
        statements = [] if _ASIDE.match(block.body.text) else self._statements(body, block, frame)
        own_id = self._own_id(block, statements)
        below, rest = frame, node.children
        if block.kind is not Kind.ITEM or block.own_id:
            below = Frame(self.level_of(block))
        if STORY.match(body.text):
            below = Frame(None)  # its acceptance criteria are part of it
        elif rest and statements and announces(statements[-1].words.text):
            lead = statements[-1]
            below = self._frame(lead, block, frame)
            if self._are_details(lead, node, below, own_id):
                details = [words for child in rest for words in child.all_words()]
                force = lead.force._replace(level=below.level)
                statements[-1], rest = Statement(joined([lead.words, *details]), force), []
                body = joined([body, *details])
            elif below.level or rest[0].block.kind is not Kind.ROW:
                statements.pop()
                body = body.cut(0, len(body.text) - len(lead.words.text))
        elif statements and not own_id and is_bare(statements[-1]):
            statements.pop()
        for found in in_prose(block, body, statements, frame, own_id, bool(rest)):
            yield found._replace(topic=topic)
        for child in rest:
            yield from self.walk(child, below)

    def _in_row(self, row: Block, frame: Frame) -> Found | None:
        return in_row(row, self._parties, frame.level)

    def _statements(self, body: Words, block: Block, frame: Frame) -> list[Statement]:
        statements, party = [], Party.OTHER
        for sentence in body.sentences():
            force = force_of(sentence.text, self._parties, party)
            party = force.party
            level = force.level or self._implied(force, sentence.text, block, frame)
            force = force._replace(level=level)
            if not counts(force, sentence.text, block):
                force = force._replace(level=None)
            statements.append(Statement(sentence, force))
        return statements

    def _implied(self, force: Modality, text: str, block: Block, frame: Frame) -> Level | None:
        """What binds only because of the section that it stands in."""
        if OF_TODAY.search(text) or block.kind is Kind.HEADING:
            return None
        is_instruction = section_category(block.section) is Category.SUBMISSION
        if is_instruction and block.kind is Kind.PARAGRAPH and is_command(text):
            return Level.MUST
        if is_instruction and _OF_THE_OFFER.match(text):
            return Level.MUST
        if force.foretold:
            return level_under(block.section)
        # In a deal, "The system holds 9,000 cases" is as likely about the one to be replaced.
        describes = force.describes or (not self._parties.is_deal and OF_BEHAVIOUR.match(text))
        return level_under(block.section) if describes and specifies(block.section) else None

    def _own_id(self, block: Block, statements: list[Statement]) -> str:
        """Its own label, or that of a section which is titled as one requirement."""
        if block.kind is Kind.HEADING and not any(force.level for _, force in statements):
            return ""
        if own_id := block.own_id or trailing_id(block.words.text):
            return own_id
        marker = marker_of(f"{block.title} .")
        if marker is None or not is_label(marker.own_id):
            return ""
        opens = block.heading not in self._titled and block.kind is Kind.PARAGRAPH
        if any(force.level for _, force in statements) or (opens and block.words.text[-1] == "."):
            self._titled.add(block.heading)
            return marker.own_id
        return ""

    def _frame(self, lead: Statement, block: Block, outer: Frame) -> Frame:
        text = one_line(lead.words.text)
        if lead.force.level:
            return Frame(lead.force.level, text)
        if lead.force.party is Party.BUYER or is_background(block.section):
            return Frame(None)
        if block.kind is Kind.ITEM and outer.level:
            return Frame(outer.level, f"{outer.lead_in} {text}".strip())
        named = level_named(text)
        if named and (self._parties.is_deal or outer.level):
            return Frame(named if named is not Level.MUST else outer.level or named)
        return Frame(outer.level if len(text.split()) <= FEWEST_WORDS else None)

    def _are_details(self, lead: Statement, node: ListNode, below: Frame, own_id: str) -> bool:
        items = node.children
        if not below.level or any(item.block.kind is Kind.ROW for item in items):
            return False
        if not (lead.force.level or node.block.kind is Kind.ITEM):
            return False
        if any(item.block.own_id for item in items):
            return False
        if is_label(own_id):  # the document counts it as one
            return True
        whole = sum(force_of(item.block.body.text, self._parties).explicit for item in items)
        return 2 * whole <= len(items) and not are_duties(lead.words.text, items)


class _InformalWalker(_Walker):
    """Here a statement needs no modal verb."""

    def __init__(self, parties: Parties, blocks: Sequence[Block]) -> None:
        super().__init__(parties)
        self._title = one_line(blocks[0].words.text) if blocks[0].kind is Kind.HEADING else ""

    def level_of(self, block: Block) -> Level | None:
        return informal.level_in(block.section)

    def _in_row(self, row: Block, frame: Frame) -> Found | None:
        return super()._in_row(row, frame) or in_table_of_behaviour(row, frame.level)

    def _implied(self, force: Modality, text: str, block: Block, frame: Frame) -> Level | None:
        level = frame.level if block.kind is Kind.ITEM else self.level_of(block)
        if not level or block.kind is Kind.HEADING or informal.is_page_field(block.body.text):
            return None
        if asked := informal.level_asked(text):
            return level if level is Level.MAY else asked
        if not informal.is_statement(text):
            return None
        # What stands under the title alone introduces the document.
        is_placed = block.kind is Kind.ITEM or one_line(block.section) not in ("", self._title)
        return (
            level
            if is_placed or informal.is_task(text)
            else super()._implied(force, text, block, frame)
        )

    def _frame(self, lead: Statement, block: Block, outer: Frame) -> Frame:
        text = one_line(lead.words.text)
        if not force_of(text, self._parties).level and informal.asks_for_list(text):
            return Frame(lead.force.level or outer.level, lists_needs=True)
        return super()._frame(lead, block, outer)

    def _are_details(self, lead: Statement, node: ListNode, below: Frame, own_id: str) -> bool:
        """What follows "We need:" is a list of needs, however short they are."""
        return bool(below.lead_in) and super()._are_details(lead, node, below, own_id)
