"""YAML, JSON, TOML and XML as one kind of tree."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.parsers import expat

import yaml

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DEEPEST = 200
_MOST_LEAVES = 20_000  # YAML's aliases can multiply a small file without end
_STRING_OR_COMMENT = re.compile(
    r"""("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL
)
_SURROGATE = re.compile(r"(?i)\\ud[89a-f][0-9a-f]{2}")
_TEMPLATE_LINE = re.compile(r"(?m)^[ \t]*(?:\{\{[^\n]*\}\}|<%[^\n]*%>)[ \t]*$")
_TEMPLATE_VALUE = re.compile(r"(?<!\$)\{\{[^\n]*?\}\}|<%[^\n]*?%>|(?<=[:-] )@[\w.-]+@")

COMPUTED = "…"
"""Stands for what a template fills in."""


class MalformedError(ValueError):
    """A file does not follow its format."""


@dataclass(eq=False)
class Node:
    """A value with its key. What is absent is a false node, so a chain needs no checks.

    An item of a list has no key. An XML element's attributes are among its children.
    """

    key: str = ""
    line: int = 0
    text: str = ""
    children: list["Node"] = field(default_factory=list)
    text_line: int = 0
    """Where the text of a YAML block starts, whose lines are the file's. Otherwise 0."""
    content: list["Node | str"] = field(default_factory=list)
    """An XML element's texts and elements, in their order."""

    def __bool__(self) -> bool:
        return self.line > 0

    def __iter__(self) -> Iterator["Node"]:
        return iter(self.children)

    def __getitem__(self, key: str) -> "Node":
        return next((child for child in self.children if child.key == key), Node())

    def all(self, *keys: str) -> list["Node"]:
        return [child for child in self.children if child.key in keys]

    @property
    def texts(self) -> list[str]:
        """The items of a list, or the one value."""
        return [self.text] if self.text else [child.text for child in self.children]

    def descendants(self, *keys: str) -> Iterator["Node"]:
        """Those with one of the keys, or with no keys all, in the order of the file."""
        waiting, seen = self.children[::-1], set[Node]()
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                if not keys or node.key in keys:
                    yield node
                waiting += node.children[::-1]

    def leaves(self) -> Iterator[tuple[tuple[str, ...], "Node"]]:
        """Each value or list, with the keys that lead to it."""
        stack: list[tuple[tuple[str, ...], Node]] = [
            ((child.key,), child) for child in reversed(self.children)
        ]
        for _ in range(_MOST_LEAVES):
            if not stack:
                return
            keys, node = stack.pop()
            if any(child.key for child in node):
                stack += [((*keys, child.key), child) for child in reversed(node.children)]
            else:
                yield keys, node


def yaml_documents(text: str) -> list[Node]:
    """What Helm, ERB or a build's `@name@` would fill in is left out."""
    text = text.replace("\\${", "${")  # escaped so that Gradle leaves it for Spring
    return _documents(_TEMPLATE_VALUE.sub(COMPUTED, _TEMPLATE_LINE.sub("", text)))


def json_tree(text: str) -> Node:
    """Comments and trailing commas are allowed. JSON is YAML, whose parser knows the lines."""
    plain = _SURROGATE.sub("?", without_comments(text).replace("\t", " "))
    return next(iter(_documents(plain)), Node())


def without_comments(text: str) -> str:
    """For languages with the comments of C. Every line stays where it is."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def _documents(text: str) -> list[Node]:
    builder = _YamlBuilder()
    try:
        for event in yaml.parse(text, _LOADER):
            builder.take(event)
    except yaml.YAMLError as error:
        raise MalformedError from error
    return builder.root.children


class _YamlBuilder:
    """Builds from events, since PyYAML's own builder recurses in C without a limit."""

    def __init__(self) -> None:
        self.root = Node()
        self._open: list[tuple[Node, bool]] = [(self.root, False)]
        self._anchors: dict[str, Node] = {}

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.CollectionEndEvent):
            node, is_mapping = self._open.pop()
            if is_mapping:
                node.children = _paired(node.children)
        elif isinstance(event, yaml.NodeEvent):
            line = (event.start_mark.line if event.start_mark else 0) + 1
            node = Node(line=line)
            if isinstance(event, yaml.AliasEvent):
                known = self._anchors.get(event.anchor or "", node)
                is_cycle = any(known is each for each, _ in self._open)
                node = node if is_cycle else known
            elif event.anchor:
                self._anchors[event.anchor] = node
            if isinstance(event, yaml.ScalarEvent):
                is_null = not event.style and event.value in ("~", "null")
                node.text = "" if is_null else event.value
                node.text_line = line + 1 if event.style == "|" else 0
            self._open[-1][0].children.append(node)
            if isinstance(event, yaml.CollectionStartEvent):
                self._open.append((node, isinstance(event, yaml.MappingStartEvent)))
            if len(self._open) > _DEEPEST:
                raise MalformedError


def _paired(nodes: list[Node]) -> list[Node]:
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, value in zip(nodes[::2], nodes[1::2], strict=True):
        if key.text != "<<":
            own[key.text] = replace(value, key=key.text, line=key.line)
            continue
        for mapping in [value] if any(child.key for child in value) else value.children:
            merged = {child.key: child for child in mapping} | merged
    return list((merged | own).values())


def xml_tree(text: str) -> Node:
    """The root element. Namespace prefixes are dropped."""
    parser, opened = expat.ParserCreate(), [Node()]

    def start(name: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber
        children = [Node(key, line, value) for key, value in attributes.items()]
        opened[-1].children.append(element := Node(name.rpartition(":")[2], line, "", children))
        opened[-1].content.append(element)
        opened.append(element)

    def characters(data: str) -> None:
        opened[-1].content.append(data)
        if opened[-1].text or data.strip():
            opened[-1].text += data

    def end(_: str) -> None:
        element = opened.pop()
        element.text = element.text.strip()

    def refuse(*_: object) -> None:
        raise MalformedError

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = characters, refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise MalformedError from error
    return opened[0].children[0]


def toml_tree(text: str) -> Node:
    try:
        return _located("", tomllib.loads(text), text, 0)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MalformedError from error


def _located(key: str, value: object, text: str, at: int) -> Node:
    """tomllib gives no positions, so each key or item is looked for after its parent."""
    node = Node(key, text.count("\n", 0, at) + 1)
    if isinstance(value, dict):
        node.children = [
            _located(name, inner, text, _position(text, at, name, is_key=True))
            for name, inner in value.items()
        ]
    elif isinstance(value, list):
        for item in value:
            at = _position(text, at, item, is_key=False) if isinstance(item, str) else at
            node.children.append(_located("", item, text, at))
    else:
        node.text = str(value).lower() if isinstance(value, bool) else str(value)
    return node


def _position(text: str, start: int, written: str, is_key: bool) -> int:
    at = start
    while written and (at := text.find(written, at)) >= 0:
        before, after = text[text.rfind("\n", 0, at) + 1 : at], text[at + len(written) :][:40]
        follows = before.rstrip("\"' \t")[-1:]
        if is_key:
            fits = follows in "[.{," and after.lstrip("\"' \t")[:1] in ("=", ".", "]")
            fits &= before.lstrip()[:1] == "[" or "=" in after.partition("\n")[0]
        else:
            fits = before[-1:] in ("'", '"') and after[:1] == before[-1]
        if fits and not before.lstrip().startswith("#"):
            return at
        at += 1
    return start
