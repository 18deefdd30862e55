"""The narrower type that a name has where `instanceof` or a type guard holds."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import child, words
from codeloupe.languages.facts import GUARDED, Op
from codeloupe.languages.scopes import Local

_EXITS = words("return_statement throw_statement continue_statement break_statement")
_MAX_TESTS = 12


def narrow(binder: Binder, node: Node) -> None:
    """`node` is an `if`, a conditional expression, an `&&` or an `||`."""
    builder = binder.builder
    condition = child(node, "condition") or child(node, "left")
    for outcome, start, end in _branches(builder, node):
        for name, test in _tests(builder, condition, outcome):
            local = Local(start, end, partial(_narrowed, builder, name, test), start)
            frame = binder.scopes.around(node).frame
            frame.locals.setdefault(builder.text(name), []).append(local)


def _branches(builder: Builder, node: Node) -> Iterator[tuple[bool, int, int]]:
    """The stretches of the file that run only after each outcome of the condition."""
    if right := child(node, "right"):
        yield builder.text(child(node, "operator")) == "&&", right.start_byte, right.end_byte
        return
    consequence = child(node, "consequence")
    for outcome, branch in (True, consequence), (False, child(node, "alternative")):
        if branch:
            yield outcome, branch.start_byte, branch.end_byte
    is_block = consequence is not None and consequence.type == "statement_block"
    last = child(consequence, -1) if consequence and is_block else consequence
    if last and last.type in _EXITS and node.parent:
        yield False, node.end_byte, node.parent.end_byte


def _tests(builder: Builder, condition: Node | None, outcome: bool) -> Iterator[tuple[Node, Node]]:
    """Each test of a name that is known to have passed, with that name."""
    pending = [(condition, outcome)]
    for _ in range(_MAX_TESTS):
        if not pending:
            return
        written, holds = pending.pop()
        if (test := builder.unwrapped(written)) is None:
            continue
        operator = builder.text(child(test, "operator"))
        if operator == "!":
            pending.append((child(test, "argument"), not holds))
        elif operator == ("&&" if holds else "||"):
            pending += ((child(test, side), holds) for side in ("left", "right"))
        elif holds and (operator == "instanceof" or test.type == "call_expression"):
            name = child(test, "left") or next(iter(builder.arguments(test)), None)
            if name and name.type == "identifier":
                yield name, test


def _narrowed(builder: Builder, name: Node, test: Node) -> int:
    if of_class := child(test, "right"):
        narrower = builder.instance(builder.value(of_class))
    else:
        narrower = builder.apply(Op.MEMBER, builder.value(child(test, "function")), GUARDED)
    return builder.add(Op.NARROWED, "", (builder.value(name), narrower))
