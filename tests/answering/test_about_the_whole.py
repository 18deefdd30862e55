import pytest

from tests.answering.reading import request_of
from tests.support.files import write


@pytest.mark.parametrize(
    ("question", "intent", "source"),
    [
        ("Give me an overview", "overview", ""),
        ("Can you give me a quick overview of this repo?", "overview", ""),
        ("What does this project do?", "overview", ""),
        ("How is parcel service structured?", "overview", "parcel-service"),
        ("What are the main components of parcel-service?", "overview", "parcel-service"),
        ("Give me an overview of error handling", "search", ""),
        ("What is a webhook?", "search", ""),
        ("Analyse the RFP", "rfp_analysis", ""),
        ("Which case studies match this RFP?", "rfp_analysis", ""),
        ("What are the gaps in the tender?", "rfp_analysis", ""),
        ("Draft a proposal outline for the locker RFP", "proposal", ""),
        ("Write a response to the RFQ", "proposal", ""),
        ("When are proposals due for the RFP?", "contents", "rfp"),
        ("Give me the proposal deadline", "contents", ""),
        ("Which case study had the largest budget?", "search", ""),
    ],
)
def test_questions_about_a_whole_source_are_told_from_searches(question, intent, source):
    request = request_of(question, ["parcel-service", "rfp"])
    assert (request.intent, request.source) == (intent, source)


def test_an_overview_comes_from_the_map(open_samples):
    bench = open_samples()
    answer = bench.ask("Give me an overview")

    assert (answer.intent, answer.status) == ("overview", "answered")
    assert all(c.name in answer.text for c in bench.overview("parcel-service").components)
    assert answer.diagram and answer.citations


def test_with_several_code_bases_it_asks_which(bench, tmp_path):
    for name in ("north", "south"):
        code = {
            "README.md": f"# {name}\n\nIt feeds the {name} herd daily.\n",
            "a.py": "def f(): ...\n",
        }
        bench.ingest(write(tmp_path / name, code))
    asked = bench.ask("Give me an overview", conversation="c")
    answer = bench.ask("south", conversation="c")

    assert [choice.label for choice in asked.choices] == ["north", "south"]
    assert {place.source for place in answer.citations} == {"south"}


def test_an_rfp_is_analysed_and_a_proposal_outlined(open_samples):
    bench = open_samples()
    analysis, proposal = bench.ask("Analyse the RFP"), bench.ask("Draft a proposal for the RFP")

    assert (analysis.intent, proposal.intent) == ("rfp_analysis", "proposal")
    assert {place.source for place in analysis.citations} == {"rfp", "case-studies"}
    assert "**Risks and gaps**" in proposal.text
