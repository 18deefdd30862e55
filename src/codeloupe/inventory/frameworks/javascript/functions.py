"""Imports, functions and their callers, as JavaScript writes them."""

from collections import defaultdict
from dataclasses import replace

from codeloupe.graph.model import bare_name
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import guard
from codeloupe.inventory.model import Guard

_PATTERNS = ("object_pattern", "pair_pattern", "object_assignment_pattern")


def imported(code: Code) -> str:
    """The library's name that an expression begins with, such as `express.Router`.

    Unlike `Code.origin`, this goes through variables and calls: an instance counts as its maker.
    """
    return code.file.project.remembered(_imported, code, "") if code else ""


def _imported(code: Code) -> str:
    if code.is_call:
        is_require = code.callee.text == "require"
        return _library(code.argument(0).template()) if is_require else imported(code.callee)
    found = code.definition()
    if found and found != code and (name := imported(found.value or found)):
        return name
    if code.is_member:
        owner = imported(code.receiver)
        return owner and (owner if code.name == "default" else f"{owner}.{code.name}")
    if code.is_name and not found.is_parameter and code.name in code.file.imports:
        return _library(code.origin)
    if code.is_name and (pattern := _pattern_of(code)).parent.target == pattern != code:
        owner = imported(pattern.parent.value)
        return owner and f"{owner}.{code.name}"
    return ""


def _library(name: str) -> str:
    return "" if name.startswith((".", "?")) else name.removeprefix("node:")


def is_from(code: Code, *packages: str) -> bool:
    name = imported(code)
    return any(name == each or name.startswith((f"{each}.", f"{each}/")) for each in packages)


def _pattern_of(name: Code) -> Code:
    while name.parent.type in _PATTERNS:
        name = name.parent
    return name


def parameter_of(name: Code) -> tuple[Code, str]:
    """The parameter that a name stands for, and its key if that is a pattern such as `{ a }`."""
    return name.file.project.remembered(_parameter_of, name, (name.absent, ""))


def _parameter_of(name: Code) -> tuple[Code, str]:
    found = name.definition()
    if found.is_parameter:
        return found, ""
    for function in (code for code in name.ancestors() if code.is_function):
        is_declared_here = function.contains(found) and found.enclosing_function == function
        if is_declared_here and not any(each.contains(found) for each in function.parameters):
            break
        for parameter in function.parameters:
            pattern = parameter.target or parameter
            for key, value in (pattern.keywords if pattern.is_record else {}).items():
                if value.name == name.name:
                    return parameter, key
    return name.absent, ""


def rest_parameter(spread: Code) -> Code:
    """The `...args` among the parameters of the function in which `...args` is passed."""
    own = filter(is_rest, spread.enclosing_function.parameters)
    return next((each for each in own if each.name == spread.child(0).text), spread.absent)


def is_rest(parameter: Code) -> bool:
    node = (parameter.target or parameter).node
    return bool(node and node.parent and node.parent.type == "rest_pattern")


def place_of(parameter: Code) -> tuple[Code, int]:
    """A parameter's function, and its position there."""
    return parameter.file.project.remembered(_place_of, parameter, (parameter.absent, 0))


def _place_of(parameter: Code) -> tuple[Code, int]:
    function = parameter.enclosing_function
    own = function.parameters
    return (function, own.index(parameter)) if parameter in own else (parameter.absent, 0)


def default_of(name: Code) -> Code:
    """`1` for the `a` that `a = 1` declares among parameters or in a pattern."""
    outer = name.node.parent if name.node else None
    if outer and outer.type in ("assignment_pattern", "object_assignment_pattern"):
        return name.file.code(outer.child_by_field_name("right"))
    return name.value


def declared(code: Code) -> Code:
    """What a name is given, without going into the functions that it calls."""
    return code.file.project.remembered(_declared, code, code) if code else code


def _declared(code: Code) -> Code:
    seen = set()
    while code not in seen:
        seen.add(code)
        if code.is_call:
            return code.resolve() if code.callee.text == "require" else code
        found = code.definition()
        if found.is_parameter or not found:
            return found or code
        if found.is_name and found.parent.is_record:  # the `a` of `{ a }`
            code = found
        elif found.value.is_call and found.value.callee.text == "require":
            code = exported(found.value) or found.value
        else:
            code = found.value or found
    return code


