"""What could put a bid out of the competition, found by its likeness to examples."""

from collections.abc import Sequence

from codeloupe.evidence import Excerpt
from codeloupe.reading.structure.blocks import Kind
from codeloupe.requirements.extraction.documents import Document
from codeloupe.requirements.extraction.standard_clauses import holds_standard_clauses
from codeloupe.requirements.model import Requirement
from codeloupe.requirements.rfp.likeness import Likeness
from codeloupe.requirements.rfp.model import Package
from codeloupe.requirements.rfp.structure import RESPONSE
from codeloupe.requirements.rfp.themes import readable
from codeloupe.text.patterns import any_of

# Embeddings hardly tell "accepted" from "not accepted", so a word of refusal is needed as well.
_REFUSAL = any_of(
    r"reject\w* disqualif\w+ ineligible non-?(?:responsive|compliant) unacceptable eliminat\w+ "
    r"excluded_from (?:will|shall|may|can)_?not"
)
_GROUNDS = {
    True: (
        "Late proposals will not be considered.",
        "A quotation that arrives after the deadline will be rejected.",
        "Failure to include this information may cause the bid to be rejected as non-responsive.",
        "An offeror who fails to meet the minimum requirements will be disqualified.",
        "An incomplete tender will be excluded from further consideration.",
        "A quote that is rated unacceptable is ineligible for award.",
    ),
    False: (
        "The buyer reserves the right to reject any or all proposals.",
        "The buyer will not pay the cost of preparing a proposal.",
        "The proposal shall not exceed the page limit.",
        "The contents of proposals will not be disclosed.",
        "The technical quote shall not contain prices.",
        "The buyer may not hold discussions with offerors before the award.",
        "An unsuccessful offeror may protest the award.",
    ),
}
_CREDENTIALS = {
    True: (
        "The supplier must hold a current certificate.",
        "The supplier must carry liability insurance.",
        "The contractor must have a valid business licence.",
        "Contractor staff must hold a security clearance.",
        "The vendor must be registered and accredited.",
    ),
    False: (
        "The system must be secure and protect data.",
        "The contractor must deliver the work and report on it.",
        "The supplier must provide staff and support.",
        "The contractor must submit invoices for payment.",
        "The contractor must comply with laws and policies.",
    ),
}
_LEAST_GROUND, _LEAST_CREDENTIAL = 0.45, 0.55


def stated_grounds(
    documents: Sequence[Document], package: Package, likeness: Likeness
) -> list[Excerpt]:
    """The sentences in which the buyer says what it will reject a response for."""
    said = {
        readable(words.text): words.excerpts(block.heading)[0]
        for document in documents
        for block in document.blocks
        if block.kind is not Kind.HEADING and not holds_standard_clauses(block.section)
        for words in block.statements()
        if _REFUSAL.search(words.text) and RESPONSE.search(words.text)
    }
    judged = zip(said.values(), likeness.nearest(list(said), _GROUNDS, _LEAST_GROUND), strict=True)
    return [p for p, is_ground in judged if is_ground and not package.in_standard_clauses(p)]


def credentials(requirements: Sequence[Requirement], likeness: Likeness) -> list[Requirement]:
    """Those that ask the bidder to hold something, which no writing can supply."""
    found = likeness.nearest([r.statement for r in requirements], _CREDENTIALS, _LEAST_CREDENTIAL)
    return [r for r, is_credential in zip(requirements, found, strict=True) if is_credential]
