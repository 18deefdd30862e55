"""The map as one HTML file, which has no script and loads nothing."""

from collections.abc import Sequence
from html import escape

from markupsafe import Markup

from codeloupe.codemap.exports.svg import STYLE, Colouring, to_svg
from codeloupe.codemap.exports.templates import render
from codeloupe.codemap.model import Layer, Overview
from codeloupe.text.markdown import CODE_SPAN


def to_html(overview: Overview, layers: Sequence[Layer]) -> str:
    """`layers` holds the layer under each component."""
    return render(
        "page.html.jinja",
        _with_code_tags,
        overview=overview,
        top=overview.top_layer(),
        layers=layers,
        style=Markup(STYLE.read_text(encoding="utf-8")),
        draw=lambda layer, by, anchor: Markup(to_svg(layer, Colouring(by), anchor=anchor)),
    )


def _with_code_tags(text: str) -> Markup:
    return Markup(CODE_SPAN.sub(r"<code>\2</code>", escape(text)))
