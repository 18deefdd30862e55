"""The code in a file of markup, as a script in which every byte keeps its place and its line."""

from collections.abc import Iterator

from tree_sitter import Language, Node, Parser

from codeloupe.languages.grammar import blanked

_SCRIPT_TYPES = (b"", b"module", b"text/javascript", b"application/javascript", b"text/typescript")


def nodes_of(language: Language, source: bytes) -> Iterator[Node]:
    """The named nodes of a text, in order."""
    pending = [Parser(language).parse(source).root_node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def attribute_parts(attribute: Node) -> tuple[bytes, Node | None]:
    """The name of an attribute, and its value without the quotes."""
    name, *rest = attribute.named_children or [attribute]
    value = rest[0] if rest else None
    if value and value.type == "quoted_attribute_value":
        value = value.named_child(0) if value.named_child_count else None
    return name.text or b"", value


class Script:
    """Begins as blank lines. Each piece of code is copied into it as a statement."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._code = bytearray(blanked(source))

    def __bytes__(self) -> bytes:
        return bytes(self._code)

    def write(self, start: int, code: bytes) -> None:
        """Code that does not fit its lines is left out, since no line may move."""
        end = start + len(code)
        if start >= 0 and blanked(code) == blanked(self._source[start:end]):
            self._code[start:end] = code

    def copy(self, start: int, end: int, before: bytes = b"", after: bytes = b"") -> None:
        """`before` and `after` take the place of the markup around the code."""
        self.write(start - len(before), before + self._source[start:end] + after)

    def element(self, script: Node) -> None:
        """Copy the content of a script element, unless it holds data or a template."""
        tag, *content = script.named_children
        stated = dict(attribute_parts(one) for one in tag.named_children if one.type == "attribute")
        kind = stated.get(b"type")
        if ((kind and kind.text) or b"").lower() in _SCRIPT_TYPES:
            for text in (node for node in content if node.type == "raw_text"):
                self.copy(*text.byte_range, before=b";")
                self.write(text.end_byte, b";")

    def component(self, name: Node) -> None:
        """`<Row` and `<cart-row` become `~Row` and `~CartRow`, which a query reads as calls."""
        written = name.text or b""
        joined = b"".join(word[:1].upper() + word[1:] for word in written.split(b"-"))
        is_component = written[:1].isupper() or b"-" in written or b"." in written
        if is_component and all(part.isalnum() for part in joined.split(b".")):
            self.write(name.start_byte - 1, b"~" + (written if b"." in written else joined))
            self.write(name.end_byte, b";")
