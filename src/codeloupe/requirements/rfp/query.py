"""Turns a requirement into the statement that past work would have to bear out."""

import re
from dataclasses import dataclass
from textwrap import shorten

from codeloupe.requirements.extraction.parties import Parties, Party
from codeloupe.requirements.model import Requirement, without_labels
from codeloupe.text.markdown import one_line
from codeloupe.text.synonyms import canonical
from codeloupe.text.tokens import STOP_WORDS, stem, words

_STORY = re.compile(r"As .{1,120}?\bI \w+ (?:like )?(?:to )?(?:be able to )?(?P<wish>.*)", re.I)
_PURPOSE = re.compile(r",? (?:so that|so (?:I|we|they|my)|in order to|because) .*")
_OBLIGATION = re.compile(
    r"(?P<subject>.{1,160}?) (?:shall|must|should|will|may|(?:is|are) (?:required|expected) to)"
    r"(?: also)?:? (?P<not>not )?(?P<predicate>.+)",
    re.IGNORECASE,
)
_LONGEST = 400
_ANY_PARTIES = Parties([])


@dataclass(frozen=True)
class ExperienceQuery:
    requirement: Requirement
    statement: str
    terms: dict[str, str]
    """Each term, with the word that it came from."""


def experience_query(requirement: Requirement, buyers: frozenset[str]) -> ExperienceQuery:
    """`buyers` holds the words of the buyer's names, which no other client's project mentions."""
    text = without_labels(requirement.statement)
    if buyers:
        name = "|".join(map(re.escape, sorted(buyers)))
        text = re.sub(rf"\b(?:{name})(?: (?:{name}))*\b", "client", text)
    statement = as_done(text)
    terms = {
        term_of(word): word
        for word in words(statement)
        if len(word) > 1 and word.casefold() not in STOP_WORDS and not word[0].isdigit()
    }
    return ExperienceQuery(requirement, statement, terms)


def as_done(requirement: str) -> str:
    """ "The supplier shall train staff" as "We train staff", since no fact entails a "shall"."""
    text = shorten(_PURPOSE.sub(".", one_line(requirement)), _LONGEST, placeholder="")
    if story := _STORY.match(text):
        return f"Users can {story['wish']}"
    if (found := _OBLIGATION.match(text)) is None:
        return text
    subject, predicate = found["subject"], f"{found['not'] or ''}{found['predicate']}"
    if found["predicate"].startswith("be "):
        verb = "are" if subject.endswith("s") else "is"
        return f"{subject} {verb} {predicate.replace('be ', '', 1)}"
    # Past work has its own names for the supplier and the product.
    doer = {Party.SUPPLIER: "We", Party.PRODUCT: "They"}.get(_ANY_PARTIES.of(subject), subject)
    return f"{doer} {'do ' if found['not'] else ''}{predicate}"


def term_of(word: str) -> str:
    return canonical(stem(word.casefold()))
