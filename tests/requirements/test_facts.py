import pytest

from codeloupe.requirements.rfp.model import current
from tests.requirements.documents import DEAL, ingested

RFP = f"""{DEAL}## Background
The last contract had a budget of $90,000.

## Terms
Bids are due by 4:00 PM CST on March 14th, 2025. Questions are due on 24/02/2025.
We have set aside $45,000 for the first year. The Supplier must carry insurance of $1,000,000.
The contract will run for three (3) years.

## Evaluation
Bids are judged on quality (60%), price (30%) and social value (10%).

## Format of proposals
Each bid must include:

1. a signed cover letter with a contact;
2. a price list for all the work.

Send one PDF copy. Each bid must be clear and complete. The Council does not accept zip files.

## Publicity
The Supplier shall not name the Council in news releases, brochures, letters, web sites or any other
medium without leave, unless as a reference in a proposal or bid.
"""


def test_the_key_facts_are_quoted_and_cited(bench, project):
    facts = ingested(bench, project, {"rfp.md": RFP}).analyst.facts("project")
    assert [(fact.label, fact.value) for fact in facts] == [
        ("Proposals due", "4:00 PM CST on March 14th, 2025"),
        ("Questions due", "24/02/2025"),
        ("Budget", "$45,000 for the first year"),
        ("Term", "three (3) years"),
        ("Quality", "60%"),
        ("Price", "30%"),
        ("Social value", "10%"),
    ]
    for fact in facts:
        assert fact.value in RFP.split("\n")[fact.place.start_line - 1]


def test_the_checklist_parts_what_to_send_from_how(bench, project):
    checklist = ingested(bench, project, {"rfp.md": RFP}).analyst.checklist("project")
    assert [item.text[:8] for item in checklist.contents] == ["a signed", "a price "]
    assert [item.text[:8] for item in checklist.rules] == ["Send one", "Each bid", "The Coun"]


def test_the_checklist_has_what_is_asked_of_an_offer_in_passing(bench, project):
    asked = [
        "Each proposed role will have its own line.",
        "The Council intends to award at once, and hence the supplier's bid should be final.",
    ]
    text = f"{DEAL}## Format of proposals\n{' '.join(asked)} Each interview will include a demo."
    checklist = ingested(bench, project, {"rfp.md": text}).analyst.checklist("project")
    assert {item.text for item in (*checklist.contents, *checklist.rules)} == set(asked)


def test_the_latest_amendment_supersedes_a_date(bench, project):
    files = {
        "rfp.md": RFP,
        "amendment-2.md": "The due date for bids is moved from March 14, 2025 to March 21, 2025.",
        "amendment-10.md": "Bids are now due on March 28, 2025. The Supplier must add a demo.",
    }
    services = ingested(bench, project, files)
    facts = services.analyst.facts("project")
    [due] = current(facts, "Proposals due")
    assert (due.value, due.place.path) == ("March 28, 2025", "amendment-10.md")
    assert sum(fact.superseded for fact in facts) == 2
    assert set(services.finder.documents("project")) == {"rfp.md", "amendment-10.md"}


def test_two_deadlines_with_no_amendment_are_a_conflict(bench, project):
    ingested(bench, project, {"rfp.md": RFP, "notice.md": "Bids are due on March 12, 2025."})
    [conflict] = [gap for gap in bench.analyse_rfp("project").gaps if gap.kind == "conflict"]
    assert {place.path for place in conflict.places} == {"rfp.md", "notice.md"}


def test_a_factor_that_is_only_ranked_is_a_criterion_and_a_cap_is_no_second_term(bench, project):
    text = f"""{DEAL}## Terms
The period of performance is two years. The Council may extend the term of the contract by 6 months.
The total duration of the contract, including all options, shall not exceed 30 months.

## Evaluation
### Technical approach
This factor is about the design. Technical and past performance are more important than cost.
"""
    facts = ingested(bench, project, {"rfp.md": text}).analyst.facts("project")
    assert [fact.text for fact in facts[:-1]] == [
        "Term: two years",
        "Extension: 6 months",
        "Longest term, with extensions: 30 months",
        "Technical approach",
        "Past performance",
        "Cost",
    ]


@pytest.mark.parametrize(
    "term", ["eighteen months", "twenty-four (24) months", "one base year and two option years"]
)
def test_a_term_in_words_is_quoted_whole(bench, project, term):
    ingested(bench, project, {"rfp.md": f"# RFP\n\nThe contract term is {term}.\n"})
    assert [(f.label, f.value) for f in bench.documents.key_facts("project")] == [("Term", term)]
