"""Imports in the languages whose files declare a package and import by its dotted name."""

import re
from functools import partial

from tree_sitter import Node

from codeloupe.graph.extraction.bindings import Binder
from codeloupe.graph.facts import WILDCARD, Op

_KEYWORDS = re.compile(r"^\s*(?:(?:import|use|static|function|const)\s+)+|;\s*$")
_SEPARATOR = re.compile(r"\s*[.\\]\s*")
_RENAMING = re.compile(r"\s+as\s+|\s*=>\s*")


def import_names(binder: Binder, node: Node) -> None:
    """Reads `a.B`, `a.*`, `a.B as C` and `a.{B, C => D}`, with dots or backslashes."""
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
