import json
import random
import re

import pytest

from codeloupe.reading.model import ReadOptions
from codeloupe.reading.reader import read
from tests.support.files import write


def reading(text, path="a.md"):
    return read(path, text.encode(), ReadOptions())


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Reply in ~~3~~5 days.", "Reply in 5 days."),
        ("Reply in ~3~5 days.", "Reply in 5 days."),
        ("Reply in <del>3</del><ins>5</ins> days.", "Reply in <ins>5</ins> days."),
        ("Reply in <S>3</S> 5 days.", "Reply in 5 days."),
        ('Reply in <span style="text-decoration: line-through">3</span>5.', "Reply in 5."),
        ("Keep ~~the **old** `a~~b` [link](x)~~ this.", "Keep this."),
        ("> One ~~two\n> three~~ four.", "> One \nfour."),
        ("# ~~Fax~~ Post", "# Post"),
        ("|a|b|\n|-|-|\n| ~~1~~2 | 3 |", "|a|b|\n|-|-|\n| 2 | 3 |"),
        ("<del>\n\nOne.\n\nTwo.\n\n</del>\n\nThree.", "\n" * 8 + "Three."),
        ("<s>a ~~b~~ c</s>d", "d"),
    ],
)
def test_struck_text_is_left_out_and_reported(source, shown):
    found = reading(source)
    assert found.parts[0].text == shown
    assert found.problems[0].startswith("struck-out text was left out: “")


@pytest.mark.parametrize(
    "source",
    [
        "It takes ~5 to ~10 ms, or ~5-~10, in ~/a:~/b.",
        "H~2~O, for 1~5 or 7~9 days.",
        "Write `~~a~~` or `<del>a</del>` or \\~~a\\~~.",
        "```\n~~a~~ <s>b</s>\n```\n\n    x = ~~a + ~~b~~\n",
        "~~~\ncode\n~~~\n",
        "One ~~two\n\nthree~~ four ~~ five ~~.",
        "|a|b|\n|-|-|\n| ~~1 | 2~~ |",
        "See https://example.test/~a/~b and [it](~c~).",
        "The <s> token opens a sentence, and <section>this</section> stays.",
    ],
)
def test_other_tildes_and_tags_stay(source):
    found = reading(source)
    assert (found.parts[0].text, found.problems) == (source, ())


def test_a_notebooks_prose_loses_struck_text_and_its_code_does_not():
    cells = [{"cell_type": kind, "source": "x = ~~a~~b"} for kind in ("code", "markdown")]
    found = reading(json.dumps({"cells": cells}), "a.ipynb")
    assert [part.text for part in found.parts] == ["x = ~~a~~b", "x = b"]
    assert found.problems == ("struck-out text was left out: “a” (cell 2).",)


@pytest.mark.parametrize("seed", range(20))
def test_each_number_is_on_its_line_or_in_the_report(seed):
    chance, numbers = random.Random(seed), iter(range(100, 999))
    lines, live, struck = [], [], []
    for _ in range(12):
        old, new = next(numbers), next(numbers)
        start = chance.choice(["", "- ", "> ", "## ", "\n"])
        mark = chance.choice(["~~{}~~", "~~{}~~ ", "<del>{}</del>", "~~**{}**~~ ", "~{}~"])
        lines += f"{start}within {mark.format(old)}{new} days".split("\n")
        live.append((len(lines), str(new)))
        struck.append(str(old))
    found = reading("\n".join(lines))
    shown = enumerate(found.parts[0].text.split("\n"), 1)
    assert [(at, n) for at, line in shown for n in re.findall(r"\d+", line)] == live
    assert re.findall(r"\d{3}", found.problems[0]) == struck


def test_struck_text_is_no_requirement_and_supports_no_claim(bench, project):
    spec = """# Requirements

- R1: The desk shall reply within ~~9~~5 days.
- R2: ~~The desk shall send a telex.~~

| ID | Requirement | Priority |
|---|---|---|
| R3 | ~~The desk shall keep a pager.~~ | Must |
| R4 | The desk shall keep a log. | Must |
"""
    bench.ingest(write(project.parent / "past", {"work.md": "# Work\n\nWe ran a desk.\n"}))
    report = bench.ingest(write(project, {"spec.md": spec}), "spec")
    assert "“The desk shall send a telex.” (line 4)" in report.skipped[0].reason
    assert [found.id for found in bench.requirements("spec")] == ["R1", "R4"]
    assert "telex" not in repr(bench.analyse_rfp("spec", "all"))
    claims = [f"The desk shall reply within {n} days [spec.md]." for n in (5, 95, 9)]
    verdicts = [bench.verify(claim).sentences[0].verdict for claim in claims]
    assert verdicts == ["unconfirmed", "unsupported", "unsupported"]
