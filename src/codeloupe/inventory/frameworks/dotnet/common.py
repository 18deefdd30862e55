"""What the readers of .NET's frameworks share."""

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.formats.files import folder_of, folders_above
from codeloupe.inventory.model import Guard


def attributes(definition: Code, *names: str) -> list[Code]:
    return [each for each in definition.decorators if attribute_name(each) in names]


def attribute(definition: Code, *names: str) -> Code:
    return next(iter(attributes(definition, *names)), definition.absent)


def attribute_name(written: Code) -> str:
    return written.name.removesuffix("Attribute")


def project_folder(file: File) -> str:
    """The folder of the nearest project file."""
    folders = file.project.shared(_project_folders)
    return next((folder for folder in folders_above(file.path) if folder in folders), "")


def _project_folders(project: Project) -> set[str]:
    return {folder_of(path) for path in project.texts if path.endswith(".csproj")}


def application_files(project: Project, *mentioning: str) -> list[File]:
    return [file for file in project.files("csharp", *mentioning) if not file.is_test]


def authorization(written: Code) -> Guard:
    """Named with its policy or roles, as in `Authorize(Roles = Admin)`."""
    named = {k: v for k, v in written.keywords.items() if k != "AuthenticationSchemes"}
    parts = [_shown(each) for each in written.arguments if not each.is_function]
    parts += (f"{key} = {_shown(given)}" for key, given in named.items())
    name = attribute_name(written) + (f"({', '.join(parts)})" if parts else "")
    return Guard(name=name, path=written.path, line=written.line)


def _shown(code: Code) -> str:
    return code.string() or " ".join(code.text.split())[:60]


def member_named(given: Code) -> str:
    """`Name` in `x => x.Name`, `"Name"` and `nameof(X.Name)`."""
    return given.child("body").name if given.is_function else given.string() or ""
