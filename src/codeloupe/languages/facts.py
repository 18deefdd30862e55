"""The facts of one file: its declarations, names and calls, in one form for every language.

Local variables do not appear: each use of one is replaced by the expressions that reach it.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

MODULE = -1
"""In place of a declaration's number: the file itself."""
EXPORTS = -2
"""In place of a declaration's number: what only other files see of this one."""
UNKNOWN = 0
"""The number of the expression about which nothing is known."""

# Names of bindings that no program can spell.
BASE = "<base>"
CONSTRUCTOR = "<new>"
WILDCARD = "*"
CALLED = "<call>"
"""The signature of an object that can be called."""
GUARDED = "<guarded>"
"""What the first argument of a type guard is, if the guard holds."""
ALIAS = "<alias>"
"""The other names of a function, as in `a.x = a.y = function () {}`."""
SIGNATURE = "<signature>"
"""A function type. Its arguments are the types of the parameters, and then of the result."""
TYPE_ARGUMENT = "<type>"
"""The keyword under which a call passes each of its type arguments."""
DEPENDENCY = "<dependency>"
"""Asks a framework to call its argument, and to inject the result."""
ALIAS_PARAMETER = "#"
"""With its position, names a parameter of a type alias, since an alias is expanded in place."""

# Kinds of declarations beside those of the reader's definitions.
ANONYMOUS = "anonymous"
"""An object literal or a class without a name."""
STRUCTURE = "structure"
"""A type that is written as a list of members."""
EXTENSION = "extension"
"""Adds members to a type that is declared elsewhere."""
NAMESPACE = "namespace"
PACKAGE = "package"
"""A stretch of the file that belongs to a namespace which many files share."""
PROPERTY = "property"
FUNCTIONS = frozenset({"function", "method", "macro", PROPERTY})
VARIABLES = frozenset({"constant", "variable"})
UNNAMED = frozenset({ANONYMOUS, STRUCTURE, EXTENSION, NAMESPACE, PACKAGE})


def parameter_binding(position: int) -> str:
    """The name under which a method holds the declared type of a parameter."""
    return f"<parameter {position}>"


class Op(IntEnum):
    """Operands are numbers of expressions, except where a declaration is mentioned."""

    UNKNOWN = 0
    NAME = 1
    """`text`, looked up from within the declaration that is the operand."""
    DECLARATION = 2
    """The declaration that is the operand."""
    MEMBER = 3
    CALL = 4
    """The callee, and then the arguments."""
    NEW = 5
    KEYWORD = 6
    """An argument that is passed by name."""
    IMPORT = 7
    """The module that `text` specifies."""
    FOREIGN = 8
    """Something that the language provides."""
    SELF = 9
    """The receiver within the operand type; with any `text`, its class."""
    SUPER = 10
    INSTANCE = 11
    """A value whose declared type is the operand."""
    EITHER = 12
    FIRST = 13
    """The first operand about which anything is known."""
    INDEX = 14
    """A subscript of a value, or a type with its arguments."""
    ELEMENT = 15
    """What iteration yields."""
    PART = 16
    """What unpacking puts at the position `text`."""
    UNWRAP = 17
    """What an optional value or a result holds."""
    ENTER = 18
    """What a context manager gives."""
    LIST = 19
    TUPLE = 20
    PARAMETER = 21
    """The untyped parameter `text`; the operands are its function's declaration and its place."""
    TYPE_PARAMETER = 22
    """The operands are its bounds."""
    HINTED = 23
    """A value of the first operand, which is only a hint, that is given the second."""
    TYPE_OF = 24
    """The type of the operand, which is a value."""
    EXPECTED = 25
    """What a callee declares for the argument at the position `text`. Operands as for a call."""
    TAKES = 26
    """What the operand, a function or a value of a function type, takes at the position `text`."""
    NARROWED = 27
    """The first operand, where a test has shown that it is also the second."""


class Expression(NamedTuple):
    op: int
    text: str
    operands: tuple[int, ...]


class Declaration(NamedTuple):
    name: str
    qualified: str
    kind: str
    line: int
    parent: int
    """The declaration in which the search for a name goes on."""
    value: int = UNKNOWN
    """What a function returns, or the type that an extension adds to."""
    type_parameters: tuple[str, ...] = ()
    is_public: bool = True


class BindingKind(IntEnum):
    """How a name came by its value."""

    DEFINED = 0
    TYPED = 1
    ASSIGNED = 2
    IMPORTED = 3


class Binding(NamedTuple):
    """A name in a file, namespace or type."""

    holder: int
    name: str
    value: int
    kind: int


class Site(NamedTuple):
    """A call, reference or import: where it is, the name that it ends in, and its expression."""

    caller: int
    line: int
    name: str
    expression: int


class Registration(NamedTuple):
    """An entry point. Its handler is an expression; if that is unknown, it is `caller` itself."""

    kind: str
    """A value of `graph.model.EntryKind`."""
    label: str
    line: int
    handler: int
    caller: int


@dataclass(frozen=True, kw_only=True)
class FileFacts:
    language: str
    expressions: tuple[Expression, ...] = ()
    declarations: tuple[Declaration, ...] = ()
    bindings: tuple[Binding, ...] = ()
    calls: tuple[Site, ...] = ()
    references: tuple[Site, ...] = ()
    """Names that are read and not called. They may be properties, or functions used as values."""
    imports: tuple[Site, ...] = ()
    fields: tuple[Site, ...] = ()
    """The fields that types declare. The `caller` of each is its type."""
    injections: tuple[Site, ...] = ()
    """Parameters and fields that a framework may fill, each with what it asks for."""
    providers: tuple[Site, ...] = ()
    """Classes that a dependency-injection container knows."""
    registrations: tuple[Registration, ...] = ()
    error_line: int = 0
    """The first line with a syntax error, which may hide calls; 0 if there is none."""
    words: tuple[str, ...] = ()
    """With a syntax error: every word in the file."""
