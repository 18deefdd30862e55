"""The map as an onboarding guide in Markdown."""

from codeloupe.codemap.exports.mermaid import to_mermaid
from codeloupe.codemap.exports.templates import render
from codeloupe.codemap.model import Overview
from codeloupe.text.markdown import escape_line


def to_markdown(overview: Overview) -> str:
    diagram = to_mermaid(overview.top_layer())
    return render("guide.md.jinja", escape_line, overview=overview, diagram=diagram)
