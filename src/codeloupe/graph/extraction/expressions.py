"""Turn nodes into the numbered expressions of a file's facts."""

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from codeloupe.graph.extraction.types import TypeParser
from codeloupe.languages.dialect import Dialect, Form, Shape, child, parts
from codeloupe.languages.facts import (
    ANONYMOUS,
    CONSTRUCTOR,
    MODULE,
    UNKNOWN,
    WILDCARD,
    Binding,
    BindingKind,
    Declaration,
    Op,
)
from codeloupe.languages.grammar import split_name
from codeloupe.languages.scopes import Lazy, Local, Scope, ScopeKind, Scopes, reaching
from codeloupe.reading.syntax.lines import Lines

MAX_DEPTH = 40
"""Expressions are built by recursion, and what lies deeper is unknown."""
_MAX_ITEMS = 8
_STRING = re.compile(r"""[\w@$]*#*("{3}|'{3}|["'`])(.*)\1#*""", re.DOTALL)
_RECEIVERS = (Op.SELF, Op.SUPER)
_WRAPPERS = (Shape.INNER, Shape.KEYWORD)
_CONSTANTS = (Shape.STRING, Shape.LITERAL)
_NAMELESS = (Shape.CALL, Shape.METHOD_CALL, Shape.NEW, Shape.EITHER, Shape.INDEX, Shape.FUNCTION)


