import random

from markdown_it import MarkdownIt

from codeloupe.answering.markdown import answer_text, conversation_markdown, table_text
from codeloupe.answering.model import Answer, Row, Table, by_file
from codeloupe.answering.prompting import Prompt, fit
from codeloupe.evidence import Excerpt
from codeloupe.llm.prompts import Prompts
from codeloupe.verification.model import Form, taken


def turn(question, subject="", **fields):
    fields = {"status": "answered", "intent": "search", "text": "", "lead": "Yes."} | fields
    return Answer(question=question, resolved=question, subject=subject, **fields)


def lines(first, last, source="mine", path="a.py"):
    text = "\n".join(f"line {number}" for number in range(first, last + 1))
    return Excerpt(source=source, path=path, start_line=first, end_line=last, text=text)


def test_the_budget_drops_old_history_then_weak_samples_and_never_the_question():
    sources = ["sample", "mine", "mine", "sample", "mine"]
    evidence = {n: lines(1, 40, source, f"{n}.py") for n, source in enumerate(sources, 1)}
    prompt = Prompt(
        templates=Prompts(),
        question="Why?",
        resolved="Why?",
        history=(turn("old"), turn("recent")),
        evidence=evidence,
        samples=frozenset({"sample"}),
    )

    assert fit(prompt, 10_000) == prompt
    fitted = fit(prompt, 520)
    assert fitted.dropped[:7] == (
        "the earlier question “old”",
        "sample: 4.py:1-40",
        "mine: 5.py:1-40",
        "the earlier question “recent”",
        "mine: 3.py:1-40",
        "mine: 2.py:1-40",
        "the second half of sample: 1.py:1-40",
    )
    assert "Question: Why?" in fitted.messages()[-1].text
    assert fit(prompt, 50) is None


def test_ranges_that_touch_are_merged_by_file():
    other = lines(1, 2, path="b.py")
    files = by_file([lines(4, 9), other, lines(1, 3), lines(5, 6), lines(20, 21)])
    assert [file.places for file in files] == [(lines(1, 9), lines(20, 21)), (other,)]


def test_no_text_becomes_an_image_a_link_or_a_tag_in_an_export():
    rng = random.Random(11)
    bits = [
        "![a](http://x.test)",
        "<img src=x>",
        "[a]: http://x.test",
        "`",
        "``",
        "```",
        "\\",
        "**",
        "!",
        "|",
        " ",
        "a",
    ]
    for _ in range(1000):
        first, second = ("".join(rng.choices(bits, k=5)) for _ in range(2))
        cited = lines(1, 1, path="".join(rng.choices([*bits, "\n\n"], k=3)) + ".md")
        sentences = [taken(text, rng.choice(list(Form)), cited) for text in (first, second)]
        table = Table((first, second), (Row(first, ((sentences[0],), tuple(sentences))),))
        text = f"{answer_text('', sentences)}\n\n{table_text(table)}"
        answer = turn(second, text=text, citations=(cited,))
        markdown = conversation_markdown([answer])
        rendered = MarkdownIt().enable("table").render(markdown)
        assert "<img" not in rendered and "<a " not in rendered, markdown
