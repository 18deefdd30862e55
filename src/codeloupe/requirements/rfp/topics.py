"""What every bidder asks of a solicitation, in the words that solicitations use."""

from typing import NamedTuple

from codeloupe.requirements.rfp.model import (
    BUDGET,
    CONTRACT_TYPE,
    DUE,
    ELIGIBILITY,
    PAGE_LIMIT,
    QUESTIONS,
    SUBMISSION,
    TERM,
)


class Topic(NamedTuple):
    label: str
    """That of its key fact."""
    wording: str


TOPICS = {
    "due": Topic(DUE, "Due date and time by which proposals or quotes must be received"),
    "questions": Topic(QUESTIONS, "Deadline for submitting questions or inquiries"),
    "budget": Topic(BUDGET, "Budget, ceiling or estimated value of the contract"),
    "term": Topic(TERM, "Period of performance or contract term, with option periods"),
    "contract_type": Topic(
        CONTRACT_TYPE, "Type of contract or order: fixed price, time and materials"
    ),
    "eligibility": Topic(ELIGIBILITY, "Eligible offerors, set-aside and minimum qualifications"),
    "page_limit": Topic(PAGE_LIMIT, "Page limit: no more than a maximum number of pages"),
    "submission": Topic(SUBMISSION, "Proposals or quotes must be submitted by email or portal"),
    "criteria": Topic("Criteria", "Evaluation criteria and factors for award, with their weights"),
}
