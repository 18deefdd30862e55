"""Whether a sentence binds, advises or permits the supplier or the product."""

import re
from typing import NamedTuple

from codeloupe.requirements.extraction.clauses import Clause, Modal, clauses
from codeloupe.requirements.extraction.parties import Parties, Party, names_supplier
from codeloupe.requirements.model import Level
from codeloupe.requirements.patterns import either


class Force(NamedTuple):
    level: Level | None
    party: Party
    explicit: bool = False
    """Said with shall, must or should, and not merely implied."""


STORY = re.compile(
    r"\W{0,3}As (?:an? |the )?[^.]{1,120}?\b(?:I|we)\W{0,3}(?:\w+ly |also |do not |don['’]t )?"
    r"(?:need|want|can|would|should|must|expect|wish|require|d like|am able)",
    re.IGNORECASE,
)
_TALK_OF_WORDS = re.compile(
    r"\b(?:words?|terms?|verbs?) \W{0,2}(?:shall|must|should|may|will)\b"
    r"|\b(?:shall|must|should|may)\W{0,2} (?:marks|means|indicates|denotes|is used)\b"
    r"|\bshall (?:mean|refer to|have the (?:same |following )?meanings?|(?:not )?be construed)\b"
    r"|\b(?:should|must) be noted\b",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"(?:the following|this|the) (?:table|chart|section|appendix|document|figure|list|attachment)"
    r"s?(?: \w+)? (?:sets?|lists?|describes?|shows?|defines?|specifies|outlines?|contains?"
    r"|summari[sz]es|provides?|identifies)\b",
    re.IGNORECASE,
)
_DUTY_OF = re.compile(
    r"\b(?:responsibility|duty|obligation) of (?:the|each) (\w+)|(\w+)['’]s (?:sole )?responsibility\b"
)
_INSTRUCTION = re.compile(
    r"(?:Please )?(?i:provide|describe|submit|include|explain|identify|attach|demonstrate|ensure"
    r"|list|indicate|do not) (?!of\b)(?=[a-z])"
)
_JUDGED = either(
    "evaluated scored rated ranked considered rejected disqualified awarded deemed invited "
    "notified reimbursed paid compensated inspected assessed selected answered contacted given_access"
)
_BY_THE_BUYER = re.compile(rf"(?:\w+ ){{0,2}}be (?:\w+ly )?{_JUDGED}\b")
_PASSIVE = re.compile(
    r"(?:\w+ ){0,2}be (?:\w+ly )?(\w+(?:ed|en|de|ne|wn|ld|id))\b((?:,? \S+){0,7})"
)
_CONSENT = re.compile(
    either("approved authori[sz]ed received agreed accepted signed cleared owned")
)
_CHANCE = re.compile(
    either("result vary differ indicate lead cause occur contain need require want find affect ")
    + r"\b|(?:or may not|have been|be (?!able|submitted|withdrawn|used|offered|proposed))"
)
_FORECAST = re.compile(r"(?:likely|probably|receive|benefit|have (?:access|the opportunity))\b")
_WITH_CONSENT = re.compile(
    r"\b(?:with|upon|subject to) (?:\S+ ){0,4}(?:approval|consent|permission)"
)
_CAPABILITY = re.compile(
    r"(?:not )?(?:be able to|have the (?:ability|option)|be (?:allowed|notified))"
)
_OWN_ACTION = re.compile(r"to\b")
_MAKERS = (Party.SUPPLIER, Party.PRODUCT)
_EXPLICIT = (Modal.SHALL, Modal.MUST, Modal.SHOULD)


def force_of(sentence: str, parties: Parties, before: Party = Party.OTHER) -> Force:
    if STORY.match(sentence):
        return Force(Level.SHOULD, Party.USER, explicit=True)
    if sentence.endswith("?") or _TALK_OF_WORDS.search(sentence):
        return Force(None, Party.OTHER)
    found = list(clauses(sentence, parties, before))
    main = [clause for clause in found if not clause.dependent]
    if not _POINTER.match(sentence):
        for clause in found:
            if _asserts(clause, main) and (level := _level(clause, parties)):
                return Force(level, clause.party, clause.modal in _EXPLICIT or clause.shouted)
            if (
                clause.party is Party.BUYER
                and not clause.dependent
                and clause.modal is Modal.WISHES
            ):
                break  # what follows is the content of a wish that binds nobody
    if parties.is_deal:
        duty = _DUTY_OF.search(sentence)
        if _INSTRUCTION.match(sentence) or (duty and names_supplier(duty[1] or duty[2])):
            return Force(Level.MUST, Party.SUPPLIER)
    return Force(None, main[0].party if main else Party.OTHER)


def _asserts(clause: Clause, main: list[Clause]) -> bool:
    """In "if it fails the system shall retry", the only modal verb is the main one."""
    if not clause.dependent or clause.shouted:
        return True
    return not main and (
        clause.modal is Modal.SHALL or (clause.modal in _EXPLICIT and clause.party in _MAKERS)
    )


def _level(clause: Clause, parties: Parties) -> Level | None:
    modal, party, predicate = clause.modal, clause.party, clause.predicate
    if party is Party.BUYER and not _CAPABILITY.match(predicate):
        return _wish(clause)
    if modal is not Modal.MUST and _falls_to_buyer(clause, parties):
        return None
    match modal:
        case Modal.SHALL | Modal.MUST | Modal.NEEDED:
            return Level.MUST
        case Modal.SHOULD | Modal.PREFERRED:
            return Level.SHOULD
        case Modal.EXPECTED if party in _MAKERS:
            return Level.SHOULD
        case Modal.CALLED_FOR:
            return Level.MAY
        case Modal.UNDERTAKES if party is Party.SUPPLIER:
            return Level.MUST
        case Modal.NEEDS if party in _MAKERS or _CAPABILITY.match(predicate):
            return Level.MUST
        case Modal.FORBIDDEN if (
            party is Party.SUPPLIER or names_supplier(predicate) or predicate.startswith("exceed")
        ):
            return Level.MUST
        case Modal.WILL if party in _MAKERS or _CAPABILITY.match(predicate):
            return None if _FORECAST.match(predicate) else Level.MUST
        case Modal.MAY if clause.shouted or _WITH_CONSENT.search(predicate):
            return Level.MAY
        case Modal.MAY if party is not Party.OTHER and not _CHANCE.match(predicate):
            return Level.MAY
    return None


def _wish(clause: Clause) -> Level | None:
    """What the buyer asks of others is a requirement. What it will do itself is not."""
    if _OWN_ACTION.match(clause.predicate):
        return None
    return {Modal.REQUIRES: Level.MUST, Modal.WISHES: Level.SHOULD}.get(clause.modal)


def _falls_to_buyer(clause: Clause, parties: Parties) -> bool:
    """A passive whose doer is the buyer, unless it is a consent that the supplier has to get."""
    if not parties.is_deal or not (passive := _PASSIVE.match(clause.predicate)):
        return False
    if _BY_THE_BUYER.match(clause.predicate):
        return clause.modal is not Modal.SHALL or passive[1] != "considered" or " to " in passive[0]
    agent = " ".join(passive[2].split()[:5])
    is_agent = agent.startswith(("by ", "to the ", "for ")) and parties.buyer_acts_in(passive[2])
    return is_agent and not _CONSENT.fullmatch(passive[1])
