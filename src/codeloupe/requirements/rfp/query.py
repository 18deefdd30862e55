"""Turns a requirement into the statement that past work would have to bear out."""

import re
from dataclasses import dataclass
from textwrap import shorten

from codeloupe.requirements.extraction.parties import BUYER_MARK, Parties, Party
from codeloupe.requirements.model import Requirement, cells_of
from codeloupe.requirements.rfp.figures import figures
from codeloupe.text.markdown import one_line
from codeloupe.text.sentences import split_sentences
from codeloupe.text.synonyms import canonical
from codeloupe.text.tokens import STOP_WORDS, stem, words

_STORY = re.compile(r"As .{1,120}?\bI \w+ (?:like )?(?P<wish>.*)", re.IGNORECASE)
_ABILITY = re.compile(r"^(?:to )?(?:be able to |(?:have )?the ability to )?")
_PURPOSE = re.compile(r",? (?:so that|so (?:I|we|they|my)|in order to|because) .*")
_INTEGRATION = re.compile(r"^(?:be integrated|integrate) with ")
_OBLIGATION = re.compile(
    r"(?P<subject>.{1,160}?) (?:shall|must|should|will|may|(?:is|are) (?:required|expected) to)"
    r"(?: also)?:? (?P<not>not )?(?P<predicate>.+)",
    re.IGNORECASE,
)
_BUYER = re.compile(rf"\b(?:{BUYER_MARK} )*{BUYER_MARK}\b(?P<owns>['’]s)? ?")
_PRONOUNS = {Party.SUPPLIER: "We", Party.PRODUCT: "They", Party.USER: "They"}
_FEWEST_WORDS, _LONGEST = 4, 400
_ANY_PARTIES = Parties([])


@dataclass(frozen=True)
class ExperienceQuery:
    requirement: Requirement
    statements: tuple[str, ...]
    """One for each sentence or cell. Past work may show each in another place."""
    terms: dict[str, str]
    """Each term, with the word that it came from."""


def experience_query(requirement: Requirement, parties: Parties) -> ExperienceQuery:
    text = requirement.statement
    if parties.is_procurement:  # no project for another client mentions this buyer
        text = _BUYER.sub(lambda name: "" if name["owns"] else "client ", parties.masked(text))
    parts = [part for cell in _with_targets(cells_of(text)) for part in split_sentences(cell)]
    worded = [part for part in parts if len(part.split()) >= _FEWEST_WORDS] or [" ".join(parts)]
    statements = tuple(map(as_done, worded))
    return ExperienceQuery(requirement, statements, terms_of(" ".join(statements)))


def _with_targets(cells: list[str]) -> list[str]:
    """A cell such as "90%" says nothing alone, so it is read with the cell before it."""
    joined: list[str] = []
    for cell in cells:
        is_short = len(cell.split()) < _FEWEST_WORDS
        if joined and is_short and any(figure.measure for figure in figures(cell)):
            joined[-1] = f"{joined[-1].removesuffix('.')}: {cell}"
        else:
            joined.append(cell)
    return joined


def as_done(requirement: str) -> str:
    """Words a duty as a fact, since no fact entails a "shall", and nearly any entails a "can"."""
    text = shorten(_PURPOSE.sub(".", one_line(requirement)), _LONGEST, placeholder="")
    if story := _STORY.match(text):
        wish = _ABILITY.sub("", story["wish"])
        return f"They {wish}" if wish != story["wish"] else f"They have {wish}"
    if (found := _OBLIGATION.match(text)) is None:
        return text
    subject, predicate = found["subject"], _ABILITY.sub("", found["predicate"])
    party = _ANY_PARTIES.of(subject)
    if party is Party.PRODUCT:  # past work shows an integration by using the other system
        predicate = _INTEGRATION.sub("use ", predicate)
    if predicate.startswith("be "):
        verb = "are" if subject.endswith("s") else "is"
        return f"{subject} {verb} {found['not'] or ''}{predicate.removeprefix('be ')}"
    # Past work has its own names for the supplier, the product and its users.
    doer = _PRONOUNS.get(party, subject)
    return f"{doer} {'do not ' if found['not'] else ''}{predicate}"


def terms_of(text: str) -> dict[str, str]:
    return {
        term_of(word): word
        for word in words(text)
        if len(word) > 1 and word.casefold() not in STOP_WORDS and not word[0].isdigit()
    }


def term_of(word: str) -> str:
    return canonical(stem(word.casefold()))
