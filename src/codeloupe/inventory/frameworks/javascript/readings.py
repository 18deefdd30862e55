"""What an expression comes to on each way through the code.

`Code.resolve` gives one value. But `method: id ? "PUT" : "POST"` has two, the body of a loop has
one for each element, and a wrapper's parameter has one for each caller. A `Reading` makes one
choice at each such place, and `each_reading` tries them all.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.frameworks.javascript import config
from codeloupe.inventory.frameworks.javascript.functions import (
    callers,
    declared,
    default_of,
    parameter_of,
    place_of,
    rest_parameter,
)

Pieces = tuple[str | Code, ...]
_Result = TypeVar("_Result")

_MAX_READINGS = 400
_MAX_STEPS = 600
_MAX_DEPTH = 40
_LOOPS = ("forEach", "map", "flatMap")
_SAME_AS_RECEIVER = ("toString", "trim", "replace", "replaceAll", "toUpperCase", "toLowerCase")
_SAME_AS_ARGUMENT = ("String", "encodeURI", "encodeURIComponent", "Request")
_NOTHING = ("undefined", "null")
_SETTING = re.compile(r"(?i)env\b|config|settings|port|version")
_TEMPLATE_NAME = re.compile(r"\$\$_*(?:\w*_)?([A-Za-z0-9]+)_*")


class Reading:
    def __init__(
        self, choices: Mapping[Hashable, int], calls: Mapping[Code, Code], asks_callers: bool
    ) -> None:
        self.undecided: tuple[Hashable, int] | None = None
        """The first choice that was not made yet, and its number of options."""
        self._choices = choices
        self._calls = dict(calls)
        self._asks_callers = asks_callers
        self._steps = 0
        self._depth = 0

    def _choose(self, key: Hashable, options: Sequence[Code]) -> Code:
        if len(options) > 1 and key not in self._choices and not self.undecided:
            self.undecided = (key, len(options))
        return options[self._choices.get(key, 0) % len(options)]

    def _limited(self, work: Callable[[Code], _Result], code: Code, unknown: _Result) -> _Result:
        self._steps += 1
        if not code or self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            return unknown
        self._depth += 1
        result = work(code)
        self._depth -= 1
        return result

    def value(self, code: Code) -> Code:
        """Like `Code.resolve`. Absent for an argument or an entry that is left out."""
        return self._limited(self._value, code, code)

    def _value(self, code: Code) -> Code:
        if code.type in _NOTHING:
            return code.absent
        if code.type == "ternary_expression":
            return self.value(self._branch(code))
        if code.type == "binary_expression" and code.child("operator").text in ("||", "??"):
            left, right = self.value(code.child("left")), code.child("right")
            is_open = left.is_parameter or left.receiver.is_parameter
            # `id || 0` stands for any id, whereas `env.PORT || 80` is 80 by default.
            is_open |= right.type == "number" and not _SETTING.search(left.text)
            is_known = left and (is_open or not (left.is_member or left.is_name or left.is_call))
            return left if is_known else self.value(right) or left
        if code.target:
            return code if code.is_parameter or not code.value else self.value(code.value)
        if code.is_call:
            return self._result(code)
        if code.type == "subscript_expression":
            return self._element(code)
        if code.is_member:
            return self._member(code)
        return self._named(code) if code.is_name and not code.is_parameter else code

    def _branch(self, choice: Code) -> Code:
        condition = choice.child("condition")
        sides = [choice.child("consequence"), choice.child("alternative")]
        if condition.name == "startsWith" and (start := self.string(condition.argument(0))):
            return sides[not template(self.pieces(condition.receiver)).startswith(start)]
        if condition.is_name and not self.value(condition):
            return sides[1]
        return self._choose((choice.path, condition.text), sides)

    def _named(self, name: Code) -> Code:
        parameter, key = parameter_of(name)
        if parameter:
            given = self._given(parameter)
            if not key or given == parameter:
                return given
            default = default_of(next(parameter.mentions(name.name), name))
            return self.entry(given, key) or self.value(default)
        found = name.definition()
        if found.parent.type == "for_in_statement":
            element = self._of_loop(found.parent)
            return (self.entry(element, name.name) if found.is_record else element) or name
        if found.parent.type == "object_pattern":
            return self.entry(found.parent.parent.value, name.name) or name
        return self.value(found) if found and found != name else name

    def _of_loop(self, loop: Code) -> Code:
        elements = self.items(loop.child("right")) if loop.child("operator").text == "of" else []
        return self.value(self._choose(loop, elements)) if elements else loop.absent

    def _given(self, parameter: Code) -> Code:
        function, position = place_of(parameter)
        if not function:
            return parameter
        loop = function.absent if function in self._calls else function.parent.parent
        if loop.is_call and loop.name in _LOOPS and not position:
            elements = self.items(loop.receiver)
            return self.value(self._choose(loop, elements)) if elements else parameter
        if not (call := self._call_of(function)):
            return parameter
        return self.value(self._argument(call, position)) or self.value(default_of(parameter))

    def _call_of(self, function: Code) -> Code:
        call = self._calls.get(function, function.absent)
        if not call and self._asks_callers:
            own = [c for c in callers(function) if function.file.is_test or not c.file.is_test]
            call = self._choose(function, own) if own else call
        return function.absent if function.contains(call) else call

    def _argument(self, call: Code, position: int) -> Code:
        """Also one that `(...args) => f("get", ...args)` passes on."""
        for index, written in enumerate(call.arguments[: position + 1]):
            if written.type == "spread_element" and (rest := rest_parameter(written)):
                function, start = place_of(rest)
                if not (outer := self._call_of(function)):
                    return rest
                given = partial(self._argument, position=start + position - index)
                return self._limited(given, outer, rest)
        return call.argument(position)

    def _member(self, code: Code) -> Code:
        if code.receiver.text == "this":
            found = code.definition()
            value = found.value if found.target and not found.is_parameter else found
            value = value or _assigned_in_constructor(code)
            if value.is_parameter:
                given = self._given(value)
                return code if given.is_parameter else given
            return self.value(value) if value else code
        owner = self.value(code.receiver)
        if owner.is_record:
            return self.entry(owner, code.name) or (code if _is_open(owner) else code.absent)
        if not owner:
            return owner
        if _is_merge(owner):
            return self.entry(owner, code.name) or code
        if owner.name == "URL" and code.name in ("href", "pathname"):
            return owner
        found = code.absent if owner.is_parameter else owner.member(code.name)
        return self.value(found) if found and found != code else code

    def _element(self, code: Code) -> Code:
        owner, key = self.value(code.receiver), self.string(code.child("index"))
        entries = list(owner.keywords.values()) if owner.is_record else []
        if key is not None:
            return self.entry(owner, key) or code
        return self.value(self._choose(code, entries)) if entries else code

    def _result(self, call: Code) -> Code:
        if call.callee.text == "require":
            return call.resolve()
        if call.callee.text == "Object.freeze":
            return self.value(call.argument(0))
        if setting := config.value_of(call):
            return self.value(setting)
        function = declared(call.callee) if call.type == "call_expression" else call.absent
        results: list[Code] = call.file.project.remembered(_results, function, [])
        if not results or function.contains(call):
            return call
        self._calls[function] = call
        return self.value(results[-1]) or call

    def entry(self, code: Code, *keys: str) -> Code:
        """The value of one of some keys in the object that an expression comes to."""
        return self._limited(lambda each: self._entry(each, keys), code, code.absent)

    def _entry(self, code: Code, keys: Sequence[str]) -> Code:
        record = self.value(code)
        is_merge = _is_merge(record)
        parts = record.arguments if is_merge else record.children if record.is_record else []
        for part in reversed(parts):
            if is_merge or part.type == "spread_element":
                if found := self.entry(part if is_merge else part.child(0), *keys):
                    return found
            elif part.type == "pair":
                if part.child("key").text.strip("'\"") in keys:
                    return self.value(part.child("value"))
            elif part.name in keys:
                return self.value(part)
        return code.absent

    def items(self, code: Code) -> list[Code]:
        return self.value(code).items

    def flattened(self, codes: Sequence[Code]) -> list[Code]:
        """Arguments, with the lists and spreads among them opened."""
        found: list[Code] = []
        for code in codes:
            inner = code.child(0) if code.type == "spread_element" else code
            value = self.value(inner)
            found += self.flattened(value.items) if value.is_list and value else [inner]
        return found

    def string(self, code: Code) -> str | None:
        pieces = self.pieces(code)
        known = [piece for piece in pieces if isinstance(piece, str)]
        return "".join(known) if pieces and len(known) == len(pieces) else None

    def pieces(self, code: Code) -> Pieces:
        """Like `Code.pieces`."""
        unknown: Pieces = (code,) if code else ()
        return self._limited(self._pieces, code, unknown)

    def _pieces(self, code: Code) -> Pieces:
        value = self.value(code)
        if value.type == "template_string":
            parts = (self._part(part) for part in value.children)
            return tuple(piece for part in parts for piece in part) or ("",)
        if value.type == "binary_expression" and value.child("operator").text == "+":
            return self.pieces(value.child("left")) + self.pieces(value.child("right"))
        if value.type in ("string", "number"):
            return (value.template(),)
        if value.is_call and (found := self._of_call(value)):
            return found
        is_named = value.is_member or (value.is_parameter and value.name)
        return (value if is_named else code,) if value else ()

    def _part(self, part: Code) -> Pieces:
        if part.type != "template_substitution":
            return (part.text,)
        return self.pieces(part.child(0)) or (part.child(0),)

    def _of_call(self, call: Code) -> Pieces:
        if call.name in _SAME_AS_RECEIVER:
            return self.pieces(call.receiver)
        if call.name in _SAME_AS_ARGUMENT:
            return self.pieces(call.argument(0))
        if call.name == "URL" and not call.argument(1).text.startswith("import.meta"):
            path = self.pieces(call.argument(0))
            is_whole = template(path).startswith("http")
            return path if is_whole else self.pieces(call.argument(1)) + path
        if call.name == "concat":
            return tuple(p for part in (call.receiver, *call.arguments) for p in self.pieces(part))
        if call.name == "join" and (parts := self.items(call.receiver)):
            between = self.pieces(call.argument(0))
            return tuple(p for part in parts for p in between + self.pieces(part))[len(between) :]
        return ()


def _results(function: Code) -> list[Code]:
    return function.returns if function.is_function else []


def _is_merge(code: Code) -> bool:
    return code.is_call and code.name in ("assign", "extend")


def merged_in(code: Code) -> list[Code]:
    """The objects in `{ ...a, ...b }` and `Object.assign(a, b)`."""
    spreads = [part.child(0) for part in code.children if part.type == "spread_element"]
    return code.arguments if _is_merge(code) else spreads


def _is_open(record: Code) -> bool:
    """Whether an object may have entries that its literal does not show."""
    return not record.children or bool(merged_in(record))


def _assigned_in_constructor(member: Code) -> Code:
    """A field that is declared with a type gets its value later."""
    uses = member.enclosing_class.mentions(member.name)
    given = (use.parent.value for use in uses if use.is_member and use.parent.target == use)
    return next(given, member.absent)


def template(pieces: Pieces) -> str:
    return "".join(piece if isinstance(piece, str) else _label(piece) for piece in pieces)


def _label(code: Code) -> str:
    placeholder = _TEMPLATE_NAME.fullmatch(code.text)
    return f"{{{placeholder[1]}}}" if placeholder else code.label


def each_reading(
    work: Callable[[Reading], _Result],
    calls: Mapping[Code, Code] | None = None,
    *,
    asks_callers: bool = False,
) -> Iterator[_Result]:
    """`calls` has the call by which each of some functions was entered.

    With `asks_callers`, the parameters of other functions are read once for each of their calls.
    """
    pending: list[dict[Hashable, int]] = [{}]
    for _ in range(_MAX_READINGS):
        if not pending:
            return
        choices = pending.pop()
        reading = Reading(choices, calls or {}, asks_callers)
        result = work(reading)
        if reading.undecided:
            key, count = reading.undecided
            pending += [{**choices, key: option} for option in reversed(range(count))]
        else:
            yield result


def first_reading() -> Reading:
    """For what has only one value in practice."""
    return Reading({}, {}, asks_callers=True)
