"""A page or template is parsed as JavaScript: its scripts and its `onclick` and like handlers."""

import re
from dataclasses import replace

import tree_sitter_html
from tree_sitter import Language

from codeloupe.languages.grammar import blanked
from codeloupe.languages.javascript.grammar import GRAMMAR as JAVASCRIPT_GRAMMAR
from codeloupe.languages.markup import Script, attribute_parts, nodes_of

PLACEHOLDER = "$$"
"""Begins the name that stands for a template's value: `{{ user.id }}` is `$$_user_id___`."""

_HTML = Language(tree_sitter_html.language())
_HAS_CODE = re.compile(rb"""<script|\son[a-z]+=["']""", re.IGNORECASE)
_DIRECTIVE = re.compile(
    rb"(?P<value>\{\{(?![#/]|else\b).{0,300}?\}\}+|<%[=-].{0,300}?%>)"
    rb"|(?s:\{%.{0,500}?%\}|<%.{0,2000}?%>)|\{\{.{0,300}?\}\}"
)


def _without_directive(found: re.Match[bytes]) -> bytes:
    if not found["value"]:
        return blanked(found[0])
    return PLACEHOLDER.encode() + re.sub(rb"\W", b"_", found[0][len(PLACEHOLDER) :])


def _as_script(source: bytes) -> bytes:
    if not _HAS_CODE.search(source):
        return blanked(source)
    source = _DIRECTIVE.sub(_without_directive, source)
    script = Script(source)
    for node in nodes_of(_HTML, source):
        if node.type == "script_element":
            script.element(node)
        elif node.type == "attribute":
            name, value = attribute_parts(node)
            if value and name.lower().startswith(b"on") and b"(" in (value.text or b""):
                script.copy(*value.byte_range, b";{", b"}")
    return bytes(script)


GRAMMAR = replace(JAVASCRIPT_GRAMMAR, simplify=_as_script, is_embedded=True)
