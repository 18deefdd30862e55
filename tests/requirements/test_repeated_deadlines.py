import pytest

from tests.support.files import write

REQUEST = (
    "# Request for proposals\n\nProposals are due on 20 May 2031 at 12:00.\n\n"
    "The supplier shall build a ferry.\n"
)


@pytest.mark.parametrize(
    ("role", "date", "in_force"),
    [
        ("questions and answers", "6 May 2031", ["20 May", "6 May"]),
        ("questions and answers", "27 May 2031", ["27 May"]),
        ("amendment", "6 May 2031", ["6 May"]),
        ("amendment", "6 May 2030", ["20 May", "6 May"]),
    ],
)
def test_only_an_amendment_brings_the_deadline_forward(bench, project, role, date, in_force):
    later = f"Proposals are due on {date} at 12:00."
    bench.ingest(write(project, {"rfp.md": REQUEST, "z.md": later}), "bid")
    bench.documents.correct_role("bid", "z.md", role)
    due = [f for f in bench.documents.key_facts("bid") if f.label == "Proposals due"]
    live = [fact for fact in due if not fact.superseded]

    assert [fact.value.partition(" 203")[0] for fact in live] == in_force
    assert all(fact.conflict == (len(in_force) > 1) for fact in live)
