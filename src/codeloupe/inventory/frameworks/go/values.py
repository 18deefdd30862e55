"""Go's values: the library that one comes from, the struct that it is, and what a field holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File
from codeloupe.inventory.model import ANY_METHOD

_MAX_STEPS = 12
_TAG = re.compile(r'([\w-]+):"((?:[^"\\]|\\.)*)"')
_LISTS = ("slice_type", "array_type", "implicit_length_array_type")


class Field(NamedTuple):
    at: Code
    name: str
    """Empty for an embedded type."""
    type: Code
    tags: dict[str, str]


def fields(struct: Code) -> Iterator[Field]:
    body = struct.child("type") if struct.is_class else struct
    for field in body.child("(field_declaration_list)").children:
        tags = dict(_TAG.findall(field.child("tag").template()))
        names = field.node.children_by_field_name("name") if field.node else []
        for name in [field.file.text_of(each) for each in names] or [""]:
            yield Field(field, name, field.child("type"), tags)


def package_files(file: File) -> list[File]:
    return (file.project.parts(file.unit.package) if file.unit.package else []) or [file]


def method_of(struct: Code, name: str) -> Code:
    for file in package_files(struct.file):
        for mention in file.mentions(name):
            if mention.parent.child("receiver").child(0).declared_type.name == struct.name:
                return mention.parent
    return struct.absent


def made_by(code: Code, steps: int = _MAX_STEPS) -> str:
    """The library's function or type that a value comes from, such as `net/http.NewServeMux`."""
    if not (code and steps):
        return ""
    value = code.resolve()
    if value.origin and not _first_name(value).definition():
        return value.origin
    declared = value.declared_type or code.definition().declared_type
    if declared.origin and not declared.class_of():
        return declared.origin
    if owner := value.class_of():
        embedded = (field.type for field in fields(owner) if not field.name)
        return next(filter(None, (made_by(each, steps - 1) for each in embedded)), "")
    sources = [value.receiver] if value.is_call else given_to(value)
    return next(filter(None, (made_by(each, steps - 1) for each in sources)), "")


def _first_name(code: Code) -> Code:
    while code.receiver:
        code = code.receiver
    return code


def given_to(holder: Code) -> list[Code]:
    """The values that a parameter, a field or a variable without one of its own is given."""
    return holder.file.project.remembered(_given_to, holder, [])


def _given_to(holder: Code) -> list[Code]:
    if holder.is_parameter:
        return holder.passed() or _passed_by_name(holder)
    found = []
    for file in package_files(holder.file) if holder.target else ():
        for mention in file.mentions(holder.name):
            outer = mention.parent
            if outer.type == "keyed_element" and outer.child(0) == mention:
                if outer.parent.parent.class_of() == holder.enclosing_class:
                    found.append(outer.child(1))
            elif outer.type == "assignment_statement" and outer.target == mention:
                found += [outer.value] if mention.definition() in (holder, outer) else []
    return found


def _passed_by_name(parameter: Code) -> list[Code]:
    """A method that is called through an interface."""
    method = parameter.enclosing_function
    if method.type != "method_declaration":
        return []
    return [
        argument
        for file in method.file.project.files("go", f".{method.name}(")
        for call in file.calls(method.name)
        if call.definition().type != "method_declaration" and not call.origin
        if len(call.arguments) == len(method.parameters)
        if (argument := parameter.passed_by(call))
        if argument.resolve().declared_type.name in ("", parameter.declared_type.name)
    ]


def looped_over(code: Code) -> Code:
    """The list that a name is an element of, in the nearest `for _, name := range list`."""
    for outer in code.ancestors() if code.is_name else ():
        clause = outer.child("(range_clause)") if outer.type == "for_statement" else code.absent
        if clause.child("left").child(1).text == code.text:
            return clause.child("right")
    return code.absent


def elements(code: Code) -> list[Code]:
    """Those of a slice literal, or the values that a variadic call spreads."""
    value = (code.child(0) if code.type == "variadic_argument" else code).resolve()
    return value.arguments if value.type == "composite_literal" else []


def struct_of(code: Code, steps: int = _MAX_STEPS) -> Code:
    """The struct of the source that a type or a value is, or is a list of."""
    if not (code and steps):
        return code.absent
    if code.is_class:
        inner = code.child("type")
        return code if inner.type == "struct_type" else struct_of(inner, steps - 1)
    return struct_of(_towards_type(code), steps - 1)


def _towards_type(code: Code) -> Code:
    if code.type in _LISTS:
        return code.child("element")
    if code.type in ("composite_literal", "type_assertion_expression"):
        return code.child("type")
    if code.type == "index_expression":
        return code.child("operand")
    if code.type in ("parameter_list", "expression_list"):
        return code.child(0)
    if code.is_call and code.callee.text in ("new", "make", "append"):
        return code.argument(0)
    if code.target or code.is_function or code.type == "parameter_declaration":
        return code.declared_type or code.value
    return looped_over(code) or code.definition()


def is_list_type(written: Code) -> bool:
    return written.type in _LISTS


def http_method(code: Code) -> str:
    """`"GET"`, `http.MethodGet` or `echo.GET`."""
    value = code.resolve()
    name = code.string() or (value.name.removeprefix("Method") if value.origin else "")
    return name.upper() if name.isalpha() else ANY_METHOD
