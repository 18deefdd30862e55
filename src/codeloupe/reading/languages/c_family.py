"""What C and C++ share: declarators, headers and the preprocessor."""

import re

from tree_sitter import Node

from codeloupe.reading.syntax.grammar import split_name, text_of

_CPP_ONLY = re.compile(
    r"^[ \t]*(?:template\s*<|(?:public|protected|private):|using\s+\w+\s*[\w=:]"
    r"|namespace(?:\s+[\w:]+)?\s*\{|(?:enum\s+)?class\s+[\w ]+\s*[{:;]"
    r"|#\s*include\s*<\w+>|[\w \t(<,]*\w::\w)",
    re.MULTILINE,
)
_OPERATOR = re.compile(r"\boperator\b(?:\s*\(\)|[^(]*)")
# Misread macros make statements look like functions with these names.
_KEYWORDS = frozenset({"catch", "else", "for", "if", "namespace", "return", "switch", "while"})

_MACRO = rb"_*[A-Z][A-Z0-9]*_[A-Z0-9_]+\b"
_ARGUMENTS = rb"\((?:[^()\n]|\([^()\n]*\))*\)"
_MACRO_LINE = re.compile(
    rb"(?<![\\,(=]\n)^[ \t]*%s(?:%s)?:?(?=[ \t]*(?://.*)?\n(?!\s*[{}),;]))" % (_MACRO, _ARGUMENTS),
    re.MULTILINE,
)
_MACRO_AFTER_CLASS = re.compile(
    rb"(?:(?<=\bclass )|(?<=\bstruct ))%s(?:%s)?(?= +(?!final\b)\w+\s*(?:final\b|[:{]))"
    % (_MACRO, _ARGUMENTS)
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
    return [] if name in _KEYWORDS else split_name(name)


def without_macros(source: bytes) -> bytes:
    """Blank the macros that stand where the grammar allows none: alone, or after `class`."""
    for pattern in (_MACRO_LINE, _MACRO_AFTER_CLASS):
        source = pattern.sub(lambda macro: b" " * len(macro[0]), source)
    return source