def exported(require: Code) -> Code:
    """What the module of a `require` assigns to `module.exports`."""
    module = require.file.project.module(require.file, require.argument(0).template())
    whole = module.member("default") if module else module
    return whole.value


def function_in(code: Code, depth: int = 4) -> Code:
    """The function that is meant by `f`, `wrap(f)`, `f.bind(this)` or `import("./f")`."""
    value = declared(code)
    if value.is_call and value.callee.text == "import":
        value = value.file.project.module(value.file, value.argument(0).template())
    if value and value.node and value.node.parent is None:
        value = declared(value.member("default"))
    if value.is_function or not (value.is_call and depth):
        return value if value.is_function else code.absent
    inner = [value.receiver] if value.name == "bind" else value.arguments[::-1]
    wrapped = (function_in(each, depth - 1) for each in inner)
    made = value.resolve()
    return next(filter(None, wrapped), made if made.is_function else code.absent)


def middleware(code: Code) -> Guard:
    """A guard that is named with its owner, since `auth.required` says more than `required`."""
    if _only_wraps(code):
        return middleware(code.argument(0))
    found = guard(code)
    if code.callee.is_member and code.callee.receiver.is_name and code.receiver.text != "this":
        return replace(found, name=code.callee.text)
    return found


def _only_wraps(call: Code) -> bool:
    """Whether it is like `catchErrors(signedIn)`, which runs the one function that it is given."""
    if len(call.arguments) != 1 or not function_in(call.argument(0)):
        return False
    wrapper = declared(call.callee)
    runs_it = any(any(wrapper.calls(each.name)) for each in wrapper.parameters[:1])
    return runs_it or is_from(call, "express-async-handler")


def callers(function: Code) -> list[Code]:
    """The calls of a function. Those of a module's default export may use any name."""
    return function.file.project.remembered(_callers, function, [])


def _callers(function: Code) -> list[Code]:
    project = function.file.project
    if function.name == "constructor":
        owner = function.enclosing_class
        files = project.files("javascript", f"new {owner.name}") if owner.name else []
        return [c for file in files for c in file.calls(owner.name) if c.definition() == owner]
    holder = function.parent.parent if function.parent.type == "arguments" else function
    name = function.name or holder.parent.name
    found = project.calls_of(function) if name and name == bare_name(function.symbol) else []
    found = [call for call in found if call.definition()]  # not those that are only possible
    if name and not found and holder.parent.type != "expression_statement":
        # The call graph does not follow what a hook or a factory returns.
        outer = function.enclosing_function.name
        files = project.files("javascript", outer) if outer else _sharing(function.file)
        found = [c for f in files for c in f.calls(name) if function_in(c.callee, 1) == function]
    if not function.enclosing_function and function_in(function.file.root) == function:
        for file in importers(function.file):
            named = file.calls("default", *file.imports)
            at_once = (call.parent for call in file.calls("require") if call.parent.is_call)
            found += [c for c in (*named, *at_once) if function_in(c.callee, 0) == function]
    return list(dict.fromkeys([*found, *_calls_by_key(function)]))


def _calls_by_key(function: Code) -> list[Code]:
    """`api[method](url)` may call any function of the object `api`."""
    record = function.parent.parent if function.parent.type == "pair" else function.parent
    files = _sharing(function.file) if record.is_record else []
    return [
        index.parent
        for file in files
        if "](" in file.text
        for index in file.root.descendants("subscript_expression")
        if index.parent.is_call and index.parent.callee == index
        if declared(index.receiver) == record
    ]


def _sharing(file: File) -> list[File]:
    return [file, *importers(file)]


def importers(file: File) -> list[File]:
    by_target: dict[str, list[File]] = file.project.remembered(_importers, file.project, {})
    return by_target.get(file.path, [])


def _importers(project: Project) -> dict[str, list[File]]:
    by_target = defaultdict(list)
    for path, target in dict.fromkeys((i.path, i.target) for i in project.links.imports):
        by_target[target].append(project.file(path))
    return by_target


def chain(call: Code) -> list[Code]:
    """The calls that are made one on the other after a call: `b()` and `c()` of `a().b().c()`."""
    found = []
    while call := call.chained:
        found.append(call)
    return found
