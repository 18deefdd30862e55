"""The names in a syntax tree: those that code reads, those that it binds, and its imports."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from codeloupe.languages.grammar import text_of
from codeloupe.requirements.reviews.fingerprints.tokens import Span, is_comment, is_string

SELF = "self"
UNKNOWN = "?"
"""The qualifier of a member of something that has no name, such as the result of a call."""

_RECEIVERS = frozenset({"self", "this", "cls", "Self", "static", "super", "parent", "base"})
_ACCESSORS = frozenset({".", "::", "->", "?.", "?->", "&.", "\\"})
_NAME = re.compile(r"[@$#]{0,2}([^\W\d]\w*)")
_KEY = re.compile(r"""[:'"`@]*(?:\$\{)?([^\W\d][\w-]*(?:[.:][\w-]+)*?)(?::[^}]*})?[}'"`]*""")
_INTERPOLATED = re.compile(r"[${]([A-Z][A-Z\d_]+)\b")
_TARGET_FIELDS = ("name", "left", "declarator", "pattern", "property", "key")
_MEMBER_ACCESS = frozenset(
    {
        *("attribute", "member_expression", "member_access_expression", "field_access"),
        *("navigation_expression", "field_expression", "selector_expression", "call"),
        *("scoped_property_access_expression", "qualified_identifier", "scope_resolution"),
    }
)
_SUBSCRIPTS = frozenset({"subscript", "subscript_expression", "element_reference"})
_RENAMES = ("as", "=>", ":")


class Use(NamedTuple):
    """`qualifier.name`, or a bare name, which is read at byte `at`."""

    name: str
    qualifier: str
    at: int
    is_called: bool = False
    is_qualifier: bool = False
    is_string: bool = False
    """The whole of a string, which may be the key of a setting."""


class Imported(NamedTuple):
    """`original` from `module`, by a statement on `lines`."""

    original: str
    module: str
    lines: range


def uses_in(nodes: Iterable[Node]) -> Iterator[Use]:
    leaves = list(_leaves(nodes))
    texts = [text_of(leaf) for leaf in leaves]
    for at, (leaf, text) in enumerate(zip(leaves, texts, strict=True)):
        if is_string(leaf) or leaf.type == "simple_symbol":
            if key := _KEY.fullmatch(text[:200]):
                yield Use(key[1], "", leaf.start_byte, is_string=True)
            yield from (Use(name, "", leaf.start_byte) for name in _INTERPOLATED.findall(text))
        elif leaf.type == "preproc_arg":
            yield from (Use(name, "", leaf.start_byte) for name in _NAME.findall(text))
        elif (name := _name_of(leaf)) and not _is_label(leaf):
            following = texts[at + 1] if at + 1 < len(texts) else ""
            qualifier = SELF if text[0] == "@" else _qualifier(texts, at)
            yield Use(name, qualifier, leaf.start_byte, following == "(", following in _ACCESSORS)


def bound_by(node: Node) -> Iterator[tuple[str, str]]:
    """The name and qualifier of each thing that a declaration or an assignment gives a value."""
    waiting = [node]
    while waiting:
        target = waiting.pop()
        if target.type in _MEMBER_ACCESS:
            yield from ((use.name, use.qualifier) for use in list(uses_in([target]))[-1:])
        elif is_string(target):
            yield text_of(target).strip("'\""), ""
        elif not target.child_count:
            if name := _name_of(target):
                yield name, SELF if text_of(target)[0] == "@" else ""
        else:
            waiting += reversed(_targets(target))


def imported_by(node: Node) -> dict[str, Imported]:
    """By local name, what an import statement or a declaration with `require` brings in."""
    lines = range(node.start_point.row + 1, node.end_point.row + 2)
    fields = map(node.child_by_field_name, ("module_name", "source", "value"))
    origin = next(filter(None, fields), None)
    module = text_of(origin) if origin else ""
    if node.type == "import_spec" and (path := node.child_by_field_name("path")):  # Go
        package = text_of(path).strip('"').rpartition("/")[2]
        alias = node.child_by_field_name("name")
        return {text_of(alias) if alias else package: Imported(package, text_of(path), lines)}
    leaves = list(_leaves(child for child in node.children if child != origin))
    texts = ["", "", *map(text_of, leaves), ""]
    found, path_so_far = {}, ""
    for at, leaf in enumerate(leaves, 2):
        name, following = _name_of(leaf), texts[at + 1]
        if name and following in _ACCESSORS:
            path_so_far += f"{name}."
        elif name and following == "=" and not origin:  # C#: using Alias = Some.Type;
            return {name: Imported(texts[-3], "".join(texts[at + 2 : -2]), lines)}
        elif name and following not in _RENAMES:
            original = texts[at - 2] if texts[at - 1] in _RENAMES else name
            found[name] = Imported(original, module or path_so_far, lines)
        elif texts[at] == "*" and following not in _RENAMES:
            found[f"*{lines.start}"] = Imported("*", module or path_so_far, lines)
    return found


def _leaves(nodes: Iterable[Node]) -> Iterator[Node]:
    """In order, without comments. A string comes whole, and then any code within it."""
    waiting = [(node, False) for node in nodes][::-1]
    while waiting:
        node, in_string = waiting.pop()
        if is_comment(node) or (in_string and not node.child_count and not _is_name(node)):
            continue
        if is_string(node) or not node.child_count:
            yield node
        waiting += ((child, is_string(node)) for child in reversed(node.children))


def _is_name(node: Node) -> bool:
    return node.type.endswith(("identifier", "name"))


def _name_of(leaf: Node) -> str:
    found = _NAME.fullmatch(text_of(leaf)) if leaf.is_named else None
    return found[1] if found and not leaf.type.endswith(("content", "fragment", "text")) else ""


def _is_label(leaf: Node) -> bool:
    """The name of a keyword argument, or a key in an object literal."""
    parent = leaf.parent
    is_first = parent is not None and Span.of(parent).start == leaf.start_byte
    return is_first and parent is not None and parent.type in ("keyword_argument", "pair")


def _qualifier(texts: list[str], at: int) -> str:
    at -= at > 0 and texts[at - 1] == "$"
    if at < 2 or texts[at - 1] not in _ACCESSORS:
        return ""
    before = _NAME.fullmatch(texts[at - 2])
    if before is None:
        return UNKNOWN
    return SELF if before[1] in _RECEIVERS else before[1]


def _targets(node: Node) -> list[Node]:
    """The children of a declaration or a pattern that lead to the names which it binds."""
    children = [child for child in node.named_children if not is_comment(child)]
    if node.type in _SUBSCRIPTS:
        return children[:1]
    if node.type == "pair_pattern":
        return children[1:]
    for field in _TARGET_FIELDS:
        if found := node.children_by_field_name(field):
            return found[:1] if node.type.endswith("parameter") else found
    if node.type.endswith(("pattern", "_list", "tuple", "multi_variable_declaration")):
        return children
    is_target = ("identifier", "name", "variable_declaration", "string", "assignable_expression")
    return [child for child in children if child.type.endswith(is_target)][:1] or (
        children[:1] if node.type.endswith(("assignable_expression", "declarator")) else []
    )
