"""The name that a C or C++ declarator declares."""

import re

from tree_sitter import Node

from codeloupe.languages.grammar import split_name, text_of

_OPERATOR = re.compile(r"\boperator\b(?:\s*\(\)|[^(]*)")
# Misread macros make statements look like functions with these names.
_KEYWORDS = frozenset(
    {"catch", "else", "for", "if", "namespace", "noexcept", "return", "switch", "while"}
)


def declared_name(node: Node) -> list[str]:
    """The name at the core of a declarator such as `*Stack<T>::top(int)`."""
    while node.type.endswith("_declarator") and node.named_child_count:
        node = node.child_by_field_name("declarator") or node.named_children[-1]
    name = text_of(node)
    if operator := _OPERATOR.search(name):
        return [*split_name(name[: operator.start()]), " ".join(operator[0].split())]
    # After an unknown macro, the return type is parsed as the first word of the name.
    return [] if name in _KEYWORDS else [part.split()[-1] for part in split_name(name)]
