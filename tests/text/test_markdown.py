import pytest
from markdown_it import MarkdownIt

from codeloupe.text import markdown

PARSER = MarkdownIt().enable(["table", "strikethrough"])
AWKWARD = [
    "![a](http://x/a.png) [b](c) <img src=x> <http://x>",
    "\\![a]\\(b) \\<b>",
    "**a** _b_ ~~c~~ &amp; `d` ``` | e \\",
    "[a]: http://x",
]


def inline_tokens(text):
    return PARSER.parse(text)[1].children


@pytest.mark.parametrize("text", AWKWARD)
@pytest.mark.parametrize("escape", [markdown.escape, markdown.escape_all])
def test_escaped_text_renders_as_itself(escape, text):
    assert [(t.type, t.content) for t in inline_tokens(escape(text))] == [("text", text)]


@pytest.mark.parametrize("text", AWKWARD)
def test_the_light_escapes_leave_no_link_image_or_html(text):
    for escaped in (markdown.escape_links(text), markdown.escape_line(text, links_only=True)):
        assert not {t.type for t in inline_tokens(escaped)} & {"image", "link_open", "html_inline"}


def test_a_line_keeps_its_code_spans():
    assert markdown.escape_line("use `a_b`\n or *c*") == "use `a_b` or \\*c\\*"


@pytest.mark.parametrize("text", AWKWARD)
def test_code_holds_any_text(text):
    assert [(t.type, t.content) for t in inline_tokens(markdown.code_span(text))] == [
        ("code_inline", text)
    ]
    block = f"{text}\n```\n{text}"
    assert [t.content for t in PARSER.parse(markdown.code_block(block))] == [f"{block}\n"]


def test_an_escaped_bar_stays_in_its_cell():
    tokens = PARSER.parse(markdown.table(["A"], [[markdown.escape("x | y")]]))
    assert [t.children[0].content for t in tokens if t.type == "inline"] == ["A", "x | y"]
