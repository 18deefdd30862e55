"""What C and C++ share: declarators, and the extension of their headers."""

import re

from tree_sitter import Node

from codeloupe.reading.syntax.grammar import split_name, text_of

_CPP_ONLY = re.compile(
    r"^[ \t]*+(?:template\s*<|(?:public|protected|private):|using\s+\w+\s*[\w=:]"
    r"|namespace(?:\s+[\w:]+)?\s*\{|(?:enum\s+)?class\s+[\w ]+\s*[{:;]"
    r"|#\s*include\s*<\w+>|[\w \t(<,]*\w::\w)",
    re.MULTILINE,
)
_OPERATOR = re.compile(r"\boperator\b(?:\s*\(\)|[^(]*)")
# Misread macros make statements look like functions with these names.
_KEYWORDS = frozenset(
    {"catch", "else", "for", "if", "namespace", "noexcept", "return", "switch", "while"}
)


def is_cpp(text: str) -> bool:
    return _CPP_ONLY.search(text) is not None


def declared_name(node: Node) -> list[str]:
    """The name at the core of a declarator such as `*Stack<T>::top(int)`."""
    while node.type.endswith("_declarator") and node.named_child_count:
        node = node.child_by_field_name("declarator") or node.named_children[-1]
    name = text_of(node)
    if operator := _OPERATOR.search(name):
        return [*split_name(name[: operator.start()]), " ".join(operator[0].split())]
    # After an unknown macro, the return type is parsed as the first word of the name.
    return [] if name in _KEYWORDS else [part.split()[-1] for part in split_name(name)]
