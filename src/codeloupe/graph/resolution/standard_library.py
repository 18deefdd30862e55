"""Models of standard-library types and functions: `list[T]` yields `T`, `copy(x)` gives `x`.

The languages name these things alike, so one table serves all. It is consulted only for types
and functions from outside the source. What holds for one language only is in its `Dialect`.
"""

from collections.abc import Callable

from codeloupe.graph.resolution.values import (
    OPAQUE,
    Origin,
    Value,
    ValueKind,
    Values,
    bounded,
    container,
    shallow,
    union,
)
from codeloupe.languages.dialect import Dialect, words

EMPTY_BASES = words("object Object Generic Protocol ABC Send Sync Sized")
"""Bases that add no methods worth speaking of."""

TYPE_OF = "<type of>"
"""A type that is given by its values, which are its only argument."""
WRAPPER = "<wrapper>"
"""What a call made of the functions in its first argument. Calling it may call them."""
PROMISE_METHODS = words("then catch finally")

# Types whose value behaves as a value of their first argument.
_TRANSPARENT = words(
    "Final ClassVar Annotated Required NotRequired InitVar Mapped Awaitable Promise PromiseLike "
    "Task ValueTask Readonly Partial NonNullable Omit Pick Nullable Box Arc Rc Pin Cow Ref RefMut "
    "MutexGuard ManuallyDrop unique_ptr shared_ptr reference_wrapper optional"
)
_MAPPINGS = ("dict", "map", "mapping", "dictionary", "record")
_OPTIONALS = words("Option Optional Result Poll")
# Functions whose result is, or holds the same as, their first argument.
_PASSES_ON = words(
    "copy deepcopy deque sorted reversed list tuple set frozenset iter partial proxy closing "
    "Box.new Box.pin Arc.new Rc.new Pin.new Arc.clone Rc.clone move forward requireNonNull "
    "append Object.create Object.assign Object.freeze Array.from Promise.resolve "
    "Promise.all structuredClone memo forwardRef useCallback reactive readonly"
)
_WRAPS = words("Some Ok Mutex.new RwLock.new RefCell.new Optional.of listOf List.of")
# Functions whose result is of the type in their angle brackets.
_MAKES = words(
    "make_unique make_shared static_cast dynamic_cast reinterpret_cast const_cast "
    "GetService GetRequiredService"
)
# Functions of dependency injection, which are given a class and give an instance of it.
_INJECTS = words("inject app resolve make")
_DYNAMIC = words("getattr import_module __import__ eval loads load min max reduce")
_GIVES_ELEMENT = words(
    "findlast "
    "get pop popleft shift at front back top peek poll first last find next remove setdefault "
    "getvalue getordefault firstordefault single dequeue take getmut popfront popback result "
    "unwrap expect orelse orelsethrow unwrapor borrow borrowmut value"
)
_GIVES_ITSELF = words(
    "copy clone cloned iter itermut intoiter iterator stream filter where slice concat sort sorted "
    "splice tosorted toreversed "
    "reverse rev tolist toarray asref asmut asderef okor okorelse maperr ok drain lock read write"
)
_KEEPS_ANY_VALUE = words("clone unwrap expect as_ref as_mut borrow borrow_mut to_owned get")
# Functions whose result is made of what their callback returns.
_OF_CALLBACK: dict[str, Callable[[Values], Values]] = {
    "then": lambda given: given,
    "useMemo": lambda given: given,
    "map": lambda given: container("list", given),
    "flatMap": lambda given: container(
        "list", union(element(value) if value.is_foreign else (value,) for value in given)
    ),
}


def last_name(value: Value) -> str:
    return value.name.rpartition(".")[2]


def instances(types: Values, dialect: Dialect) -> Values:
    """The values of declared types."""
    return union(_instance(value, dialect) for value in types)


def _instance(of: Value, dialect: Dialect) -> Values:
    if of.form is ValueKind.CLASS:
        return _of_class(of)
    if of.form is not ValueKind.FOREIGN:
        return (of,) if of.form is ValueKind.TYPE_PARAMETER else ()
    name = last_name(of)
    if name == TYPE_OF:
        return union(of.arguments)
    if name in ("Any", "TypeAlias") or (name in _TRANSPARENT and not of.arguments):
        return ()
    if name in dialect.union_types:
        return union(of.arguments)
    if name in _TRANSPARENT:
        return of.arguments[0]
    if name in dialect.class_types:
        return classes(bounded(union(of.arguments)))
    return container(name, *of.arguments)


def _of_class(of: Value) -> Values:
    origin = Origin.SELF if of.origin is Origin.SELF else Origin.DECLARED
    return (Value(ValueKind.INSTANCE, of.entity, "", of.arguments, origin),)


def classes(values: Values) -> Values:
    return tuple(
        v._replace(form=ValueKind.CLASS) if v.form is ValueKind.INSTANCE else v for v in values
    )


