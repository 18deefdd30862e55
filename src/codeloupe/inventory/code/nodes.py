"""One piece of code, in any language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tree_sitter import Node

from codeloupe.inventory.code import names, strings, syntax
from codeloupe.inventory.code.once import once
from codeloupe.inventory.model import Use
from codeloupe.languages.dialect import Child, Form, Shape, child, parts

if TYPE_CHECKING:
    from codeloupe.inventory.code.project import File

_CALLS = (Shape.CALL, Shape.METHOD_CALL, Shape.NEW)
_NO_FORM = Form(Shape.LITERAL)


class Code:
    """An expression or a definition.

    What is absent is a `Code` that is false, and whose parts are absent too. So a chain such as
    `call.argument(0).resolve().keyword("prefix").string()` needs no checks on the way.
    """

    def __init__(self, file: File, node: Node | None) -> None:
        """Use `File.code`, which gives one object for each node."""
        self.file = file
        self.node = node
        self.type = node.type if node else ""
        self.form = file.forms.get(self.type, _NO_FORM)
        self.is_call = self.form.shape in _CALLS
        self.is_class = self.type in syntax.CLASSES

    def __bool__(self) -> bool:
        return self.node is not None

    def __repr__(self) -> str:
        return (
            f"<{self.type} at {self.path}:{self.line} {self.text[:40]!r}>" if self else "<absent>"
        )

    # Where it is

    @property
    def path(self) -> str:
        return self.file.path

    @once
    def line(self) -> int:
        """For a call or a definition, the line of its name."""
        node = self._name_node or self.node
        return self.file.line_at(node.start_byte) if node else 1

    @property
    def start_line(self) -> int:
        return self.file.line_at(self.node.start_byte) if self.node else 1

    @property
    def end_line(self) -> int:
        return self.file.line_at(max(self.node.end_byte - 1, 0)) if self.node else 1

    @once
    def symbol(self) -> str:
        """The id of the definition that this is, or else is in."""
        return self.file.symbol_at(self) if self.node else ""

    @property
    def use(self) -> Use:
        return Use(path=self.path, line=self.line, symbol=self.symbol)

    # The tree as it is

    @once
    def text(self) -> str:
        return self.file.text_of(self.node)

    @property
    def absent(self) -> Code:
        return self.file.absent

    def child(self, *which: Child) -> Code:
        """The first that exists of some children, given by field name or position."""
        for one in which:
            if self.node and (found := _child(self.node, one)):
                return self.file.code(found)
        return self.absent

    @property
    def children(self) -> list[Code]:
        return [self.file.code(part) for part in parts(self.node)]

    def ancestors(self) -> Iterator[Code]:
        """What is around it, from the inside out."""
        code = self
        while code := code.parent:
            yield code

    @once
    def parent(self) -> Code:
        node = self.node
        while node and (node := node.parent):
            if (code := self.file.code(node)).node == node:
                return code
        return self.absent

    @once
    def enclosing_function(self) -> Code:
        outer = self.parent
        return outer if outer.is_function or not outer else outer.enclosing_function

    @once
    def enclosing_class(self) -> Code:
        outer = self.parent
        return outer if outer.is_class or not outer else outer.enclosing_class

    def contains(self, other: Code) -> bool:
        if not (self.node and other.node and self.file is other.file):
            return False
        return (
            self.node.start_byte
            <= other.node.start_byte
            <= other.node.end_byte
            <= self.node.end_byte
        )

    def descendants(self, *types: str) -> Iterator[Code]:
        """The nodes of some types inside it. This walks the tree, so `mentions` is cheaper."""
        pending = parts(self.node)[::-1]
        while pending:
            node = pending.pop()
            if node.type in types:
                yield self.file.code(node)
            pending += reversed(node.named_children)

    def mentions(self, *names: str) -> Iterator[Code]:
        """Each use of some names inside it: `a.b` for `b`, and `a` for `a`."""
        for node in self.file.words(names, self.node) if self.node else ():
            code = self.file.code(node)
            while (outer := code.parent).form.shape in (Shape.MEMBER, Shape.TYPE) or (
                outer.type == "generic_name"
            ):
                if outer._name_node != node:
                    break
                code = outer
            yield code

    def calls(self, *names: str) -> Iterator[Code]:
        """The calls inside it of functions, methods, constructors or annotations of some names."""
        for mention in self.mentions(*names):
            if (call := mention.parent).is_call and call._name_node == mention._name_node:
                yield call

    # What it is

    @property
    def is_name(self) -> bool:
        return self.form.shape is Shape.NAME

    @property
    def is_member(self) -> bool:
        return self.form.shape is Shape.MEMBER

    @property
    def is_string(self) -> bool:
        return self.form.shape is Shape.STRING

    @property
    def is_list(self) -> bool:
        return self.form.shape in (Shape.LIST, Shape.TUPLE)

    @property
    def is_record(self) -> bool:
        return self.form.shape is Shape.RECORD

    @once
    def is_function(self) -> bool:
        is_block = self.form.shape is Shape.FUNCTION and not self.is_class
        return is_block or self.type in syntax.FUNCTIONS

    @once
    def is_parameter(self) -> bool:
        outer = self.node.parent if self.node else None
        if outer and outer.type == "lambda_expression":
            return outer.child_by_field_name("parameters") == self.node
        if outer and outer.type == "assignment_pattern" and child(outer, "left") == self.node:
            outer = outer.parent
        if outer and outer.type == "arrow_function":
            return outer.child_by_field_name("parameter") == self.node
        if outer and outer.type == "parameter_declaration":  # Go's `b` in `a, b string`
            return self.node in outer.children_by_field_name("name")[1:]
        return outer is not None and outer.type in syntax.PARAMETER_LISTS

    @property
    def is_true(self) -> bool:
        return self.resolve().text in ("True", "true")

    @once
    def name(self) -> str:
        """The last name: `c` in `a.b.c`, `a.b.c()`, `def c` and `c = 1`."""
        return self.file.text_of(self._name_node)

    @once
    def _name_node(self) -> Node | None:
        code = self
        while node := code.node:
            form = code.form
            if binding := code._binding():
                code = code.child(*binding.target)
            elif code.is_function or code.is_class:
                return node.child_by_field_name("name")
            elif form.shape is Shape.MEMBER:
                code = code.child(form.second)
            elif form.shape in (*_CALLS, Shape.INDEX, Shape.KEYWORD):
                code = code.child(form.third or form.first)
            elif form.shape is Shape.TYPE and node.named_child_count:
                is_generic = node.named_children[-1].type in syntax.TYPE_ARGUMENTS
                code = code.child("name", "type", -2 if is_generic else -1)
            else:
                is_word = form.shape is Shape.NAME or not node.named_child_count
                return node if is_word else None
        return None

    # Calls

    @once
    def callee(self) -> Code:
        """What a call calls. A decorator without brackets is its own callee."""
        if not self.is_call or self.form.shape is Shape.METHOD_CALL:
            return self
        return self.child(self.form.first)

    @once
    def receiver(self) -> Code:
        """`a.b` in `a.b.c`, `a.b.c()` and `a.b[c]`."""
        if self.form.shape in (Shape.METHOD_CALL, Shape.MEMBER, Shape.INDEX):
            return self.child(self.form.first)
        return self.callee.receiver if self.is_call and self.callee.is_member else self.absent

    @property
    def chained(self) -> Code:
        """The call that is made on this: `a.b().c()` for `a.b()`."""
        outer = self.parent
        call = outer.parent if outer.is_member else outer
        return call if self and call.is_call and call.receiver == self else self.absent

    @once
    def _passed(self) -> list[Code]:
        holder = child(self.node, self.form.second) if self.node and self.is_call else None
        if holder and holder.type in self.file.forms and "argument" not in holder.type:
            return [self.file.code(holder)]
        return [self.file.code(part) for part in parts(holder)]

    @property
    def arguments(self) -> list[Code]:
        """Those that are passed by position."""
        return [code for code in self._passed if code.form.shape is not Shape.KEYWORD]

    def argument(self, position: int, *keywords: str) -> Code:
        """The argument of one of some names, or else the one at a position."""
        given = self.arguments
        at_position = given[position] if -len(given) <= position < len(given) else self.absent
        return self.keyword(*keywords) or at_position

    @property
    def keywords(self) -> dict[str, Code]:
        """The named arguments of a call or a class, or the entries of a dictionary or object."""
        found = {}
        written = self.child("superclasses").children if self.is_class else self._passed
        for part in self.children if self.is_record or self.is_list else written:
            if part.form.shape is Shape.KEYWORD:
                key = part.child(part.form.first)
                found[key.template() if key.is_string else key.text] = part.child(part.form.second)
            elif part.type in syntax.SPREADS and (inner := part.child(0).resolve()).is_record:
                found |= {} if inner.contains(part) else inner.keywords
            elif self.is_record and part.name:
                found[part.name] = part
        return found

    def keyword(self, *names: str) -> Code:
        found = self.keywords if names else {}
        return next((found[name] for name in names if name in found), self.absent)

    @property
    def type_arguments(self) -> list[Code]:
        """What stands in brackets in `List<A>`, `f<A>()`, `Mapped[int]` and `a[b]`."""
        if self.node and (indexes := self.node.children_by_field_name("subscript")):
            return [self.file.code(index) for index in indexes]
        for holder in (self, self.callee, self.callee.child("name")):
            for part in holder.children:
                if part.type in syntax.TYPE_ARGUMENTS:
                    return part.children
        return self.children[1:] if self.form.shape is Shape.INDEX else []

    # Definitions

    def _binding(self) -> syntax.Binding | None:
        return syntax.ASSIGNMENTS.get(self.type) or syntax.PARAMETERS.get(self.type)

    @once
    def target(self) -> Code:
        """What an assignment, a field or a parameter declares."""
        return self.child(*binding.target) if (binding := self._binding()) else self.absent

    @once
    def value(self) -> Code:
        """What an assignment or a field is given, or a parameter's default."""
        return self.child(*binding.value) if (binding := self._binding()) else self.absent

    @property
    def assignment(self) -> Code:
        """The assignment, field or parameter whose value this is."""
        return self.parent if self and self.parent.value == self else self.absent

    @once
    def declared_type(self) -> Code:
        """Of a variable, a field or a parameter, or of what a function returns."""
        if self.file.language == "kotlin":
            holder = _child(self.node, "(variable_declaration)") if self.node else None
            return self.file.code(_child(holder, ":")) if holder else self.child(":")
        own = self.child("type", "return_type", "returns", "result")
        is_declarator = self.parent.type in syntax.DECLARATIONS or self.parent.type in syntax.LOOPS
        is_declarator |= self.is_parameter and self.parent.type == "parameter_declaration"
        return own or (self.parent.child("type") if is_declarator else self.absent)

    @property
    def parameters(self) -> list[Code]:
        lists = (part for part in self.children if part.type in syntax.PARAMETER_LISTS)
        found = self.child("parameters") or next(lists, self.absent)
        lone = self.child("parameter") or (found if found.is_name else self.absent)
        if found.type == "function_value_parameters":  # it holds their defaults and annotations too
            return [part for part in found.children if part.type == "parameter"]
        if self.file.language == "go":
            written = (each for part in found.children for each in (part, *part.children))
            return [each for each in written if each.is_parameter]
        return [lone] if lone else found.children

    @property
    def returns(self) -> list[Code]:
        """The expressions that a function returns."""
        body = self.child("body")
        if body.type in self.file.forms and not body.is_function:
            return [body]
        statements = (word.parent for word in self.file.words(("return",), self.node))
        own = (self.file.code(s) for s in statements if s and s.type in syntax.RETURNS)
        return [s.child(0) for s in own if s.enclosing_function == self and s.child(0)]

    @property
    def decorators(self) -> list[Code]:
        """The decorators, annotations or attributes of a definition, from the top down."""
        return list(self._decorators)

    @once
    def _decorators(self) -> list[Code]:
        if not self.node:
            return []
        before: list[Node] = []
        sibling = self.node.prev_named_sibling
        while sibling and (sibling.type in ("decorator", "attribute_item") or sibling.is_extra):
            before.insert(0, sibling)
            sibling = sibling.prev_named_sibling
        holder = self
        while holder.parent.type in syntax.DECLARATIONS:
            holder = holder.parent
        own = [node for node in parts(holder.node) if node.type != "attribute"]
        return [self.file.code(node) for node in _decorators_among(before + own)]

    def decorator(self, *names: str) -> Code:
        return next((code for code in self.decorators if code.name in names), self.absent)

    @once
    def decorated(self) -> Code:
        """The definition that this decorates."""
        node = self.node
        if node and node.parent and self.file.language == "kotlin":
            node = node.parent if node.parent.type == "annotation" else None
        while node and node.parent and node.parent.type in ("decorator", "attribute_item"):
            node = node.parent
        if node and node.type in ("decorator", "attribute_item"):
            is_inside = node.parent and self.file.code(node.parent).target
            if not (is_inside or (node.parent and node.parent.type in syntax.CLASSES)):
                while node and (node.type in syntax.DECORATORS or node.is_extra):
                    node = node.next_named_sibling
                return self.file.code(node)
        elif not (node and node.parent and node.parent.type in syntax.DECORATOR_LISTS):
            return self.absent
        holder = next(code for code in self.ancestors() if code.type not in syntax.DECORATOR_LISTS)
        if holder.type in syntax.DECLARATIONS and not holder.target:
            return next(holder.descendants("variable_declarator", "property_element"), holder)
        return holder

    @property
    def bases(self) -> list[Code]:
        """What a class extends or implements, as it is written."""
        found = []
        pending = [part for part in self.children if part.type in syntax.BASE_LISTS]
        pending += self.child("superclasses").children
        while pending:
            part = pending.pop(0)
            if part.type in syntax.BASE_LISTS:
                pending[:0] = part.children
            elif part.form.shape is not Shape.KEYWORD and part.type not in syntax.TYPE_ARGUMENTS:
                found.append(part)
        return found

    def lineage(self) -> list[Code]:
        """A class and then its ancestors in the source, the nearest first."""
        return self.file.project.remembered(names.lineage, self, [])

    def extends(self, *base_names: str) -> bool:
        """Whether a class or one of its ancestors has a base of one of these names."""
        return any(base.name in base_names for code in self.lineage() for base in code.bases)

    @once
    def _declared(self) -> list[Code]:
        found = []
        pending = self.children[::-1]
        while pending:
            part = pending.pop()
            if part.is_function or part.is_class or part.target:
                found.append(part)
            elif part.type not in self.file.forms and part.type not in syntax.PARAMETER_LISTS:
                pending += reversed(part.children)
        return found

    @property
    def fields(self) -> list[Code]:
        """The assignments and declarations directly in a class, a function or a file."""
        return [code for code in self._declared if code.target]

    @property
    def methods(self) -> list[Code]:
        """The functions directly in a class or a file."""
        return [code for code in self._declared if code.is_function]

    @property
    def classes(self) -> list[Code]:
        """The classes directly in a class or a file."""
        return [code for code in self._declared if code.is_class]

    # Meaning

    def definition(self) -> Code:
        """The assignment, parameter, function, class or module that a name or member stands for.

        For a call, that of its callee. Imports are followed. Absent if it is not in the source.
        """
        return self.file.project.remembered(names.definition, self, self.absent)

    def resolve(self) -> Code:
        """What it comes to, through variables, members and the results of the source's functions.

        That is a literal, a call, a function, a class, a parameter, or the name where it ends.
        """
        return self.file.project.remembered(names.resolve, self, self)

    def member(self, name: str) -> Code:
        """The definition of a member of a module, a class, an instance or an object literal."""
        return names.member(self.resolve(), name)

    def class_of(self) -> Code:
        """The class in the source that this is, makes, or is declared as."""
        return self.file.project.remembered(names.class_of, self, self.absent)

    def passed(self) -> list[Code]:
        """What the source's calls pass for a parameter."""
        return names.passed(self)

    def passed_by(self, call: Code) -> Code:
        """What one call passes for a parameter."""
        return names.passed_by(self, call)

    @once
    def origin(self) -> str:
        """The dotted name with its import spelt out, such as `fastapi.APIRouter`.

        For a call, that of its callee. Empty if it does not begin with an import.
        """
        return names.origin(self)

    @property
    def items(self) -> list[Code]:
        """The elements of the list that it comes to, with spreads and sums opened."""
        return self.file.project.remembered(strings.items, self, [])

    def contents(self, before: Code | None = None) -> list[Code]:
        """What an assignment gives a list, and what its file adds to the list afterwards."""
        return strings.contents(self, before)

    def alternatives(self) -> list[Code]:
        """What it comes to; for the variable of a loop over a list, each element."""
        value = self.resolve()
        loop = syntax.LOOPS.get(value.parent.type)
        is_variable = loop and value.parent.child(*loop.target) == value
        elements = value.parent.child(*loop.value).items if loop and is_variable else []
        return [element.resolve() for element in elements] or [value]

    def template(self) -> str:
        """The text that it comes to, with `{name}` for each part that is computed."""
        return "".join(part if isinstance(part, str) else part.label for part in self.pieces())

    def string(self) -> str | None:
        """The text that it comes to, if all of it is known."""
        known = [part for part in self.pieces() if isinstance(part, str)]
        return "".join(known) if self and len(known) == len(self.pieces()) else None

    def strings(self) -> list[str]:
        """The known texts in a list, or the one text that it is."""
        return [text for code in self.items or [self] if (text := code.string()) is not None]

    def pieces(self) -> tuple[str | Code, ...]:
        """The text that it comes to: what is known, and the code of what is not."""
        unknown: tuple[str | Code, ...] = (self,)
        return self.file.project.remembered(strings.pieces, self, unknown) if self else ()

    @property
    def label(self) -> str:
        """What stands for it in a template."""
        inner = self.argument(0) if self.is_call and not self.receiver else self.absent
        name = inner.name or self.name
        return "{" + (name.lstrip("$@") if name.lstrip("$@").isidentifier() else "value") + "}"


def unwrapped(file: File, node: Node | None) -> Node | None:
    """What is inside brackets, `await` and the like."""
    while node and (form := file.forms.get(node.type)) and node.type not in syntax.ASSIGNMENTS:
        is_bare_argument = form.shape is Shape.KEYWORD and not child(node, form.first)
        is_lone = node.type == "expression_list" and node.named_child_count == 1
        if not (form.shape is Shape.INNER or is_bare_argument or is_lone):
            break
        node = child(node, 0 if is_lone else form.second if is_bare_argument else form.first)
    return node


def _child(node: Node, which: Child) -> Node | None:
    """Also takes the two spellings that `syntax.Binding` describes."""
    if isinstance(which, str) and which.isidentifier():
        return node.child_by_field_name(which)
    if which in ("=", ":"):
        return next((each.next_named_sibling for each in node.children if each.type == which), None)
    if isinstance(which, str) and which.startswith("("):
        return next((each for each in node.named_children if each.type == which[1:-1]), None)
    return child(node, which)


def _decorators_among(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.type in syntax.DECORATOR_LISTS:
            yield from _decorators_among(parts(node))
        elif node.type in syntax.DECORATORS:
            yield node
