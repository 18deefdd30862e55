import pytest

from tests.requirements.documents import extracted, ingested, word

BRIEF = """\
# Bike hire: product brief

Riders have asked for an app.

## Why now
The kiosks break in winter.

## Unlocking
A rider scans the code on the frame. The lock opens at once. This is what rivals do.

- Reserve a bike for ten minutes
- **Out of scope:**
  - Cargo bikes for hire

| Case | Behaviour |
|---|---|
| Flat battery | The bike is hidden |

**Nice to have**

- Dark mode

**Next steps**

- Book a room for the review
"""
EMAIL = """\
Hello,

We tried the demo last week. These are the things we need:

- Invoices as PDF
- Works on a tablet

We would also like a weekly summary. Make sure that prices include tax. I need to ask my boss.
"""


def levels(requirements):
    return [(requirement.statement, requirement.level) for requirement in requirements]


def test_in_a_brief_what_is_said_of_the_product_counts(bench, project):
    assert levels(extracted(bench, project, {"hire.md": BRIEF})) == [
        ("A rider scans the code on the frame.", "must"),
        ("The lock opens at once.", "must"),
        ("Reserve a bike for ten minutes", "must"),
        ("Flat battery | The bike is hidden", "must"),
        ("Dark mode", "may"),
    ]


def test_in_an_email_what_is_asked_for_counts(bench, project):
    assert levels(extracted(bench, project, {"mail.txt": EMAIL})) == [
        ("Invoices as PDF", "must"),
        ("Works on a tablet", "must"),
        ("We would also like a weekly summary.", "should"),
        ("Make sure that prices include tax.", "must"),
    ]


def test_a_trackers_export_gives_its_stories_and_other_data_gives_nothing(bench, project):
    files = {
        "jira.csv": "Key,Type,Summary\nAB-1,Story,Print a label\nAB-2,Bug,Totals are wrong\n",
        "roles.csv": "ID,As a,I want to,So that\nUS-1,clerk,merge cases,work is saved\n",
        "shops.csv": "No,Name,Town\n1,The corner shop,Elm\n2,Fruit and nuts,Oak\n",
    }
    found = extracted(bench, project, files)
    assert [(r.id, r.level) for r in found] == [("AB-1", "must"), ("US-1", "should")]
    assert all(part in found[1].text for part in ("clerk", "merge cases", "work is saved"))


def test_past_work_that_lists_its_features_is_still_experience(bench, project):
    built = "# Depot\n\n## Features\n- Prints parcel labels\n- Tracks every van\n- Plans routes\n"
    ingested(bench, project / "past", {"depot.md": built})
    ingested(bench, project / "rfp", {"rfp.md": "The system shall print parcel labels."})
    [study] = bench.analyse_rfp("rfp", sources=["past"]).case_studies
    assert [match.evidence[0].text for match in study.matches] == ["Prints parcel labels"]


def test_a_priority_in_the_first_column_is_no_id(bench, project):
    [found] = extracted(bench, project, {"wants.csv": "Prio,What,Ref\nP2,Bulk import of users,7\n"})
    assert (found.id, found.level) == ("7", "should")


@pytest.mark.parametrize(
    ("lead_in", "items"),
    [
        ("The system must:", ["Export invoices as PDF", "Send a weekly summary", "Run offline"]),
        ("The system shall:", ["record each loan;", "send a reminder; and", "block a debtor."]),
        ("These are the things we need:", ["Invoices as PDF", "Dark mode", "Works on a tablet"]),
        (
            "The Supplier shall provide the following services:",
            ["Migration of all records.", "Training for library staff."],
        ),
    ],
)
def test_a_list_needs_no_bullets_under_a_lead_in(bench, project, lead_in, items):
    lines = [lead_in, *items]
    files = {
        "close-spec.txt": "\n".join(lines),
        "spaced-spec.txt": "\n\n".join(lines),
        "word-spec.docx": word(*(("Normal", line) for line in lines)),
    }
    assert [found.text for found in extracted(bench, project, files)] == items * len(files)


def test_a_wrapped_sentence_after_a_colon_is_no_list(bench, project):
    text = "One rule holds:\nthe system must send each report to the\nCouncil within a day."
    [found] = extracted(bench, project, {"spec.txt": text})
    assert found.statement == "the system must send each report to the Council within a day."
