"""What a language's `dialect.py` declares: how the call graph should read its syntax trees.

docs/extending.md lists the captures that a query may use.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.modules import ModuleFinder

Child = str | int | None
"""A field name, or a position among the named children."""


class Shape(IntEnum):
    """What a node means, as an expression and as the target of a binding."""

    NAME = auto()
    MEMBER = auto()
    """Of the first child, named by the second."""
    CALL = auto()
    """Of the first child, with the arguments in the second."""
    METHOD_CALL = auto()
    """On the first child if it is there, named by the third, with the arguments in the second."""
    NEW = auto()
    """Of the type in the first child, with the arguments in the second."""
    KEYWORD = auto()
    """The second child, under the name in the first if that is there."""
    INNER = auto()
    """The same as the first child."""
    EITHER = auto()
    """The first child or the second."""
    CAST = auto()
    """To the type in the first child; if that says nothing, the second child."""
    TYPE = auto()
    """A qualified name, which may have type arguments."""
    INDEX = auto()
    UNWRAP = auto()
    LIST = auto()
    TUPLE = auto()
    RECORD = auto()
    """An object literal, or a pattern that takes members apart."""
    FUNCTION = auto()
    STRING = auto()
    LITERAL = auto()


class Form(NamedTuple):
    """The shape of one type of node, and which of its children the shape refers to."""

    shape: Shape
    first: Child = None
    second: Child = None
    third: Child = None
    special: Callable[[Builder, Node], int | None] | None = None
    """Gives the expression where the shape alone would be wrong."""


class Visibility(IntEnum):
    """Who sees a file's top-level names without importing them."""

    FILE = auto()
    FOLDER = auto()
    PACKAGE = auto()
    """Files that declare the same namespace, or none."""


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """The meaning of a language's nodes, and the rules by which its names are found."""

    family: str
    """Languages of one family can call each other."""
    queries: tuple[str, ...]
    """Paths under `languages/`."""
    forms: Mapping[str, Form]
    """By node type."""
    handlers: Mapping[str, Callable[[Binder, Node], None]] = field(default_factory=dict)
    """By capture name, for what a query cannot say."""
    path_roots: Mapping[str, Callable[[Builder, int], int]] = field(default_factory=dict)
    """Words that begin the path of a type, and what each means at a position."""
    read_type: Callable[[Builder, Node], int] | None = None
    """Reads a type from its tree. Without it, a type is read from its text."""
    callback_parameter: Callable[[Builder, Node, int], int] | None = None
    """What the place of a function literal says of its untyped parameter, given the position."""
    module_finder: type[ModuleFinder] | None = None
    """The same for a whole family. Without one, an import names a file by its path."""
    visibility: Visibility = Visibility.FILE
    self_names: frozenset[str] = frozenset({"this"})
    own_type_names: frozenset[str] = frozenset()
    """Words for the enclosing type, such as `Self`."""
    super_names: frozenset[str] = frozenset({"super"})
    constructors: frozenset[str] = frozenset()
    injects_by_type: bool = False
    """An `@injected` capture is a type, for which a container finds a class."""
    components: frozenset[str] = frozenset()
    """The annotations that hand a class to a container. Without any, every class may be served."""
    call_method: str = ""
    """The method that runs when an instance is called."""
    sigil: str = ""
    """What a variable's name begins with, and a field's does not."""
    macro_mark: str = ""
    """What follows a macro's name where it is used, which keeps it apart from functions."""
    is_public: Callable[[str, str], bool] = lambda name, header: True
    """Given a definition's name and the text before that."""
    is_main: Callable[[str], bool] = "main".__eq__
    """Given a function's qualified name."""
    implicit_self: bool = False
    """A bare name may be a member of an enclosing type."""
    class_scope: bool = False
    """A bare name directly in a class body may be a member."""
    named_constructors: bool = False
    """A constructor bears the name of its class."""
    assignment_declares: bool = False
    """Assigning to a name in a function makes it a local variable."""
    optional_types: bool = False
    """An override may leave out the types of its parameters."""
    fields_apart: bool = False
    """A field does not hide a method of the same name."""
    types_apart: bool = False
    """A type parameter and a variable do not hide each other."""
    explicit_exports: bool = False
    """A wildcard passes on only what a file exports."""
    file_private: bool = False
    """A top-level name that is not public stays within its file."""
    open_types: bool = False
    """Several files may each hold a part of one type."""
    nested_packages: bool = False
    """A package sees the names of the packages around it."""
    structural: bool = False
    """A type implements every interface whose methods it has."""
    open_objects: bool = False
    """Assigning to a member of a function or an object defines that member."""
    open_scope: bool = False
    """A bare name may come from somewhere that the file does not state."""
    is_component: bool = False
    """The file is its own default export, and using that runs the file's top-level code."""
    header_endings: tuple[str, ...] = ()
    """With `file_private`: files whose private names are seen by every file that includes them."""
    test_endings: tuple[str, ...] = ()
    """Files whose public names are not a part of their package's interface."""

    # What the standard library does beyond the table in graph/resolution/standard_library.py.
    union_types: frozenset[str] = frozenset({"Union"})
    """Generic types whose value is a value of any one of their arguments."""
    class_types: frozenset[str] = frozenset()
    """Generic types whose value is the class in their argument, and not an instance of it."""
    smart_pointers: bool = False
    """A method that a value's type lacks, such as `get`, may belong to a pointer around it."""


def is_main_method(qualified: str) -> bool:
    return qualified.rpartition(".")[2] == "main"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def forms(form: Form | Shape, node_types: str) -> dict[str, Form]:
    """One form for several node types, which are separated by spaces."""
    return dict.fromkeys(node_types.split(), form if isinstance(form, Form) else Form(form))


def child(node: Node, which: Child) -> Node | None:
    if isinstance(which, str):
        return node.child_by_field_name(which)
    if which is None:
        return None
    children = parts(node)
    return children[which] if -len(children) <= which < len(children) else None


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [part for part in node.named_children if not part.is_extra] if node else []
