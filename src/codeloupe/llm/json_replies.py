"""Reading JSON as models write it."""

import re

import json_repair

_STRING_OR_BRACKET = re.compile(
    r""""(?:\\.|[^"\\])*+"?|(?<=[{\[,:])\s*+'(?:\\.|[^'\\])*+'?|(?P<bracket>[][{}])""", re.DOTALL
)


def loose_json(text: str) -> object:
    """The first JSON value in a reply, whatever its fences, quotes or missing brackets."""
    start = _from_first_value(text)
    try:
        value = json_repair.loads(start)
    except (RecursionError, ValueError):
        return None
    # Several objects in a row are mended into a list.
    return value[0] if start.startswith("{") and isinstance(value, list) and value else value


def is_unclosed(text: str) -> bool:
    """Whether the reply ends inside its first JSON value, which `loose_json` would hide."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(_from_first_value(text)):
        if bracket := token["bracket"]:
            depth += 1 if bracket in "[{" else -1
            if not depth:
                return False
    return depth > 0


def _from_first_value(text: str) -> str:
    is_list = text.lstrip("`json \n").startswith("[") or "{" not in text
    return "".join(text.partition("[" if is_list else "{")[1:])
