"""Renders the Jinja templates in this folder, for the Markdown and HTML exports."""

from collections.abc import Callable
from pathlib import Path

import jinja2

from codeloupe.codemap import presentation
from codeloupe.text.markdown import code_span


def render(name: str, escape: Callable[[str], str], **values: object) -> str:
    """`escape` is the template's `text` filter. An HTML template also escapes all else."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"text": escape, "code": code_span}
    return environment.get_template(name).render(presentation=presentation, **values)
