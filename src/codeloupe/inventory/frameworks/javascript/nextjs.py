"""Next.js: route handlers under `app`, API routes under `pages/api`, and the middleware file."""

import posixpath
import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route, gap
from codeloupe.inventory.frameworks.javascript.functions import (
    chain,
    declared,
    function_in,
    middleware,
)
from codeloupe.inventory.model import ANY_METHOD, Guard, Kind, Use

_METHODS = tuple(verb.upper() for verb in VERBS)
_HANDLER_FILE = re.compile(r"((?:.*?/)??)app/((?:[^_/][^/]*/)*)route\.[jt]sx?")
_API_FILE = re.compile(r"((?:.*?/)??)pages/(api(?:/.*?)??)(?:/index)?(?<!\.d)\.[jt]sx?")
_NOT_IN_PATH = re.compile(r"(?<![^/])(?:\([^/]*\)|@[^/]*)/")
_PARAMETER = re.compile(r"\[+(?:\.{3})?([^\]]+)\]+")
_MATCHER_PARAMETER = re.compile(r"/:\w+([*+?]?)")
_SERVER_ACTIONS = re.compile(r"""^\s*["']use server["']""", re.MULTILINE)


def read(project: Project) -> Iterator[Finding]:
    manifests = (text for path, text in project.texts.items() if path.endswith("package.json"))
    if not (project.importing("next") or any('"next":' in text for text in manifests)):
        return
    files = {file.path: file for file in project.files("javascript")}
    for file in files.values():
        if actions := _SERVER_ACTIONS.search(file.text):
            line = Use(path=file.path, line=file.text.count("\n", 0, actions.end()) + 1)
            yield gap(Kind.ENDPOINT, "Server actions have no paths, and are not listed.", line)
        found = _HANDLER_FILE.fullmatch(file.path) or _API_FILE.fullmatch(file.path)
        if not found:
            continue
        folders = _PARAMETER.sub(_parameter, _NOT_IN_PATH.sub("", found[2]))
        path = "/" + folders.rstrip("/")
        outer = _middleware(files, found[1], path)
        base = _base_path(files, found[1])
        for at, methods, export in _handlers(file) if found.re is _HANDLER_FILE else _api(file):
            yield Route(
                at=at,
                methods=methods,
                path=base + path,
                handler=function_in(export),
                guards=[*outer, *_wrappers(export)],
            )


def _parameter(found: re.Match[str]) -> str:
    return "{" + found[1].replace("-", "_") + "}"


def _handlers(file: File) -> Iterator[tuple[Code, list[str], Code]]:
    for method in _METHODS:
        for name in file.mentions(method):
            holders = [code for code in name.ancestors() if code.is_function]
            is_exported = any(code.type == "export_statement" for code in name.ancestors())
            if is_exported and holders in ([], [name.parent]) and not name.is_member:
                export = file.root.member(method)
                yield name.parent if name.parent.is_function else name, [method], export
                break


def _api(file: File) -> Iterator[tuple[Code, list[str], Code]]:
    """A handler takes every method, unless it looks at `req.method` or is a router of its own."""
    export = file.root.member("default")
    defaults = (each for each in file.root.children if each.type == "export_statement")
    at = next((each for each in defaults if "default" in each.text[:40]), export)
    if not at:
        return
    methods = [method for use in file.mentions("method") for method in _compared_with(use)]
    if "next-connect" in file.modules:
        starts = (call for call in file.calls(*VERBS) if not call.enclosing_function)
        methods += [call.name.upper() for start in starts for call in (start, *chain(start))]
    yield at, [method for method in methods if method in _METHODS] or [ANY_METHOD], export


def _compared_with(use: Code) -> list[str]:
    outer = use.parent
    if outer.type == "switch_statement":
        return [case.child("value").template() for case in outer.child("body").children]
    return outer.child("right").strings() if outer.type == "binary_expression" else []


def _wrappers(export: Code) -> list[Guard]:
    """`withAuth` in `withAuth(handler)`."""
    found: list[Guard] = []
    value = declared(export)
    while value.is_call and len(found) < 10:
        inner = next((each for each in value.arguments if function_in(each)), None)
        if inner is None:
            break
        found.append(middleware(value))
        value = declared(inner)
    return found


def _beside(files: dict[str, File], folder: str, *stems: str) -> File | None:
    paths = (f"{folder}{stem}.{ending}" for stem in stems for ending in ("ts", "js", "mjs"))
    return next((files[path] for path in paths if path in files), None)


def _base_path(files: dict[str, File], folder: str) -> str:
    config = _beside(files, folder.removesuffix("src/"), "next.config")
    entries = (name.parent for name in config.mentions("basePath")) if config else ()
    return next((text for each in entries if (text := each.child("value").string())), "")


def _middleware(files: dict[str, File], folder: str, path: str) -> list[Guard]:
    file = _beside(files, folder, "middleware", "proxy")
    if not file:
        return []
    matcher = file.root.member("config").resolve().keyword("matcher")
    sources = [(each.keyword("source") or each).template() for each in matcher.items or [matcher]]
    if matcher and not any(_matches(source, path) for source in sources):
        return []
    name = posixpath.splitext(posixpath.basename(file.path))[0]
    function = function_in(file.root.member(name) or file.root)
    return [Guard(name=name, symbol=function.symbol, path=file.path, line=function.line)]


def _matches(matcher: str, path: str) -> bool:
    """A matcher is a regular expression in which `/:name*` stands for segments."""
    try:
        return re.fullmatch(_MATCHER_PARAMETER.sub(r"(?:/[^/]+)\1", matcher), path) is not None
    except re.error:
        return False


FRAMEWORK = Framework("Next.js", [Kind.ENDPOINT], read)