class ExpressionBuilder:
    """The `Builder` that dialects get. Equal expressions share a number, to be evaluated once."""

    def __init__(
        self,
        lines: Lines,
        source: bytes,
        dialect: Dialect,
        scopes: Scopes,
        declarations: list[Declaration],
        bodies: dict[int, int],
    ) -> None:
        """`bodies` maps the id of a definition's body node to its declaration."""
        self.dialect = dialect
        self.scopes = scopes
        self.declarations = declarations
        self.bindings: list[Binding] = []
        self.expressions: list[tuple[int, str, tuple[int, ...]]] = [(Op.UNKNOWN, "", ())]
        self._lines = lines
        self._source = source
        self._bodies = bodies
        self._numbers = {self.expressions[0]: UNKNOWN}
        self._by_node: dict[int, int] = {}
        self._names: dict[int, tuple[Node | None, str]] = {}
        self._contexts: dict[tuple[Scope, bool], int] = {}
        self._unnamed: dict[int, int] = {}
        self._unbuilt: list[tuple[int, str, Lazy]] = []
        self._depth = 0
        self.literal = self.add(Op.LIST)

    def text(self, node: Node | None) -> str:
        return (
            self._source[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""
        )

    def between(self, start: int, end: int) -> str:
        return self._source[start:end].decode(errors="replace")

    def line(self, node: Node) -> int:
        return self._lines.row_at(node.start_byte) + 1

    def shape(self, node: Node | None) -> Shape | None:
        form = self.dialect.forms.get(node.type) if node else None
        return form.shape if form else None

    def string(self, node: Node | None) -> str | None:
        """The content of a string literal."""
        node = self.unwrapped(node)
        if self.shape(node) is not Shape.STRING:
            return None
        quoted = _STRING.fullmatch(self.text(node))
        return quoted[2] if quoted else None

    def unwrapped(self, node: Node | None) -> Node | None:
        while node and (form := self.dialect.forms.get(node.type)):
            if form.shape not in _WRAPPERS:
                break
            node = child(node, form.first if form.shape is Shape.INNER else form.second)
        return node

    def name_node(self, node: Node | None) -> Node | None:
        """The last name in an expression: `c` in `a.b.c`."""
        while (node := self.unwrapped(node)) and (form := self.dialect.forms.get(node.type)):
            if form.shape is not Shape.MEMBER:
                return None if form.shape in _NAMELESS else node
            node = child(node, form.second)
        return node

    def named(self, node: Node | None) -> tuple[Node | None, str]:
        """The node and the text of an expression's last name."""
        if node and (known := self._names.get(node.id)):
            return known
        name = self.name_node(node)
        return name, self.last_name(name)

    def last_name(self, node: Node | None) -> str:
        text = self.text(node)
        if text.isidentifier():
            return text
        words = split_name(text[:200].partition("[")[0].replace("\\", "."))
        return words[-1].split()[-1] if words else ""

    def arguments(self, call: Node) -> list[Node]:
        form = self.dialect.forms[call.type]
        holder = child(call, form.second)
        if holder and holder.type in self.dialect.forms:
            holder = self.unwrapped(holder)
            return [holder] if holder and self.shape(holder) else parts(holder)
        return parts(holder)

    def callee(self, call: Node) -> Node | None:
        form = self.dialect.forms[call.type]
        return child(call, form.third or form.first)

    def receiver(self, call: Node) -> Node | None:
        form = self.dialect.forms[call.type]
        if form.shape is Shape.METHOD_CALL:
            return child(call, form.first)
        callee = self.unwrapped(child(call, form.first))
        if callee and self.shape(callee) is Shape.MEMBER:
            return child(callee, self.dialect.forms[callee.type].first)
        return None

    def add(self, op: Op, text: str = "", operands: tuple[int, ...] = ()) -> int:
        expression = (op, text, operands)
        number = self._numbers.get(expression)
        if number is None:
            number = self._numbers[expression] = len(self.expressions)
            self.expressions.append(expression)
        return number

    def op(self, expression: int) -> int:
        return self.expressions[expression][0]

    def apply(self, op: Op, operand: int, text: str = "") -> int:
        return self.add(op, text, (operand,))

    def declared(self, declaration: int) -> int:
        return self.apply(Op.DECLARATION, declaration)

    def path(self, start: int, names: Iterable[str]) -> int:
        for name in names:
            start = self.apply(Op.MEMBER, start, name)
        return start

    def either(self, options: Iterable[int], op: Op = Op.EITHER) -> int:
        known = [*filter(None, dict.fromkeys(options))]
        if len(known) > 1:
            return self.add(op, "", tuple(known))
        return known[0] if known else UNKNOWN

    def value(self, node: Node | None) -> int:
        if node is None or (form := self.dialect.forms.get(node.type)) is None:
            return UNKNOWN
        if form.shape in _CONSTANTS and not form.special:
            return self.literal
        found = self._by_node.get(node.id)
        if found is None:
            if self._depth > MAX_DEPTH:
                return UNKNOWN
            self._depth += 1
            found = form.special(self, node) if form.special else None
            if found is None:
                found = _BUILD[form.shape](self, node, form)
            self._depth -= 1
            self._by_node[node.id] = found
        return found

    def type(self, node: Node | None) -> int:
        if node and self.dialect.read_type:
            return self.dialect.read_type(self, node)
        return self.type_from(self.text(node), node.start_byte) if node else UNKNOWN

    def is_definition(self, function: Node) -> bool:
        body = function.child_by_field_name("body")
        return body is not None and body.id in self._bodies

    def unnamed(
        self,
        node: Node,
        kind: str,
        members: Iterable[tuple[str, Lazy]],
        type_parameters: tuple[str, ...] = (),
    ) -> int:
        if node.id not in self._unnamed:
            self._unnamed[node.id] = holder = len(self.declarations)
            line = self.line(node)
            self.declarations.append(
                Declaration("", "", kind, line, MODULE, type_parameters=type_parameters)
            )
            self._unbuilt += ((holder, name, value) for name, value in members)
        return self.declared(self._unnamed[node.id])

    def finish(self) -> None:
        """Build the members of what has no name. Each may bring more."""
        while self._unbuilt:
            holder, name, value = self._unbuilt.pop()
            self.bindings.append(Binding(holder, name, value(), BindingKind.TYPED))

    def type_from(self, text: str, position: int) -> int:
        return TypeParser(text, lambda name: self.type_name(name, position), self.add).parse()

    def type_name(self, text: str, position: int) -> int:
        if root := self.dialect.path_roots.get(text):
            return root(self, position)
        if text in self.dialect.self_names:
            return self.own(Op.SELF, self.scopes.at(position), "type")
        return self.name(text, position, is_type=True)

    def instance(self, of_type: int) -> int:
        return of_type and self.apply(Op.INSTANCE, of_type)

    def name(self, text: str, position: int, is_type: bool = False) -> int:
        scope = self.scopes.at(position)
        frame: Scope | None = scope.frame
        is_closure = False
        while frame:
            values = frame.locals.get(text)
            if values and self.dialect.types_apart:
                values = [v for v in values if v.is_hoisted or v.is_type == is_type]
            if values and (found := reaching(values, position, is_closure)):
                return self._local(found, values, position)
            is_closure = is_closure or frame.is_code
            frame = frame.outer
        if text in self.dialect.self_names:
            return self.own(Op.SELF, scope)
        if text in self.dialect.own_type_names:
            return self.own(Op.SELF, scope, "type")
        if text in self.dialect.super_names:
            return self.own(Op.SUPER, scope)
        if (key := (scope.frame, position >= scope.frame.body_start)) not in self._contexts:
            self._contexts[key] = self.context(scope, position)
        return self.add(Op.NAME, text, (self._contexts[key],))

    def outer_name(self, text: str, position: int) -> int:
        """A name that no local variable hides."""
        return self.apply(Op.NAME, self.context(self.scopes.at(position), position), text)

    def context(self, scope: Scope, position: int) -> int:
        """The declaration in which the search for a name begins."""
        sees_members = self.dialect.implicit_self or self.dialect.class_scope
        for frame in scope.frames():
            if frame.extension is not None and position >= frame.body_start:
                return frame.extension
            if frame.kind is ScopeKind.NAMESPACE or (
                frame.kind is ScopeKind.TYPE and sees_members and position >= frame.body_start
            ):
                return frame.declaration
            sees_members = self.dialect.implicit_self
        return MODULE

    def own(self, op: Op, scope: Scope, text: str = "") -> int:
        receiver = next((frame.receiver for frame in scope.frames() if frame.receiver), None)
        return self.apply(op, receiver(), text) if receiver else UNKNOWN

    def call(self, callee: int, arguments: Iterable[Node], op: Op = Op.CALL) -> int:
        return self.add(op, "", (callee, *map(self.value, arguments)))

    def _local(self, found: list[Local], values: list[Local], position: int) -> int:
        if len(values) == 1:
            return self._expression_of(values[0])
        result = self.either(map(self._expression_of, found))
        first = values[0]
        # What is assigned may be unknown, and then the declared type still holds.
        if first.is_typed and first not in found and first.start <= position < first.end:
            return self.either((result, self._expression_of(first)), Op.FIRST)
        return result

    def _expression_of(self, local: Local) -> int:
        if local.expression is None:
            if self._depth > MAX_DEPTH:
                return UNKNOWN
            local.expression = UNKNOWN  # Ends a cycle.
            self._depth += 1
            local.expression = local.value()
            self._depth -= 1
        return local.expression

    def _name(self, node: Node, form: Form) -> int:
        text = self.text(node)
        self._names[node.id] = (node, text)
        return self.name(text, node.start_byte)

    def _member(self, node: Node, form: Form) -> int:
        name_node = child(node, form.second)
        name = self.text(name_node)
        if not name.isidentifier():
            name_node, name = self.named(name_node)
        self._names[node.id] = (name_node, name)
        owner = self.value(child(node, form.first))
        return self.add(Op.MEMBER, name.lstrip(self.dialect.sigil), (owner,))

    def _call(self, node: Node, form: Form) -> int:
        written = child(node, form.first)
        callee = self.value(written)
        if self.op(callee) in _RECEIVERS:
            name = self.text(written)
            if name in self.dialect.self_names or name in self.dialect.super_names:
                callee = self.apply(Op.MEMBER, callee, CONSTRUCTOR)
        return self.call(callee, self.arguments(node))

    def _method_call(self, node: Node, form: Form) -> int:
        name = self.text(child(node, form.third))
        if receiver := child(node, form.first):
            callee = self.apply(Op.MEMBER, self.value(receiver), name)
        else:
            callee = self.outer_name(name, node.start_byte)
        return self.call(callee, self.arguments(node))

    def _new(self, node: Node, form: Form) -> int:
        written = child(node, form.first)
        made = self.value(written) if self.shape(written) else self.type(written)
        return self.call(made, self.arguments(node), Op.NEW) if made else UNKNOWN

    def _keyword(self, node: Node, form: Form) -> int:
        value, name = self.value(child(node, form.second)), self.text(child(node, form.first))
        return self.apply(Op.KEYWORD, value, name) if name else value

    def _cast(self, node: Node, form: Form) -> int:
        declared = self.instance(self.type(child(node, form.first)))
        return self.either((declared, self.value(child(node, form.second))), Op.FIRST)

    def _list(self, node: Node, form: Form) -> int:
        items = [child(node, form.first)] if form.first is not None else parts(node)[:_MAX_ITEMS]
        element = self.either(map(self.value, items))
        return self.apply(Op.LIST, element) if element else self.literal

    def _tuple(self, node: Node, form: Form) -> int:
        items = tuple(map(self.value, parts(node)[:_MAX_ITEMS]))
        return items[0] if len(items) == 1 else self.add(Op.TUPLE, "", items)

    def _function(self, node: Node, form: Form) -> int:
        body = node.child_by_field_name("body")
        declaration = self._bodies.get(body.id) if body else None
        return self.literal if declaration is None else self.declared(declaration)

    def _record(self, node: Node, form: Form) -> int:
        holder = len(self.declarations)
        self.declarations.append(Declaration("", "", ANONYMOUS, self.line(node), MODULE))
        self._by_node[node.id] = self.declared(holder)
        for part in parts(node):
            name, source = self.record_entry(part)
            if name and (value := self.value(source)) not in (UNKNOWN, self.literal):
                self.bindings.append(Binding(holder, name, value, BindingKind.ASSIGNED))
        return self._by_node[node.id]

    def record_entry(self, part: Node) -> tuple[str, Node | None]:
        """The name and the value of one part of an object literal or pattern."""
        form = self.dialect.forms.get(part.type)
        if form is None:
            return "", None
        if form.shape is Shape.KEYWORD:
            return self.text(child(part, form.first)).strip("'\""), child(part, form.second)
        if form.shape is Shape.FUNCTION:
            return self.text(part.child_by_field_name("name")), part
        if form.shape is Shape.UNWRAP:
            return WILDCARD, child(part, form.first)
        return self.text(self.unwrapped(part)), part


def _of_first(op: Op) -> Callable[[ExpressionBuilder, Node, Form], int]:
    return lambda builder, node, form: builder.apply(op, builder.value(child(node, form.first)))


_BUILD: dict[Shape, Callable[[ExpressionBuilder, Node, Form], int]] = {
    Shape.NAME: ExpressionBuilder._name,
    Shape.MEMBER: ExpressionBuilder._member,
    Shape.CALL: ExpressionBuilder._call,
    Shape.METHOD_CALL: ExpressionBuilder._method_call,
    Shape.NEW: ExpressionBuilder._new,
    Shape.KEYWORD: ExpressionBuilder._keyword,
    Shape.INNER: lambda builder, node, form: builder.value(child(node, form.first)),
    Shape.EITHER: lambda builder, node, form: builder.either(
        builder.value(child(node, side)) for side in (form.first, form.second)
    ),
    Shape.CAST: ExpressionBuilder._cast,
    Shape.TYPE: lambda builder, node, _: builder.type(node),
    Shape.INDEX: _of_first(Op.INDEX),
    Shape.UNWRAP: _of_first(Op.UNWRAP),
    Shape.LIST: ExpressionBuilder._list,
    Shape.TUPLE: ExpressionBuilder._tuple,
    Shape.RECORD: ExpressionBuilder._record,
    Shape.FUNCTION: ExpressionBuilder._function,
    Shape.STRING: lambda builder, node, _: builder.literal,
    Shape.LITERAL: lambda builder, node, _: builder.literal,
}
