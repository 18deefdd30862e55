"""The onboarding guide in Markdown, and the whole map as one HTML file."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

import jinja2
from markupsafe import Markup

from codeloupe.codemap.computed_map import top_layer
from codeloupe.codemap.exports import reading
from codeloupe.codemap.exports.diagrams import mermaid
from codeloupe.codemap.exports.drawing import STYLE, Colouring, drawing
from codeloupe.codemap.model import Layer, Overview
from codeloupe.verification.markup import escaped_line
from codeloupe.verification.sentences import CODE_SPAN, code_span

_ACTIVE_IN_MARKDOWN = re.compile(r"[\\`*_\[\]<>|$&~#]")


def guide(overview: Overview) -> str:
    template = _environment(html=False).get_template("guide.md.jinja")
    return template.render(overview=overview, diagram=mermaid(top_layer(overview)))


def page(overview: Overview, layers: Sequence[Layer]) -> str:
    """`layers` holds the layer under each component. The file has no script and loads nothing."""
    template = _environment(html=True).get_template("page.html.jinja")
    return template.render(
        overview=overview,
        top=top_layer(overview),
        layers=layers,
        style=Markup(STYLE.read_text(encoding="utf-8")),
        draw=lambda layer, by, anchor: Markup(drawing(layer, Colouring(by), anchor=anchor)),
    )


def _environment(html: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=html,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["say"] = reading
    environment.filters |= {"text": _html if html else _markdown, "code": code_span}
    return environment


def _html(text: str) -> Markup:
    return Markup(CODE_SPAN.sub(r"<code>\2</code>", escape(text)))


def _markdown(text: str) -> str:
    """Code spans stay, and nothing else can become markup."""
    return escaped_line(text, _ACTIVE_IN_MARKDOWN)
