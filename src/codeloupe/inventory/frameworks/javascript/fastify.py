"""Fastify: plugins with their prefixes, folders that are loaded whole, hooks and routes."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, Middleware, Mount, Route, Router, gap
from codeloupe.inventory.frameworks.javascript.functions import (
    declared,
    function_in,
    imported,
    is_from,
    middleware,
)
from codeloupe.inventory.frameworks.javascript.readings import Reading, each_reading, first_reading
from codeloupe.inventory.frameworks.javascript.routing import METHODS, text_of
from codeloupe.inventory.model import Kind

_MAKERS = ("fastify", "fastify.fastify", "fastify.Fastify")
_HOOKS = ("onRequest", "preParsing", "preValidation", "preHandler")
_CALLS = (*METHODS, "route", "register", "addHook")
_RETURNS_ITSELF = (*_CALLS, "withTypeProvider", "decorate", "after")
_HOOKS_FILE = re.compile(r"[_.]?auto_?hooks", re.IGNORECASE)


def read(project: Project) -> Iterator[Finding]:
    packages = ("fastify", "fastify-plugin", "@fastify", "fastify-autoload")
    if not project.importing(*packages):
        return
    plugins = _Plugins()
    files = project.files("javascript", "astify", ".register(")
    for call in (call for file in files for call in file.calls("register")):
        if call.receiver and not call.file.is_test:
            plugins.add(call)
    for file in dict.fromkeys([*files, *(instance.file for instance in plugins.instances)]):
        for call in file.calls(*_CALLS):
            for findings in each_reading(partial(plugins.findings, call), asks_callers=True):
                yield from findings


class _Plugins:
    """A plugin's routes belong to its first parameter, which stands for an instance of its own."""

    def __init__(self) -> None:
        self.instances: dict[Code, None] = {}

    def add(self, register: Code) -> None:
        for plugin in [f.root for f in _loaded(register)] or [register.argument(0)]:
            if instance := _instance_of(plugin):
                self.instances[instance] = None

    def _instance(self, reading: Reading, code: Code) -> Code:
        while code.is_call and code.name in _RETURNS_ITSELF:
            code = code.receiver
        if (own := code.definition()) in self.instances:
            return own
        value = reading.value(code)
        if value.is_call and value.name in _RETURNS_ITSELF:
            return self._instance(reading, value.receiver)
        if value.is_parameter:
            is_typed = value.declared_type.name == "FastifyInstance"
            is_instance = is_typed or value.name == "fastify" or value in self.instances
            return value if is_instance else code.absent
        return value if value.is_call and imported(value) in _MAKERS else code.absent

    def findings(self, call: Code, reading: Reading) -> list[Finding]:
        instance = self._instance(reading, call.receiver) if call.receiver else call.absent
        if not instance:
            return []
        if call.name == "register":
            return list(_mounts(reading, instance, call))
        if call.name == "addHook":
            hook = middleware(call.argument(1))
            is_before = call.argument(0).string() in _HOOKS
            return [Middleware(router=instance, guard=hook)] if is_before else []
        is_root = not instance.is_parameter or any(instance.enclosing_function.calls("register"))
        router = Router(key=instance, needs_mount=not is_root)
        return [router, *_route(reading, instance, call)]


def _instance_of(plugin: Code) -> Code:
    return next(iter(function_in(plugin).parameters), plugin.absent)


def _is_shared(plugin: Code) -> bool:
    """`fastify-plugin` makes a plugin work on its parent's instance."""
    value = declared(plugin)
    if value.node and value.node.parent is None:
        value = declared(value.member("default"))
    return value.is_call and is_from(value, "fastify-plugin")


def _mounts(reading: Reading, parent: Code, call: Code) -> Iterator[Finding]:
    options = call.argument(1)
    prefix = text_of(reading, reading.entry(options, "prefix"))
    if _is_autoload(call):
        yield from _folder(reading, parent, call)
    elif child := _instance_of(plugin := call.argument(0)) or _instance_of(reading.value(plugin)):
        yield from _mount(call, parent, plugin, child, prefix)


def _mount(
    call: Code, parent: Code, plugin: Code, child: Code, prefix: Code | str
) -> Iterator[Finding]:
    is_shared = _is_shared(plugin)
    yield Mount(at=call, parent=parent, child=child, prefix="" if is_shared else prefix)
    if is_shared:
        yield from _hooks(child, parent)


