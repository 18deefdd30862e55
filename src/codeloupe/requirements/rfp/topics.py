"""What every bidder asks of a solicitation, in the words that solicitations use."""

from typing import NamedTuple

from codeloupe.requirements.rfp.model import BUDGET, DUE, QUESTIONS, TERM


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
        "Contract type", "Type of contract or order: fixed price, time and materials"
    ),
    "eligibility": Topic("Who may bid", "Eligible offerors, set-aside and minimum qualifications"),
    "page_limit": Topic("Page limit", "Page limit: no more than a maximum number of pages"),
    "submission": Topic(
        "How to submit", "Proposals or quotes must be submitted by email or portal"
    ),
    "criteria": Topic("Criteria", "Evaluation criteria and factors for award, with their weights"),
}
