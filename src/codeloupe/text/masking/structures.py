"""Secrets whose name is in another field, element or line: YAML, JSON, XML and Terraform."""

import re
from collections.abc import Iterator

from codeloupe.text.masking.formats import is_encoded_text
from codeloupe.text.masking.names import Kind, kind_of
from codeloupe.text.masking.values import (
    REACH,
    Span,
    is_reference,
    is_secret,
    looks_like_password,
    read_value,
)

_ELEMENT = re.compile(
    r"<(?P<tag>[\w:.-]{1,80}+)(?P<attributes>[^<>]{0,300}+)>\s{0,100}+(?:<!\[CDATA\[)?"
    r"(?P<text>[^<\r\n]{1,400}?)(?:\]\]>)?\s{0,100}+</(?P=tag)>"
)
_FIELD = re.compile(
    r"""(?<![\w./-])(?:(?P<name>(?i:(?:parameter|param-|env-entry-|android:|option_?)?(?:name|key))|variable)"""
    r"""|(?i:(?:parameter|param-|env-entry-|android:|default_?|secure)?value|default)|(?<=<)string)"""
    r"""(?:["']?[ ]{0,20}+(?:=>|[:=>])|(?<=variable)(?= "))[ ]{0,20}+"""
)
_NAME = re.compile(r"""["']?([\w./:-]{1,120}+)""")
_NEXT_ITEM = re.compile(r"\n[ \t]*+- |\}|/>|</(?:property|evidence|source_file)>")
_YAML_LINE = re.compile(
    r"""^(?P<indent>[ \t]*+(?:-[ ]++)?)"""
    r"""(?:["']?(?P<key>[\w./-]{1,120}+)["']?:(?:[ \t]++|(?=\r?$)))?"""
    r"(?P<rest>[^\r\n]*+)",
    re.MULTILINE,
)
_OPENS_BLOCK = re.compile(r"(?:(?P<scalar>[|>][-+]?\d?)|[{\[])?\s*(?:#.*)?")
_DOCUMENT_BREAK = re.compile(r"^(?:---|</?(?:evidence|source_file)\b)", re.MULTILINE)
_KIND = re.compile(r"""\bkind"?: "?(\w+)""")


def find(text: str) -> Iterator[Span]:
    yield from _elements(text)
    yield from _name_value_pairs(text)
    start = 0
    for end in (*(mark.start() for mark in _DOCUMENT_BREAK.finditer(text)), len(text)):
        yield from _nested_values(text, start, end)
        start = end


def _elements(text: str) -> Iterator[Span]:
    for element in _ELEMENT.finditer(text):
        named = re.search(r"""\b(?:name|key)=["']([^"']{1,120})""", element["attributes"])
        name = named[1] if named else element["tag"]
        is_plist_key = name.lower() == "key"
        if not is_plist_key and is_secret(element["text"], kind_of(name), name):
            yield element.span("text")


def _name_value_pairs(text: str) -> Iterator[Span]:
    """Pair each `value` or `default` field with the `name` field of the same item."""
    fields = list(_FIELD.finditer(text))
    for at, field in enumerate(fields):
        if field["name"] or not (value := read_value(text, field.end())):
            continue
        neighbours = [*fields[max(0, at - 1) : at], *fields[at + 1 : at + 2]]
        names = (_name_in(text, other) for other in neighbours if _same_item(text, field, other))
        if (name := next(names, None)) is not None:
            is_code = not value.quoted and re.search(r"[(\[]|^[a-z_]+[._][a-z_.]+$", value.text)
            if not is_code and is_secret(value.text, kind_of(name), name):
                yield value.span
        elif field[0].startswith("value:") and is_secret(value.text, Kind.KEY):
            yield value.span  # the excerpt may have cut its name off


def _same_item(text: str, value: re.Match[str], other: re.Match[str]) -> bool:
    start, end = sorted((value.start(), other.start()))
    return bool(other["name"]) and end - start < REACH and not _NEXT_ITEM.search(text, start, end)


def _name_in(text: str, field: re.Match[str]) -> str:
    return name[1] if (name := _NAME.match(text, field.end())) else ""


def _nested_values(text: str, start: int, end: int) -> Iterator[Span]:
    """Values indented under a secret's name, and all the data of a Kubernetes Secret."""
    is_secret_object = "Secret" in _KIND.findall(text, start, end)
    parents: list[tuple[int, str, bool]] = []  # indentation, key, and whether text follows
    previous = ""
    for line in _YAML_LINE.finditer(text, start, end):
        indent, key, rest = len(line["indent"]), line["key"] or "", line["rest"].rstrip()
        if not key and (not rest or rest[0] == "#"):
            continue
        while parents and parents[-1][0] >= indent:
            parents.pop()
        parent, is_text = parents[-1][1:] if parents else ("", False)
        in_data = any(
            name == "stringData" or (name == "data" and is_secret_object)
            for _, name, _ in parents[-3:]
        )
        if key and (block := _OPENS_BLOCK.fullmatch(rest)):
            parents.append((indent, previous if key == "value" else key, bool(block["scalar"])))
        elif is_text and not key and (in_data or kind_of(parent) > Kind.KEY):
            if not is_reference(rest) and not rest.startswith("-----") and "=" not in rest[:-2]:
                yield line.start("rest"), line.start("rest") + len(rest)
        elif value := read_value(text, line.start("rest")):
            is_whole = not text[value.after : line.end()].partition(" #")[0].strip(", ")
            if key and in_data and not is_text:
                yield from [] if is_reference(value.text) else [value.span]
            elif is_whole and _is_nested_secret(parent, key, value.text):
                yield value.span
        previous = rest.strip("\"'")[:120] if key == "name" else ""


def _is_nested_secret(parent: str, key: str, value: str) -> bool:
    kind = kind_of(parent)
    if key and is_encoded_text(value):  # a Secret's data, cut off from its `kind`
        return True
    if key.lower() in ("default", "value"):
        return not re.search(r"[(\[]", value) and is_secret(value, kind, parent)
    if kind <= Kind.KEY or re.search(r"[(\[]", value):
        return False
    if key:  # `passwords: {alice: x}`, but not `secret: {name: x}`
        return bool(kind_of(f"{parent}_{key}")) and is_secret(value, Kind.KEY)
    is_list = kind is not Kind.PASSWORD  # Compose lists its secrets by name
    return looks_like_password(value) and is_secret(value, Kind.KEY if is_list else kind)
