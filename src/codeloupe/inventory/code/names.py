"""From a name to its definition: in the file by its tree, and across files by the call graph."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeloupe.graph.resolution.values import Entity, ValueKind
from codeloupe.inventory.code import syntax
from codeloupe.languages.dialect import Shape
from codeloupe.languages.facts import MODULE, WILDCARD, BindingKind, Op

if TYPE_CHECKING:
    from codeloupe.inventory.code.nodes import Code
    from codeloupe.inventory.code.project import File

_PATTERNS = ("object_pattern", "pair_pattern", "object_assignment_pattern")
_MAX_MODULES = 200


def definition(code: Code) -> Code:
    shape = code.form.shape
    if code.is_parameter or code.target or code.is_function or code.is_class:
        return code
    if code.is_call and shape is not Shape.METHOD_CALL:
        return code.callee.definition() or code.file.project.callee_of(code)
    if shape is Shape.INDEX:
        return code.receiver.definition()
    if code.receiver:
        owner = code.receiver.resolve()
        found = member(owner, code.name) or code.file.project.callee_of(code)
        # The value may be unknown where its declared type is not.
        return found or member(code.receiver.class_of(), code.name)
    if shape in (Shape.NAME, Shape.METHOD_CALL, Shape.TYPE, Shape.MEMBER):
        return look_up(code, code.name)
    return code.absent


def resolve(code: Code) -> Code:
    if code.is_parameter or code.is_function or code.is_class:
        return code
    if code.target:
        return code.value.resolve() if code.value else code
    if code.is_call:
        if code.name == "require" and (module := _required(code)):
            return module
        function = code.definition().resolve()
        results = function.returns if function.is_function else []
        result = results[-1].resolve() if results else code
        if result.type == "expression_list" and code.file.language == "go":
            result = result.child(0).resolve()  # the rest is an error
        return code if result.is_parameter else result
    if code.form.shape is Shape.INDEX:
        key = next((index.string() for index in code.type_arguments), None)
        found = code.receiver.resolve().keyword(key) if key else code.absent
    else:
        found = code.definition()
    return found.resolve() if found and found != code else code


def member(owner: Code, name: str) -> Code:
    if entity := owner.file.project.module_of(owner):
        return _offered(owner.file, entity, name, set())
    if owner.is_record:
        return owner.keyword(name)
    for holder in owner.class_of().lineage():
        if found := holder.file.project.remembered(_own_member, (holder, name), holder.absent):
            return found
    return owner.keyword(name) if owner.form.shape is Shape.NEW else owner.absent


def _own_member(wanted: tuple[Code, str]) -> Code:
    holder, name = wanted
    if name not in holder.file.text:
        return holder.absent
    return _bound_in(holder, name) or _assigned_to_self(holder, name)


def class_of(code: Code) -> Code:
    if code.is_class:
        return code
    if code.text in code.file.dialect.self_names or (code.is_parameter and code.text == "self"):
        return code.enclosing_class
    if code.text in code.file.dialect.own_type_names and code.enclosing_class:
        return code.enclosing_class
    found = code.definition()
    if found.is_class:
        return found
    if (declared := found.declared_type) and (by_type := declared.class_of()):
        return by_type
    if found.value.is_call and (by_call := found.value.class_of()):
        return by_call
    if code.name in ("Annotated", "Optional") and code.type_arguments:
        return code.type_arguments[0].class_of()
    if code.type == "binary_operator" and code.child("operator").text == "|":
        return code.child("left").class_of()
    resolved = code.resolve()
    return resolved.class_of() if resolved != code else code.absent


def lineage(code: Code) -> list[Code]:
    if not code.is_class:
        return []
    inherited = [each for base in code.bases for each in base.class_of().lineage()]
    # An ancestor that several bases share comes after them all.
    return [code, *reversed(dict.fromkeys(each for each in reversed(inherited) if each != code))]


def passed(parameter: Code) -> list[Code]:
    if not parameter.is_parameter:
        return []
    calls = parameter.file.project.calls_of(parameter.enclosing_function)
    return [argument for call in calls if (argument := passed_by(parameter, call))]


def passed_by(parameter: Code, call: Code) -> Code:
    own = [p for p in parameter.enclosing_function.parameters if p.text not in ("self", "cls")]
    return call.argument(own.index(parameter), parameter.name) if parameter in own else call.absent


def origin(code: Code) -> str:
    names: list[str] = []
    while code.is_call and code.callee != code:
        code = code.callee
    while code.receiver:
        names[:0] = [] if code.form.shape is Shape.INDEX else [code.name]
        code = code.receiver
    if code.is_call and code.name == "require":
        return ".".join([code.argument(0).template(), *names])
    number = code.file.imports.get(code.name) if code.is_name else None
    return "" if number is None else ".".join([dotted(code.file, number), *names])


def dotted(file: File, number: int) -> str:
    """The dotted name of an import's expression in the file's facts."""
    names: list[str] = []
    while True:
        op, text, operands = file.unit.facts.expressions[number]
        names[:0] = [text] if text and text != "default" else []
        if op != Op.MEMBER:
            return ".".join(names)
        number = operands[0]


def look_up(code: Code, name: str) -> Code:
    """The definition that a name has at the place of some code."""
    file, sees_members = code.file, True
    if file.language == "csharp" and _is_type(code):  # a property often has its type's name
        own = (each for each, _ in file.bindings(name) if each.is_class)
        return next(own, None) or _global(file, name, code)
    if file.bindings(name):
        for scope in code.ancestors():
            if scope.is_class and not (sees_members or file.dialect.implicit_self):
                continue
            if scope.is_function or scope.is_class:
                if found := _bound_in(scope, name, before=code):
                    return found
                sees_members = False
    if file.dialect.implicit_self and (found := member(code.enclosing_class, name)):
        return found
    return _global(file, name, code)


def _is_type(code: Code) -> bool:
    outer = code.parent
    return outer.type in syntax.TYPE_ARGUMENTS or outer.child("type", "returns") == code


def _global(file: File, name: str, before: Code | None = None) -> Code:
    if found := _bound_in(file.root, name, before):
        return found
    if name in file.imports:
        return _follow(file, file.imports[name])
    for holder in filter(None, (file.unit.module, file.unit.package)):
        if found := _offered(file, holder, name, set()):
            return found
    context = next((n for n, e in enumerate(file.unit.entities) if e.kind == "package"), MODULE)
    values = file.project.evaluator.names.look_up(file.unit, context, name)
    return file.project.code_of(values[0].entity, file) if values else file.absent


def _bound_in(scope: Code, name: str, before: Code | None = None) -> Code:
    """The last binding of a name in a scope, and before a place if there is one."""
    own = [code for code, holder in scope.file.bindings(name) if holder == scope]
    if before and before.node:
        start = before.node.start_byte
        own = [code for code in own if not (code.target and code.contains(before))]
        own = [code for code in own if code.node and code.node.start_byte <= start] or own
    if len(own) > 1:
        own = [code for code in own if not _is_conditional(code, before)] or own
    found = own[-1] if own else scope.absent
    if found.target.type == "object_pattern":
        keys = {value.name: key for key, value in found.target.keywords.items()}
        return found.value.member(keys.get(name, name)) or next(found.target.mentions(name))
    return found


def _is_conditional(binding: Code, use: Code | None) -> bool:
    """It is in a branch that the use is not in. The default configuration is taken to skip it."""
    branches = (each for each in binding.ancestors() if each.parent.type in syntax.BRANCHES)
    branch = next(branches, None)
    return branch is not None and not (use and branch.contains(use))


def bindings(file: File, name: str) -> list[tuple[Code, Code]]:
    """Each definition of a name in a file, with the function, class or file that holds it."""
    found = []
    for word in file.words((name,)):
        code = file.code(word)
        outer = code.parent
        if not code.is_parameter:
            if outer.type in ("expression_list", "variable_name") and outer.child(0) == code:
                code, outer = outer, outer.parent
            while outer.type in _PATTERNS:
                code, outer = outer, outer.parent
            is_defined = (outer.is_function or outer.is_class) and outer.child("name") == code
            if outer.type == "constructor_declaration" and is_defined:
                continue  # the name means the class
            loop = syntax.LOOPS.get(outer.type)
            if is_defined or outer.target == code:
                code = outer
            elif not (loop and outer.child(*loop.target) == code):
                continue
        scopes = (each for each in code.ancestors() if each.is_function or each.is_class)
        found.append((code, next(scopes, file.root)))
    return found


def _assigned_to_self(holder: Code, name: str) -> Code:
    for mention in holder.mentions(name):
        if mention.parent.target == mention and mention.receiver.text in ("self", "this", "$this"):
            return mention.parent
        if mention.parent.is_parameter and mention.enclosing_function.name == "constructor":
            return mention.parent
    return holder.absent


def _offered(asker: File, module: Entity, name: str, seen: set[Entity]) -> Code:
    """The definition that a module or a package has for a name."""
    project = asker.project
    if module in seen or len(seen) > _MAX_MODULES:
        return asker.absent
    seen.add(module)
    is_file = module.unit and module is module.unit.module
    holders = [module.unit.exports, module] if module.unit and is_file else [module]
    for holder in holders:
        for entry in reversed(holder.members.get(name, ())):
            file = project.file(entry.unit.path)
            if holder is not module and (found := _exported(file, name)):
                return found
            if entry.kind != BindingKind.IMPORTED and (found := _bound_in(file.root, name)):
                return found
            if found := project.remembered(_follow_entry, (file, entry.expression), file.absent):
                return found
    if inner := project.evaluator.modules.submodule(module, name) or module.packages.get(name):
        return project.code_of(inner, asker)
    if found := _through_wildcards(asker, holders, name, seen):
        return found
    # The facts leave out a name whose value is only a literal.
    files = [project.file(module.unit.path)] if module.unit and is_file else project.parts(module)
    own = (_exported(f, name) or _bound_in(f.root, name) for f in files if name in f.text)
    return next(filter(None, own), asker.absent)


def _through_wildcards(asker: File, holders: list[Entity], name: str, seen: set[Entity]) -> Code:
    for entry in (entry for holder in holders for entry in holder.members.get(WILDCARD, ())):
        for value in asker.project.evaluator.evaluate(entry.unit, entry.expression):
            if value.form is ValueKind.MODULE:
                found = _offered(asker, value.entity, name, seen)
            else:
                found = member(asker.project.code_of(value.entity, asker), name)
            if found:
                return found
    return asker.absent


def _exported(file: File, name: str) -> Code:
    """What JavaScript exports as `export default x`, `module.exports = x` or `exports.a = x`."""
    if file.dialect.family != "javascript":
        return file.absent
    targets = (f"exports.{name}", f"module.exports.{name}", "module.exports" * (name == "default"))
    for statement in reversed(file.root.children):
        if name == "default" and statement.type == "export_statement" and statement.child("value"):
            return statement.child("value")
        if statement.child(0).target and statement.child(0).target.text in targets:
            return statement.child(0)
    return file.absent


def _follow_entry(entry: tuple[File, int]) -> Code:
    return _follow(*entry)


def _follow(file: File, number: int) -> Code:
    """The definition that an import's expression in the file's facts stands for."""
    project = file.project
    op, text, operands = file.unit.facts.expressions[number]
    if op == Op.MEMBER and (owner := _follow(file, operands[0])):
        return member(owner.resolve(), text) or (owner if text == "default" else file.absent)
    if op == Op.NAME and (found := _bound_in(file.root, text)):
        return found
    if op == Op.NAME and file.imports.get(text, number) != number:
        return project.remembered(_follow_entry, (file, file.imports[text]), file.absent)
    values = project.evaluator.evaluate(file.unit, number)
    named = (ValueKind.MODULE, ValueKind.CLASS, ValueKind.FUNCTION)
    return (
        project.code_of(values[0].entity, file)
        if values and values[0].form in named
        else file.absent
    )


def _required(call: Code) -> Code:
    project = call.file.project
    module = project.evaluator.modules.find(call.file.unit, call.argument(0).string() or "?")
    if not (module and module.unit):
        return call.absent
    whole = _exported(project.file(module.unit.path), "default")
    return whole.resolve() if whole.target else project.code_of(module, call.file)
