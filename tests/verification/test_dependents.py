import pytest

from codeloupe.evidence import Excerpt
from codeloupe.verification.dependents import without_dependents
from codeloupe.verification.model import Form, Sentence, Verdict

FORMS = {"-": Form.ITEM, "#": Form.HEADING}


def sentence(line):
    """A leading "!" marks one that failed, and a trailing "@" one that cites another file."""
    text = line.strip("!@")
    path = "other.py" if line.endswith("@") else "app.py"
    return Sentence(
        text=text.lstrip("-# "),
        form=FORMS.get(text[0], Form.PROSE),
        citations=(Excerpt(source="app", path=path, start_line=1, end_line=9, text=""),),
        verdict=Verdict.UNSUPPORTED if line[0] == "!" else Verdict.UNCONFIRMED,
    )


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        (
            ["Hooks run first.", "!Handlers run last.", "Those run in reverse.", "Views run."],
            [0, 3],
        ),
        (["Hooks run first.", "!Handlers run last.", "The app sorts these.", "It logs."], [0]),
        (["!A guest is refused.", "Otherwise the door opens."], []),
        (["The lease is long.", "!The deposit is high.", "It is refundable."], [0]),
        (["The lease is long.", "!The deposit is high.@", "It can be renewed."], [0, 2]),
        (["`pay` charges.", "!It retries.", "It logs the charge."], [0, 2]),
        (["!`pay` charges.", "!It retries.", "It logs the charge."], []),
        (["!`pay` charges.", "`this` is bound.", "Those who pay get a code."], [1, 2]),
        (["Fees are due.", "Two cases are free:", "!- Returns.", "Codes expire."], [0, 3]),
        (["These are free:", "!- Returns.", "- Letters."], [0, 2]),
        (["!Nobody pays for:", "- returns", "- Letters cost 2 EUR."], [2]),
        (["# Fees", "Fees are waived for:", "!- returns", "# Codes", "Codes expire."], [3, 4]),
    ],
)
def test_what_depends_on_a_removed_sentence_goes_with_it(lines, kept):
    found = without_dependents([sentence(line) for line in lines])
    assert [at for at, each in enumerate(found) if each.is_kept] == kept
    assert all(each.is_kept or each.is_removed for each in found)
    assert [each.is_failed for each in found] == [line[0] == "!" for line in lines]
