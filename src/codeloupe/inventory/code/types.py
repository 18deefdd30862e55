"""Types as they are written, for languages that declare them. A library's types count too."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.languages.dialect import Shape


def type_of(code: Code) -> Code:
    """The type of an expression, such as `DbSet<Order>` for `db.Orders`. Absent if not known."""
    return code.file.project.remembered(_type_of, code, code.absent) if code else code


def _type_of(code: Code) -> Code:
    if code.text in code.file.dialect.self_names:
        return code.enclosing_class
    if code.form.shape is Shape.NEW:
        return code.callee or code.assignment.declared_type
    if code.form.shape is Shape.CAST:
        return code.child(code.form.first)
    found = _declaration(code)
    if found.is_class:
        return found
    if (declared := found.declared_type) and declared.text != "var":
        return declared
    if code.is_call and not found and not code.receiver and code.name[:1].isupper():
        return code.callee if code.file.language == "kotlin" else code.absent
    return type_of(found.value)


def _declaration(code: Code) -> Code:
    is_call = code.is_call or code.type == "method_reference"
    if code.receiver:
        return _member(type_of(code.receiver).class_of(), code.name, is_call)
    found = code.definition()
    # A field may have a method's name, and assigning to it does not declare it.
    if (found.is_function and not is_call) or found.type == "assignment_expression":
        return _member(code.enclosing_class, code.name, is_call) or found
    return found


def _member(owner: Code, name: str, is_call: bool) -> Code:
    for holder in owner.lineage():
        for member in holder.methods if is_call else properties(holder):
            if member.name == name:
                return member
    return owner.absent


def properties(owner: Code) -> list[Code]:
    """The fields that a class declares, in its body or beside its name."""
    return owner.file.project.remembered(_properties, owner, [])


def _properties(owner: Code) -> list[Code]:
    return [*owner.parameters, *owner.fields]


def has_modifier(definition: Code, *modifiers: str) -> bool:
    """Whether one of some words, such as `static`, stands before a definition's name."""
    holder = definition
    while holder.parent.type in ("variable_declaration", "field_declaration"):
        holder = holder.parent
    written = (part for part in holder.children if part.type in ("modifier", "modifiers"))
    tokens = (token for part in written if part.node for token in part.node.children or [part.node])
    return any(definition.file.text_of(token) in modifiers for token in tokens)


def is_interface(owner: Code) -> bool:
    return owner.node is not None and any(part.type == "interface" for part in owner.node.children)


def supertypes(written: Code) -> Iterator[tuple[str, list[Code]]]:
    """The name and the type arguments of a type, and of all that it extends.

    After `interface A<T> extends B<T, Long>`, `A<Pet>` gives `A [Pet]` and `B [Pet, Long]`.
    """
    pending = [(written, [] if written.is_class else written.type_arguments)]
    seen: set[Code] = set()
    while pending:
        current, arguments = pending.pop(0)
        yield current.name, arguments
        owner = current.class_of()
        if owner and owner not in seen:
            seen.add(owner)
            declared = owner.child("(type_parameters)", "(type_parameter_list)").children
            names = (each.child("name", "(type_identifier)", "(identifier)") for each in declared)
            given = dict(zip((name.text for name in names), arguments, strict=False))
            for base in owner.bases:
                pending.append((base, [given.get(each.text, each) for each in base.type_arguments]))


def chain(call: Code) -> list[Code]:
    """The calls that are made one on the result of another, from a call onwards."""
    found = []
    while call:
        found.append(call)
        call = call.chained
    return found


def method_versions(owner: Code) -> list[list[Code]]:
    """Each method that a class has or inherits, followed by those that it overrides."""
    found: list[list[Code]] = []
    for holder in owner.lineage():
        inherited = list(found)
        for method in holder.methods:
            if method.type == "constructor_declaration":
                continue
            types = _parameter_types(method)
            alike = [
                versions
                for versions in inherited
                if versions[0].name == method.name and len(versions[0].parameters) == len(types)
            ]
            same = [versions for versions in alike if _parameter_types(versions[0]) == types]
            if overriding := same or (alike if _is_generic(holder) else []):
                overriding[0].append(method)
            else:
                found.append([method])
    return found


def _parameter_types(method: Code) -> list[str]:
    return [each.declared_type.name for each in method.parameters]


def _is_generic(owner: Code) -> bool:
    return bool(owner.child("(type_parameters)", "(type_parameter_list)"))


def element_type(written: Code) -> Code:
    """`B` for `List<B>`, `Map<A, B>` and `B`."""
    return (written.type_arguments or [written])[-1]
