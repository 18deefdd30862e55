"""Handlers of captures, and special forms, that several dialects use."""

import re
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import child, parts
from codeloupe.languages.facts import EXTENSION, WILDCARD, Declaration, Op
from codeloupe.languages.scopes import ScopeKind

# The fixed end of a path. What stands before it may be computed, as in `"$DIR/lib.sh"`.
_PATH = re.compile(r"""(?<![\w$.-])/?([\w.-][\w./+-]*)["'>)\s]*$""")
_KEYWORDS = re.compile(r"^\s*(?:(?:import|use|static|function|const)\s+)+|;\s*$")
_SEPARATOR = re.compile(r"\s*[.\\]\s*")
_RENAMING = re.compile(r"\s+as\s+|\s*=>\s*")


def include(binder: Binder, node: Node, ending: str = "") -> None:
    """Import a file by its path. `ending` is what the language adds to a path that lacks it."""
    builder = binder.builder
    if path := _PATH.search(builder.text(node)[-300:]):
        specifier = path[1].removesuffix(ending) + ending
        binder.imported(node, "", partial(builder.add, Op.IMPORT, specifier))


def import_names(binder: Binder, node: Node) -> None:
    """Import by name: `a.B`, `a.*`, `a.B as C` and `a.{B, C => D}`, with dots or backslashes."""
    builder = binder.builder
    prefix, _, group = _KEYWORDS.sub("", builder.text(node)).rstrip("} \n").rpartition("{")
    for item in group.split(","):
        path, *alias = _RENAMING.split(_KEYWORDS.sub("", item).strip())
        names = [name for name in _SEPARATOR.split(prefix.strip() + path) if name]
        if not path or not names:
            continue
        name = WILDCARD if names[-1] in ("*", "_") else (*alias, names[-1])[0]
        value = partial(
            builder.path, builder.add(Op.IMPORT), names[: -1 if name == WILDCARD else None]
        )
        binder.imported(node, name, value)


def decorator(binder: Binder, node: Node) -> None:
    """Record a name that is called with no brackets, such as a bare decorator."""
    builder = binder.builder
    name = builder.name_node(node) or node
    binder.later(
        lambda: binder.called(name, builder.text(name), builder.call(builder.value(node), []))
    )


def variadic(binder: Binder, node: Node) -> None:
    """Bind the parameter `name ...Type` or `Type... name` to a list of that type."""
    builder = binder.builder
    name = child(node, "name") or child(parts(node)[-1], "name")
    written = builder.text(child(node, "type") or child(node, -2))

    def value() -> int:
        return builder.instance(builder.type_from(f"[]{written}", node.start_byte))

    if name:
        binder.bind_target(name, "parameter", value)


def extends(binder: Binder, node: Node) -> None:
    """Make the function around a type node an extension method of that type."""
    builder, frame = binder.builder, binder.scopes.around(node).frame
    if frame.kind is not ScopeKind.FUNCTION:
        return
    function, holder = builder.declarations[frame.declaration], len(builder.declarations)
    builder.declarations.append(Declaration("", "", EXTENSION, 0, function.parent))
    binder.extend(holder, partial(builder.type, node))
    binder.member(holder, function.name, partial(builder.declared, frame.declaration))
    if frame.outer and frame.outer.kind is not ScopeKind.TYPE:
        frame.receiver, frame.extension = partial(builder.declared, holder), holder


def coalescing(builder: Builder, node: Node) -> int | None:
    """Of the binary operators, only `??` gives one of its operands."""
    return None if builder.text(child(node, "operator")) == "??" else builder.literal