def _hooks(instance: Code, router: Code) -> Iterator[Middleware]:
    for call in instance.enclosing_function.calls("addHook"):
        if call.receiver.definition() == instance and call.argument(0).string() in _HOOKS:
            yield Middleware(router=router, guard=middleware(call.argument(1)))


def _is_autoload(call: Code) -> bool:
    return is_from(call.argument(0), "@fastify/autoload", "fastify-autoload")


def _directory(call: Code) -> str:
    """The folder of `dir: join(__dirname, "routes")`."""
    written = first_reading().entry(call.argument(1), "dir")
    parts = (part.string() for part in written.arguments or written.children)
    known = [part.strip("/") for part in parts if part]
    return posixpath.normpath(posixpath.join(posixpath.dirname(call.path), *known)) if known else ""


def _loaded(call: Code) -> list[File]:
    """The files that autoload takes from a folder. Beside an index file it takes only hooks."""
    if not (_is_autoload(call) and (folder := _directory(call))):
        return []
    files = call.file.project.files("javascript")
    inside = [f for f in files if f.path.startswith(f"{folder}/") and not f.is_test]
    indexed = {posixpath.dirname(file.path) for file in inside if _stem(file) == "index"}
    return [
        file
        for file in inside
        if posixpath.dirname(file.path) not in indexed
        or _stem(file) == "index"
        or _HOOKS_FILE.fullmatch(_stem(file))
    ]


def _stem(file: File) -> str:
    return posixpath.splitext(posixpath.basename(file.path))[0]


def _folder(reading: Reading, parent: Code, call: Code) -> Iterator[Finding]:
    options, folder = call.argument(1), _directory(call)
    if not folder:
        yield gap(Kind.ENDPOINT, "The folder that autoload reads is not known.", call)
    prefix = text_of(reading, reading.entry(reading.entry(options, "options"), "prefix"))
    yield Mount(at=call, parent=parent, child=call, prefix=prefix)
    plugins = {file: found for file in _loaded(call) if (found := _instance_of(file.root))}
    hooks = [file for file in plugins if _HOOKS_FILE.fullmatch(_stem(file))]
    cascades = reading.entry(options, "cascadeHooks").is_true
    for file, instance in plugins.items():
        here = posixpath.dirname(file.path)
        if file in hooks:
            continue
        if _is_shared(file.root):
            yield from _mount(call, parent, file.root, instance, "")
            continue
        path = here.removeprefix(folder)
        if reading.entry(options, "dirNameRoutePrefix").text == "false":
            path = ""
        if reading.entry(options, "routeParams").is_true:
            path = path.replace("/_", "/:")
        own = next((m.parent.value for m in file.mentions("autoPrefix") if m.parent.value), None)
        yield Mount(at=call, parent=call, child=instance, prefix=own or path)
        for hook in sorted(hooks, key=lambda each: each.path.count("/")):
            above = posixpath.dirname(hook.path)
            if here == above or (cascades and here.startswith(f"{above}/")):
                yield from _hooks(plugins[hook], instance)


def _route(reading: Reading, router: Code, call: Code) -> Iterator[Route]:
    if call.name == "route":
        options = call.argument(0)
        path, written = reading.entry(options, "url", "path"), reading.entry(options, "method")
        methods = [reading.string(each) or "ANY" for each in reading.flattened([written])]
    else:
        options, path, methods = call.argument(1), call.argument(0), [METHODS[call.name]]
    steps = reading.flattened([_written(reading, options, hook) for hook in _HOOKS])
    handler = reading.entry(options, "handler") or call.argument(-1)
    yield Route(
        at=call,
        router=router,
        methods=methods,
        path=text_of(reading, path) if path else options,
        handler=function_in(_written(reading, options, "handler")) or function_in(handler),
        guards=[middleware(step) for step in steps if step],
        bare_prefix=True,
    )


def _written(reading: Reading, options: Code, key: str) -> Code:
    record = reading.value(options)
    return record.keyword(key) if record.is_record else options.absent


FRAMEWORK = Framework("Fastify", [Kind.ENDPOINT], read)
