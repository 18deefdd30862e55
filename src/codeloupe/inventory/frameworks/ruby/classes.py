"""Ruby's classes, found by name as Rails finds them, and the calls in their bodies."""

import re
from collections import defaultdict
from collections.abc import Iterator

from inflection import underscore

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.languages.modules import closest

_LOADED = re.compile(r"(?:^|/)(?:app/[^/]+/(?:concerns/)?|lib/)(.+)\.rb$")
_HOLDERS = ("class", "module")


def _files_by_constant(project: Project) -> dict[str, dict[str, File]]:
    files: dict[str, dict[str, File]] = defaultdict(dict)
    for file in project.files("ruby"):
        if found := _LOADED.search(file.path):
            files[found[1].replace("_", "")][file.path] = file
    return files


def full_name(definition: Code) -> str:
    holders = (each for each in (definition, *definition.ancestors()) if each.type in _HOLDERS)
    return "::".join(reversed([each.child("name").text for each in holders]))


def defined_in(file: File) -> Code:
    """The class or the module that a file is named after."""
    return file.project.remembered(_defined_in, file, file.absent)


def _defined_in(file: File) -> Code:
    wanted = file.path.rpartition("/")[2].removesuffix(".rb").replace("_", "")
    found = file.root.descendants(*_HOLDERS)
    return next((each for each in found if each.child("name").name.lower() == wanted), file.absent)


def class_named(name: str, near: Code) -> Code:
    """`Admin::User` or `admin/user`, looked for in the modules around a place and then outside."""
    project = near.file.project
    files: dict[str, dict[str, File]] = project.remembered(_files_by_constant, project, {})
    around = [] if name.startswith("::") else full_name(near).lower().split("::")
    wanted = underscore(name.removeprefix("::")).replace("::", "/").replace("_", "")
    for depth in range(len(around), -1, -1):
        if found := files.get("/".join([*around[:depth], wanted])):
            defined = defined_in(found[closest(list(found), near.path)[0]])
            if defined != near:
                return defined
    return near.absent


def lineage(definition: Code) -> list[Code]:
    """A class, and then its superclasses in the source."""
    found: list[Code] = []
    while definition and definition not in found:
        found.append(definition)
        definition = class_named(base_name(definition), definition)
    return found


def base_name(definition: Code) -> str:
    return definition.child("superclass").child(0).text


def statements(holder: Code) -> list[Code]:
    """Those of a class or a method, or of a call's block."""
    return (holder.child("block") or holder).child("body").children


def declarations(definition: Code, seen: tuple[Code, ...] = ()) -> Iterator[Code]:
    """The statements of a class in order, with those that its concerns add."""
    for statement in statements(definition) if definition not in seen else ():
        if statement.is_call and statement.name == "include":
            for module in statement.arguments:
                concern = class_named(module.text, definition)
                yield from declarations(concern, (*seen, definition))
        elif statement.is_call and statement.name in ("included", "with_options"):
            yield from statements(statement)
        else:
            yield statement
            yield from (each for each in statement.arguments if each.is_function)  # `private def`


def method_named(definition: Code, name: str) -> Code:
    project = definition.file.project
    methods: dict[str, Code] = project.remembered(_methods, definition, {})
    return methods.get(name, definition.absent)


def _methods(definition: Code) -> dict[str, Code]:
    own = (each for holder in reversed(lineage(definition)) for each in declarations(holder))
    return {each.name: each for each in own if each.type in ("method", "singleton_method")}


def assigned(definition: Code, name: str) -> Code:
    """The value of `self.name = ..` in a class."""
    found = (each.value for each in declarations(definition) if each.target.text == f"self.{name}")
    return next(found, definition.absent)
