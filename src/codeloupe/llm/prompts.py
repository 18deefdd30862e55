"""Prompts are templates. A variable that is missing is an error, not a blank."""

import functools

import jinja2


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("codeloupe.llm"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )


def render(name: str, **values: object) -> str:
    return _templates().get_template(f"{name}.jinja").render(values).strip()
