"""A Vue component is parsed as TypeScript: its scripts, and the expressions of its template."""

import re
from dataclasses import replace
from itertools import pairwise

import tree_sitter_html
from tree_sitter import Language, Node

from codeloupe.languages.grammar import blanked
from codeloupe.languages.markup import Script, attribute_parts, nodes_of
from codeloupe.languages.typescript.grammar import GRAMMAR as TYPESCRIPT_GRAMMAR

_HTML = Language(tree_sitter_html.language())
# HTML's grammar would take a `<` in an interpolation for the start of a tag.
_INTERPOLATION = re.compile(rb"\{\{(?:(?!\{\{|</).)*?\}\}", re.DOTALL)
_LOOP = re.compile(rb"(.+?)\s(?:in|of)\s(.+)", re.DOTALL)


def _as_script(source: bytes) -> bytes:
    script = Script(source)
    markup = _INTERPOLATION.sub(lambda found: found[0].replace(b"<", b"_"), source)
    for node in nodes_of(_HTML, markup):
        if node.type == "script_element":
            script.element(node)
        elif node.type in ("start_tag", "self_closing_tag") and node.named_children:
            script.component(node.named_children[0])
        elif node.type == "attribute":
            _directive(script, source, node)
        elif node.type == "element":
            _interpolations(script, markup, node)
    return bytes(script)


def _interpolations(script: Script, markup: bytes, element: Node) -> None:
    """They lie between the tags, where `&&` and `>` may split the text into several nodes."""
    tags = [n for n in element.children if n.type.endswith(("tag", "element", "comment"))]
    for before, after in pairwise(tags):
        for found in _INTERPOLATION.finditer(markup, before.end_byte, after.start_byte):
            script.copy(found.start() + 2, found.end() - 2, b";[", b"];")


def _directive(script: Script, source: bytes, attribute: Node) -> None:
    name, value = attribute_parts(attribute)
    if not value or not name.startswith((b":", b"@", b"v-")) or name.startswith(b"v-slot"):
        return
    start, end = value.byte_range
    code = source[start:end]
    if name == b"v-for":
        if loop := _LOOP.fullmatch(code):
            names = loop[1].replace(b"(", b" ").replace(b")", b" ")
            gap = blanked(code[loop.end(1) : loop.start(2)])
            script.write(start - 2, b";[" + names + gap[:1] + b"]=" + gap[3:] + loop[2])
            script.write(end, b";")
        return
    is_statement = name.startswith((b"@", b"v-on:")) and (b";" in code or code.startswith(b"if"))
    script.copy(start, end, *((b";{", b"}") if is_statement else (b";[", b"]")))
    script.write(end + 1, b";")


GRAMMAR = replace(TYPESCRIPT_GRAMMAR, simplify=_as_script, is_embedded=True)
