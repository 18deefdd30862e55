"""Bind names to expressions: local variables in their scopes, all other names as facts."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from codeloupe.graph.extraction.expressions import ExpressionBuilder
from codeloupe.graph.extraction.outline import Captures
from codeloupe.languages.dialect import Dialect, Shape, child, parts, words
from codeloupe.languages.facts import (
    BASE,
    EXTENSION,
    MODULE,
    UNKNOWN,
    WILDCARD,
    Binding,
    BindingKind,
    Declaration,
    Op,
    Site,
    parameter_binding,
)
from codeloupe.languages.scopes import Lazy, Local, Scope, ScopeKind

ROLES = ("receiver", "parameter", "declare", "narrow", "assign", "field")
"""The captures that mark a target, in the order in which they are bound."""

_SOURCES = {"each": Op.ELEMENT, "item": Op.INDEX, "entered": Op.ENTER, "appended": Op.LIST}
# Methods that hand each element of their receiver to a function.
_ITERATORS = words(
    "foreach map flatmap filter find findindex some every any all each select where "
    "firstordefault orderby filtermap andthen ifpresent anymatch allmatch reject"
)
_MAX_TARGETS = 200


class _Target(NamedTuple):
    role: str
    value: Lazy
    is_typed: bool
    source: Node | None
    """The node that gives the value."""
    within: Node | None


class NameBinder:
    """The `Binder` that dialects get. It collects bindings, and `finish` builds their values."""

    def __init__(self, builder: ExpressionBuilder) -> None:
        self.builder = builder
        self.scopes = builder.scopes
        self.calls: list[Site] = []
        self.imports: list[Site] = []
        self.fields: list[Site] = []
        self.decorated: dict[int, list[str]] = defaultdict(list)
        """The names of each declaration's decorators."""
        self.defined_names: set[int] = set()
        """The ids of the nodes that name a function or a type."""
        self._steps: list[Callable[[], None]] = []
        self._extensions: dict[int, int] = {}

    def later(self, step: Callable[[], None]) -> None:
        self._steps.append(step)

    def finish(self) -> None:
        self.scopes.seal()
        for step in self._steps:
            step()

    def member(
        self, holder: int, name: str, value: Lazy, kind: BindingKind = BindingKind.ASSIGNED
    ) -> None:
        self.later(lambda: self.builder.bindings.append(Binding(holder, name, value(), kind)))

    def define(
        self, scope: Scope, name: str, value: Lazy, position: int, kind: BindingKind
    ) -> None:
        """Bind a name that its whole block sees."""
        if scope.frame.is_code and name != WILDCARD:
            block = scope.frame if self.builder.dialect.assignment_declares else scope.block
            local = Local(position, scope.block.end, value, block.start, is_hoisted=True)
            local.outlives_block = block is not scope.block
            scope.frame.locals.setdefault(name, []).append(local)
        else:
            holder = next(frame for frame in scope.frames() if not frame.is_code)
            self.member(holder.declaration, name, value, kind)

    def imported(self, node: Node, name: str, value: Lazy, holder: int | None = None) -> None:
        """Note an import, and bind it to `name` if there is one."""
        scope, line = self.scopes.around(node), self.builder.line(node)
        self.later(lambda: self.imports.append(Site(scope.caller, line, name, value())))
        if holder is not None:
            self.member(holder, name, value)
        elif name:
            self.define(scope, name, value, node.end_byte, BindingKind.IMPORTED)

    def called(self, node: Node, name: str, call: int) -> None:
        caller = self.scopes.at(node.start_byte).caller
        self.calls.append(Site(caller, self.builder.line(node), name, call))

    def extend(self, extension: int, owner: Lazy) -> None:
        """Say which type an extension adds to."""

        def step() -> None:
            declarations, value = self.builder.declarations, owner()
            declarations[extension] = declarations[extension]._replace(value=value)

        self.later(step)

    def attach(
        self, owner: Lazy, name: str, value: Lazy, kind: BindingKind = BindingKind.ASSIGNED
    ) -> None:
        """Bind a member of whatever `owner` turns out to be."""

        def step() -> None:
            holder = self._holder(owner())
            if holder is not None:
                self.builder.bindings.append(Binding(holder, name, value(), kind))

        self.later(step)

    def bind(self, role: str, captures: Captures) -> None:
        builder, node = self.builder, captures[role][0]
        if node.id in self.defined_names and builder.shape(node) is not Shape.MEMBER:
            return
        declared = captures["type"][0] if "type" in captures else None
        key = next((key for key in ("value", "stored", *_SOURCES) if key in captures), "")
        source = captures[key][0] if key else None
        if role == "parameter" and builder.text(node) == "this":
            self._bind_stated_receiver(node, declared)
            return
        passed = self._passed(role, node, declared) if role in ("parameter", "receiver") else None

        def value() -> int:
            given = builder.value(source)
            if key in _SOURCES:
                given = builder.apply(_SOURCES[key], given)
            elif key == "stored":
                given = builder.add(Op.LIST, "dict", (builder.literal, given))
            elif passed:
                given = builder.either((given, passed()))
            if declared is None:
                return given
            typed = builder.instance(builder.type(declared))
            if role == "assign" and typed and given:
                return builder.add(Op.HINTED, "", (typed, given))
            order = (given, typed) if builder.text(node) in ("self", "cls") else (typed, given)
            return builder.either(order, Op.FIRST)

        within = captures["within"][0] if "within" in captures else None
        self.bind_target(node, role, value, declared is not None, source, within)

    def _bind_stated_receiver(self, node: Node, declared: Node | None) -> None:
        """`this: Type` stands among the parameters, and takes no argument."""
        builder, scope = self.builder, self.scopes.around(node)

        def value() -> int:
            stated = builder.instance(builder.type(declared))
            own, outer = builder.own(Op.SELF, scope), scope.frame.outer
            is_method = outer is not None and outer.kind is ScopeKind.TYPE
            return builder.either((own, stated) if is_method else (stated, own), Op.FIRST)

        self.bind_target(node, "parameter", value)

    def bind_target(
        self,
        node: Node,
        role: str,
        value: Lazy,
        is_typed: bool = False,
        source: Node | None = None,
        within: Node | None = None,
    ) -> None:
        pending = [(node, value)]
        for _ in range(_MAX_TARGETS):
            if not pending:
                return
            part, part_value = pending.pop()
            target = _Target(role, part_value, is_typed, source, within)
            shape = self.builder.shape(part)
            if shape is Shape.NAME:
                self._bind_name(part, target)
            elif shape is Shape.MEMBER:
                self._bind_member(part, target)
            elif shape:
                pending += ((inner, of) for inner, of in self._inside(part, part_value) if inner)

    def _inside(self, pattern: Node, value: Lazy) -> Iterator[tuple[Node | None, Lazy]]:
        builder = self.builder
        form = builder.dialect.forms[pattern.type]

        def derived(op: Op, text: str = "") -> Lazy:
            return lambda: builder.apply(op, value(), text)

        items = parts(pattern)
        if form.shape is Shape.INNER:
            yield child(pattern, form.first), value
        elif form.shape is Shape.UNWRAP:
            # What other variants than these hold is not followed.
            is_known = builder.last_name(child(pattern, "type")) in ("Some", "Ok", "Ready")
            inside = derived(Op.UNWRAP) if is_known else lambda: UNKNOWN
            yield from ((item, inside) for item in items if item != child(pattern, "type"))
        elif form.shape is Shape.TUPLE and len(items) == 1:
            yield items[0], value
        elif form.shape is Shape.LIST:
            position = 0  # A pattern may leave gaps, as in `[, second]`.
            for item in pattern.children:
                position += item.type == ","
                if item.is_named and not item.is_extra:
                    yield item, derived(Op.PART, str(position))
        elif form.shape is Shape.TUPLE:
            yield from ((item, derived(Op.PART, str(at))) for at, item in enumerate(items))
        elif form.shape is Shape.RECORD:
            for name, inner in map(builder.record_entry, items):
                if inner != child(pattern, "type"):
                    yield inner, derived(Op.MEMBER, name)

    def _bind_name(self, node: Node, target: _Target) -> None:
        dialect, name = self.builder.dialect, self.builder.text(node)
        scope = self.scopes.around(node)
        frame, block = scope.frame, scope.block
        kind = BindingKind.TYPED if target.is_typed else BindingKind.ASSIGNED
        is_assigned = target.role == "assign"
        if target.role == "field":
            self._note_field(node, name, scope)
            owner = partial(self.builder.own, Op.SELF, scope)
            self.attach(owner, name.lstrip(dialect.sigil), target.value, kind)
            return
        if is_assigned and not dialect.assignment_declares:
            frames = (outer for outer in scope.frames() if name in outer.locals)
            frame = next(frames, self.scopes.module)
            is_local = name in frame.locals
        else:
            is_local = frame.is_code or bool(target.within) or not (is_assigned or block is frame)
        if is_local:
            frame.locals.setdefault(name, []).append(_local(node, scope, target, dialect))
        elif target.role != "narrow":
            if frame.kind is ScopeKind.TYPE:
                self._note_field(node, name, scope)
            self.member(frame.declaration, name, target.value, kind)

    def _note_field(self, node: Node, name: str, scope: Scope) -> None:
        owner = next((frame for frame in scope.frames() if frame.kind is ScopeKind.TYPE), None)
        if owner and owner.is_named:
            plain = name.lstrip(self.builder.dialect.sigil)
            self.fields.append(Site(owner.declaration, self.builder.line(node), plain, UNKNOWN))

    def _bind_member(self, node: Node, target: _Target) -> None:
        builder = self.builder
        form = builder.dialect.forms[node.type]
        name = builder.last_name(builder.name_node(node)).lstrip(builder.dialect.sigil)
        if target.role == "assign" and name:
            kind = BindingKind.TYPED if target.is_typed else BindingKind.ASSIGNED
            name = BASE if name == "prototype" and builder.dialect.open_objects else name
            self.attach(partial(builder.value, child(node, form.first)), name, target.value, kind)

    def _holder(self, owner: int) -> int | None:
        """The declaration that takes the members of `this`, or of a definition."""
        builder = self.builder
        op, text, operands = builder.expressions[owner]
        is_own = op == Op.SELF
        while op == Op.SELF or (op == Op.MEMBER and text == "prototype"):
            owner = operands[0]
            op, text, operands = builder.expressions[owner]
        if not (is_own or (builder.dialect.open_objects and op in (Op.NAME, Op.DECLARATION))):
            return None
        return operands[0] if op == Op.DECLARATION else self._extension(owner)

    def _extension(self, owner: int) -> int:
        if owner not in self._extensions:
            self._extensions[owner] = len(self.builder.declarations)
            self.builder.declarations.append(Declaration("", "", EXTENSION, 0, MODULE, owner))
        return self._extensions[owner]

    def _passed(self, role: str, node: Node, declared: Node | None) -> Lazy:
        """What callers put into a parameter."""
        builder, scope = self.builder, self.scopes.around(node)
        frame = scope.frame
        decorators = self.decorated.get(frame.declaration, ())
        outer = frame.outer
        is_method = (
            frame.kind is ScopeKind.FUNCTION and outer is not None and outer.kind is ScopeKind.TYPE
        )
        if role == "receiver" and is_method and "staticmethod" not in decorators:
            is_class = "classmethod" in decorators or builder.text(node) == "cls"
            return partial(builder.own, Op.SELF, scope, "type" if is_class else "")
        position = frame.parameters
        frame.parameters += scope.block is frame
        if is_method and declared and builder.dialect.optional_types:
            # An override that states no type for this parameter takes it from here.
            name = parameter_binding(position)
            self.member(frame.declaration, name, lambda: builder.instance(builder.type(declared)))
        if callback_parameter := builder.dialect.callback_parameter:
            if scope.block is not frame:
                return lambda: UNKNOWN
            expected = partial(callback_parameter, builder, node, position)
            return self._passed_to_callback(node, position, declared, expected)
        if frame.kind is ScopeKind.FUNCTION:
            where = (frame.declaration, position)
            return partial(builder.add, Op.PARAMETER, builder.text(node), where)
        return partial(self._element_for, frame.node if position == 0 else None)

    def _passed_to_callback(
        self, node: Node, position: int, declared: Node | None, expected: Lazy
    ) -> Lazy:
        """A function also tells its callers what it takes, which types the callbacks they pass."""
        builder, frame = self.builder, self.scopes.around(node).frame

        def stated() -> int:
            return builder.instance(builder.type(declared)) if declared else expected()

        if frame.kind is not ScopeKind.FUNCTION:
            return stated
        if builder.dialect.types_apart:
            self.member(frame.declaration, parameter_binding(position), stated)
        passed = partial(
            builder.add, Op.PARAMETER, builder.text(node), (frame.declaration, position)
        )
        return lambda: builder.either((stated(), passed()), Op.FIRST)

    def _element_for(self, function: Node | None) -> int:
        builder, call = self.builder, function
        for _ in range(3):
            call = call.parent if call else None
            if call and builder.shape(call) in (Shape.CALL, Shape.METHOD_CALL):
                name = builder.text(builder.name_node(builder.callee(call)))
                if name.lower().replace("_", "") in _ITERATORS:
                    return builder.apply(Op.ELEMENT, builder.value(builder.receiver(call)))
                break
        return UNKNOWN


def _local(node: Node, scope: Scope, target: _Target, dialect: Dialect) -> Local:
    block, source = scope.block, target.source
    start = max(node.end_byte, source.end_byte) if source else node.end_byte
    local = Local(start, block.end, target.value, block.start, is_typed=target.is_typed)
    local.outlives_block = target.role == "assign"
    if target.within:
        local.start = local.block_start = target.within.start_byte
        local.end = target.within.end_byte
        local.source = range(source.start_byte, source.end_byte) if source else range(0)
    elif target.role in ("parameter", "receiver") and block is scope.frame:
        # A parameter may bear the name of a module that later types use. Only the constructors
        # that are named after their class use parameters before the body.
        local.start = start if dialect.named_constructors else max(start, block.body_start)
    return local
