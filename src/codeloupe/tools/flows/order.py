"""The calls in a piece of code, in the order in which they run."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code import syntax
from codeloupe.inventory.code.nodes import Code
from codeloupe.languages.dialect import Shape, parts

EVENT = re.compile(r"on[A-Z]\w*|action|formAction")
"""An attribute whose value runs when a person acts, and not when the page is drawn."""

_LATER = ("useMutation", "createMutation", "useSWRMutation")
_TRIGGERS = ("mutate", "mutateAsync", "trigger")
_NOT_RUN = syntax.DECORATORS | syntax.DECORATOR_LISTS | syntax.PARAMETER_LISTS
_MAX_WRITTEN = 60


def in_order(body: Code) -> Iterator[Code]:
    """Calls, and the names that are read. A call follows its arguments and precedes a callback."""
    pending = [(body, False)]
    while pending:
        code, is_opened = pending.pop()
        if is_opened or code.is_name:
            yield code
        elif code is body or _runs_here(code, body):
            inner = [] if code.is_call and code.name in _LATER else _parts(code)
            callbacks = [part for part in inner if code.is_call and _is_callback(part)]
            pending += ((part, False) for part in reversed(callbacks))
            if (code.is_call and not code.type.startswith("jsx")) or code.is_member:
                pending.append((code, True))
            pending += ((part, False) for part in reversed(inner) if part not in callbacks)


def _parts(code: Code) -> list[Code]:
    if code.is_member:
        return [code.receiver] if code.receiver else []
    if not code.is_call or code.type.startswith("jsx"):
        # The loops of a comprehension are written after what they lead to.
        return sorted(_children(code), key=lambda part: part.type != "for_in_clause")
    passed = [*code.arguments, *code.keywords.values()]
    # A trailing block, or the `{ Name = … }` after a constructor.
    blocks = [p for p in code.children if (p.is_function or p.is_list) and p not in passed]
    blocks = [block for block in blocks if block not in (code.callee, code.receiver)]
    is_named = code.callee is code or code.callee.is_name or code.callee.is_member
    return [p for p in (code.receiver if is_named else code.callee, *passed, *blocks) if p]


def _children(code: Code) -> list[Code]:
    """`Code` takes a Rust block for its last expression, but the statements before that run too."""
    found, pending = [], parts(code.node)[::-1]
    while pending:
        node = pending.pop()
        child = code.file.code(node)
        if child.node != node and node.type != "decorator":
            pending += reversed(parts(node))
        else:
            found.append(child)
    return found


def _is_callback(code: Code) -> bool:
    return code.is_function or any(
        each.is_function for each in (code.keywords.values() if code.is_record else ())
    )


def _runs_here(code: Code, body: Code) -> bool:
    # C# and Rust call an annotation an attribute, which in Python is a member.
    if (code.type in _NOT_RUN and not code.is_member) or code.is_class:
        return False
    if code.node and code.node.parent and code.node.parent.type == "decorator":
        return False
    if code.type == "jsx_attribute":
        return not EVENT.fullmatch(code.child(0).text)
    if not code.is_function:
        return True
    # A function with a name runs where it is called. An option's runs with the call that takes it.
    is_option = code.parent.type == "pair" and code.parent.parent.parent.type == "arguments"
    return is_option or (code.symbol == body.symbol and not code.assignment and not code.name)


def deferred_by(call: Code) -> list[Code]:
    """What `mutation.mutate()` runs: the options that were given to the hook which made it."""
    if call.name in _LATER or not (call.name in _TRIGGERS or call.callee.is_name):
        return []
    made = (call.receiver or call.callee).resolve()
    if made.is_name and made != call.callee:
        made = next((each.value for each in made.ancestors() if each.target), made.absent)
    elif call.name not in _TRIGGERS:
        return []
    if not (made.is_call and made.name in _LATER):
        return []
    options = made.argument(0).resolve().keywords
    first = [options.pop("mutationFn")] if "mutationFn" in options else made.arguments
    return [*first, *options.values()] if options else first


def written(code: Code) -> str:
    """A call as a person would say it: `db.session.add`, `select().where`."""
    names = [code.name]
    while code := code.receiver:
        code = code.children[-1] if code.form.shape is Shape.EITHER else code
        names.append(f"{code.name}()" if code.is_call else code.name or "…")
    text = ".".join(reversed(names))
    return text if len(text) <= _MAX_WRITTEN else f"{names[-1]}….{names[0]}"