def with_arguments(generic: Value, arguments: tuple[Values, ...]) -> Value:
    """An alias that has arguments of its own keeps them."""
    return generic if generic.arguments else generic._replace(arguments=shallow(arguments))


def element(value: Value) -> Values:
    """What iterating over a foreign value yields."""
    if value.name.lower() == "tuple":
        return union(value.arguments)
    return value.arguments[0] if value.arguments else ()


def item(value: Value) -> Values:
    """What a subscript of a foreign value gives."""
    is_mapping = value.name.lower().endswith(_MAPPINGS)
    return value.arguments[-1] if is_mapping and value.arguments else element(value)


def part(value: Value, position: int) -> Values:
    if value.name.lower() == "tuple" and 1 < len(value.arguments) > position:
        return value.arguments[position]
    is_result = not value.arguments and value.name[:1].isupper()
    return OPAQUE if is_result else item(value)


def unwrapped(value: Value) -> Values:
    return element(value) if value.name in _OPTIONALS else (value,)


def foreign_member(value: Value, name: str) -> Values:
    origin = Origin.DERIVED if value.origin is Origin.DERIVED else Origin.EXACT
    if value.form is ValueKind.FOREIGN:
        return (Value(ValueKind.FOREIGN, name=f"{last_name(value)}.{name}", origin=origin),)
    if name.isdigit():
        return part(value, int(name[:4]))
    plain = name.lower().replace("_", "")
    if plain in _GIVES_ELEMENT:
        return function_returning(item(value))
    if plain in _GIVES_ITSELF:
        return function_returning((value,))
    if plain in ("values", "valuesmut"):
        return function_returning(container("list", item(value)))
    if plain in ("items", "entries"):
        return function_returning(
            container("list", container("tuple", element(value), item(value)))
        )
    return (Value(ValueKind.FOREIGN, name=f".{name}", origin=origin),)


def promise_method(promised: Value, name: str) -> Values:
    """A promise stands for its own result."""
    if name == "then":
        return (Value(ValueKind.FOREIGN, name=".then"),)
    return function_returning((promised,))


def missing_member(value: Value, name: str) -> Values:
    """A method that the type lacks may belong to a smart pointer or an option around it."""
    return function_returning((value,)) if name in _KEEPS_ANY_VALUE else ()


def function_returning(result: Values) -> Values:
    """A foreign function with a known result."""
    return (Value(ValueKind.FOREIGN_INSTANCE, name="Callable", arguments=(result,)),)


def foreign_result(
    callee: Value, argument: Callable[[int], Values], returned: Callable[[Values], Values]
) -> Values:
    """`argument` evaluates the argument at a position, and `returned` calls values."""
    if callee.form is ValueKind.FOREIGN_INSTANCE:
        return callee.arguments[-1] if callee.arguments else ()
    name = last_name(callee)
    if name in _OF_CALLBACK and callee.name != "map" and (given := returned(argument(0))):
        return _OF_CALLBACK[name](given)
    if name in _INJECTS and (
        injected := requested_instance(argument(0)) or union(callee.arguments)
    ):
        return injected
    if callee.name in ("Object.values", "Object.entries"):
        items = union(item(value) for value in argument(0) if value.is_foreign)
        return container("list", items if name == "values" else container("tuple", OPAQUE, items))
    if name in ("useState", "useContext"):
        return _hook_result(name, union(callee.arguments), argument(0))
    if not callee.name.startswith("."):
        if name in _PASSES_ON or callee.name in _PASSES_ON:
            return argument(0) or (OPAQUE if name in ("list", "tuple", "set", "sorted") else ())
        if name in _WRAPS or callee.name in _WRAPS:
            return container("Option", argument(0))
        if (result := _built_in_result(name, argument)) is not None:
            return result
    if name in _MAKES:
        return union(callee.arguments)
    is_lookup = callee.name.startswith(".")
    return (is_lookup and requested_instance(argument(0))) or container(name, *callee.arguments)


def _hook_result(name: str, stated: Values, given: Values) -> Values:
    if name == "useState":
        return container("tuple", stated or tuple(v for v in given if not v.is_foreign), OPAQUE)
    return stated or union(element(value) for value in given if value.is_foreign)


def requested_instance(argument: Values) -> Values:
    """A method that is given a class and says no more, as in `get(Service)`, gives one of it."""
    return union(_of_class(value) for value in argument if value.form is ValueKind.CLASS)


def _built_in_result(name: str, argument: Callable[[int], Values]) -> Values | None:
    def elements(position: int) -> Values:
        return union(element(value) for value in argument(position) if value.is_foreign)

    if name == "type":
        return classes(argument(0))
    if name == "ref":
        return function_returning(argument(0))
    if name == "next":
        return elements(0)
    if name == "enumerate":
        return container("list", container("tuple", OPAQUE, elements(0)))
    if name == "zip":
        return container("list", container("tuple", elements(0), elements(1)))
    return () if name in _DYNAMIC else None
