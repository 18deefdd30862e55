"""Bind the names of a file's definitions, and tell each one what `this` is."""

import re
from collections import defaultdict
from functools import partial
from itertools import permutations

from tree_sitter import Node

from codeloupe.graph.extraction.bindings import NameBinder
from codeloupe.graph.extraction.expressions import ExpressionBuilder
from codeloupe.graph.extraction.outline import Captures, FileOutline, ScopedDefinition
from codeloupe.languages.dialect import Shape, child
from codeloupe.languages.facts import ALIAS, CONSTRUCTOR, EXTENSION, PROPERTY, BindingKind, Op
from codeloupe.languages.scopes import Lazy, Scope, ScopeKind
from codeloupe.reading.syntax.definitions import Match

_DECORATOR_NAME = re.compile(r"[@#\[\s]*(?:\w+(?:\.|::))*(\w*)")
_ACCESSORS = ("property", "setter", "getter", "deleter")


def decorator_name(text: str) -> str:
    """`route` in `@app.route("/")`."""
    found = _DECORATOR_NAME.match(text)
    return found[1] if found else ""


def bind_definitions(
    binder: NameBinder, file: FileOutline, nodes: Captures, aliases: list[Captures]
) -> None:
    builder = binder.builder
    for scope in file.scopes.all[1:]:
        _place(builder, scope)
    for scope, match in file.owners:
        binder.extend(scope.declaration, partial(_owner, builder, match))
    detached = {node.id for node in nodes["detached"]}
    aliased = {captures["alias"][0].id: captures["type"][0] for captures in aliases}
    for defined in file.defined:
        match, scope, _ = defined
        if builder.declarations[scope.declaration].kind == EXTENSION:
            binder.extend(scope.declaration, partial(builder.type, match.name))
        elif scope.kind is not ScopeKind.VARIABLE:
            binder.defined_names.add(match.name.id)
            _note_decorators(binder, defined)
            if match.name.id in detached:
                scope.receiver = _receiver_of_detached(builder, match.name) or scope.receiver
            else:
                _bind(binder, defined, aliased.get(match.name.id))
    _bind_holders(binder, file, nodes["call"])
    _bind_aliases(binder, file)


def _bind_aliases(binder: NameBinder, file: FileOutline) -> None:
    by_body: dict[int, list[int]] = defaultdict(list)
    for match, scope, _ in file.defined:
        if match.body and scope.is_code:
            by_body[match.body.id].append(scope.declaration)
    for names in by_body.values():
        for one, other in permutations(names, 2):
            binder.member(one, ALIAS, partial(binder.builder.declared, other))


def _place(builder: ExpressionBuilder, scope: Scope) -> None:
    if scope.kind is ScopeKind.TYPE:
        scope.receiver = partial(builder.declared, scope.declaration)
    if scope.kind not in (ScopeKind.BLOCK, ScopeKind.LAMBDA) and scope.parent:
        holder = next(frame for frame in scope.parent.frames() if not frame.is_code)
        declaration = builder.declarations[scope.declaration]
        builder.declarations[scope.declaration] = declaration._replace(parent=holder.declaration)


def _owner(builder: ExpressionBuilder, match: Match) -> int:
    first, *rest = match.path[:-1]
    scope = builder.scopes.at(match.start)
    while scope.parent and scope.start == match.start and scope.kind is not ScopeKind.NAMESPACE:
        scope = scope.parent
    return builder.path(builder.apply(Op.NAME, builder.context(scope, match.start), first), rest)


def _note_decorators(binder: NameBinder, defined: ScopedDefinition) -> None:
    builder, number = binder.builder, defined.scope.declaration
    names = [decorator_name(builder.text(node)) for node in defined.decorators]
    binder.decorated[number] = names
    if defined.scope.is_code and any(name.endswith(_ACCESSORS) for name in names):
        builder.declarations[number] = builder.declarations[number]._replace(kind=PROPERTY)


def _bind(binder: NameBinder, defined: ScopedDefinition, alias: Node | None) -> None:
    builder, (match, scope, _) = binder.builder, defined
    dialect, around = builder.dialect, scope.parent or scope
    value = partial(builder.type, alias) if alias else partial(builder.declared, scope.declaration)
    names = [match.path[-1] + dialect.macro_mark * (match.kind == "macro")]
    if scope.is_code and around.frame.kind is ScopeKind.TYPE:
        if dialect.named_constructors and match.qualified.split(".")[-2:] == names * 2:
            names = [CONSTRUCTOR]
        elif names[0] in dialect.constructors:
            names.append(CONSTRUCTOR)
    elif scope.is_code and dialect.open_objects and names[0][0].isupper():
        # By convention, such a function is a constructor.
        scope.receiver = value
    for name in names:
        binder.define(around, name, value, match.start, BindingKind.DEFINED)


def _receiver_of_detached(builder: ExpressionBuilder, name: Node) -> Lazy | None:
    """A function in an object literal belongs to it, and `a.b = function` belongs to `a`."""
    value = name.next_named_sibling
    if value and value.type == "arrow_function":
        return None  # It keeps the `this` of the code around it.
    if builder.shape(name) is Shape.MEMBER:
        owner = child(name, builder.dialect.forms[name.type].first)
        if builder.text(owner).partition(".")[0] in builder.dialect.self_names:
            return None
        return partial(builder.value, owner)
    record = name.parent.parent if name.parent else None
    return partial(builder.value, record) if builder.shape(record) is Shape.RECORD else None


def _bind_holders(binder: NameBinder, file: FileOutline, calls: list[Node]) -> None:
    """A variable stands for itself if it holds code, is given members or may be a made function."""
    builder = binder.builder
    with_code = {scope.caller for scope in file.scopes.all if scope.kind is ScopeKind.LAMBDA}
    with_members = {match.path[0] for match, *_ in file.defined if len(match.path) > 1}
    call_ends = {call.end_byte for call in calls if builder.shape(call) is Shape.CALL}
    for match, scope, _ in file.defined:
        is_made = not call_ends.isdisjoint((match.end, match.end - 1))
        is_object = builder.dialect.open_objects and (is_made or match.qualified in with_members)
        if scope.kind is ScopeKind.VARIABLE and (scope.declaration in with_code or is_object):
            itself = partial(builder.declared, scope.declaration)
            binder.define(scope, match.path[-1], itself, match.start, BindingKind.DEFINED)
