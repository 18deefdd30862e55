"""Imports in the languages that include a file by its path."""

import re
from functools import partial

from tree_sitter import Node

from codeloupe.graph.extraction.bindings import Binder
from codeloupe.graph.facts import Op

# The fixed end of a path. What stands before it may be computed, as in `"$DIR/lib.sh"`.
_PATH = re.compile(r"""(?<![\w$.-])/?([\w.-][\w./+-]*)["'>)\s]*$""")


def include(binder: Binder, node: Node, ending: str = "") -> None:
    """`ending` is what the language adds to a path that lacks it."""
    builder = binder.builder
    if path := _PATH.search(builder.text(node)[-300:]):
        specifier = path[1].removesuffix(ending) + ending
        binder.imported(node, "", partial(builder.add, Op.IMPORT, specifier))
