"""A Svelte component is parsed as TypeScript: its scripts, and the expressions of its markup."""

import re
from dataclasses import replace

import tree_sitter_svelte
from tree_sitter import Language, Node

from codeloupe.languages.markup import Script, nodes_of
from codeloupe.languages.typescript.grammar import GRAMMAR as TYPESCRIPT_GRAMMAR

_SVELTE = Language(tree_sitter_svelte.language())
_BLOCKS = ("if_start", "else_if_start", "key_start", "html_tag", "render_tag", "const_tag")
_AWAITED = re.compile(rb"\s(?:then|catch)\b")
_ITEM = re.compile(rb"[\w$]+|\{[^}]*\}|\[[^]]*\]")


def _as_script(source: bytes) -> bytes:
    script = Script(source)
    for node in nodes_of(_SVELTE, source):
        if node.type == "script_element":
            script.element(node)
        elif node.type in ("start_tag", "self_closing_tag") and node.named_children:
            script.component(node.named_children[0])
        elif node.type == "attribute_name" and (node.text or b"").startswith(b"use:"):
            _action(script, node)
        elif code := [part for part in node.named_children if part.type == "svelte_raw_text"]:
            _tag(script, source, node, code)
    return bytes(script)


def _action(script: Script, name: Node) -> None:
    """`use:tip` hands the function `tip` to the element."""
    function = (name.text or b"").removeprefix(b"use:")
    if function.isalnum():
        script.write(name.start_byte, b";[%b];" % function)


def _tag(script: Script, source: bytes, tag: Node, code: list[Node]) -> None:
    """`tag` is anything in braces."""
    start, end = code[0].byte_range
    if tag.type == "each_start":
        item = _ITEM.match(code[-1].text or b"") if len(code) > 1 else None
        if item and tag.start_point.row == tag.end_point.row:
            script.write(tag.start_byte, b";[%b]=%b;" % (item[0], source[start:end]))
        else:
            script.write(tag.start_byte, b";")
            script.copy(start, end)
            script.write(tag.end_byte - 1, b";")
    elif tag.type == "await_start":
        rest = _AWAITED.search(source, start, end)
        script.copy(start, rest.start() if rest else end, b";")
        script.write(tag.end_byte - 1, b";")
    elif tag.type in _BLOCKS:
        script.write(tag.start_byte, b";")
        script.copy(start, tag.end_byte - 1, after=b";")
    elif tag.type in ("expression", "attribute_name"):
        # A value in brackets counts as passed on. In text there is room only for a block.
        is_value = source[tag.start_byte - 1] == ord("=") or tag.type == "attribute_name"
        script.copy(
            tag.start_byte + 1, tag.end_byte - 1, *((b"[", b"]") if is_value else (b"{", b"}"))
        )
        if is_value:
            script.write(tag.start_byte - 1, b";")
            script.write(tag.end_byte, b";")


GRAMMAR = replace(TYPESCRIPT_GRAMMAR, simplify=_as_script, is_embedded=True)
