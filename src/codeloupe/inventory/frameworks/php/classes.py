"""PHP's classes, and the chains of calls that Laravel is written in."""

from collections import defaultdict

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project


def _files_by_stem(project: Project) -> dict[str, list[File]]:
    files = defaultdict(list)
    for file in project.files("php"):
        files[file.path.rpartition("/")[2].removesuffix(".php")].append(file)
    return files


def class_named(code: Code, namespace: str = "") -> Code:
    """The class of `User::class`, or of a text such as `Admin\\UserController@show`."""
    if code.name == "class":
        code = code.receiver
    if not code.is_string and (found := code.class_of()):
        return found
    written = code.template().partition("@")[0] if code.is_string else code.text
    parts = [part for part in f"{namespace}\\{written}".split("\\") if part]
    if not parts or (code.origin and not code.is_string):
        return code.absent
    project = code.file.project
    by_stem: dict[str, list[File]] = project.remembered(_files_by_stem, project, {})
    ending = "/".join(parts[-3:]).lower() + ".php"
    named = sorted(by_stem.get(parts[-1], ()), key=lambda file: len(file.path))
    fitting = [file for file in named if file.path.lower().endswith(ending)] or named
    found_classes = (each for file in fitting[:1] for each in file.classes)
    return next((each for each in found_classes if each.name == parts[-1]), code.absent)


def property_of(owner: Code, name: str) -> Code:
    fields = (
        field for holder in owner.lineage() for field in holder.descendants("property_element")
    )
    return next((field.value for field in fields if field.name == f"${name}"), owner.absent)


def method_of(owner: Code, name: str) -> Code:
    methods = (method for holder in owner.lineage() for method in holder.methods)
    return next((method for method in methods if method.name == name), owner.absent)


def listed(call: Code) -> list[Code]:
    """What a call is given, whether one by one or in an array."""
    return [each for argument in call.arguments for each in argument.items or [argument]]
