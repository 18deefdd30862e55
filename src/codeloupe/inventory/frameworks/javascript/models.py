"""What the object mappers of JavaScript have in common."""

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.model import Column


def column(
    at: Code, name: str, type: str = "", field: str = "", is_primary: bool = False
) -> Column:
    return Column(
        name=name, type=type, field=field or name, is_primary=is_primary, path=at.path, line=at.line
    )


def options_of(call: Code) -> Code:
    """The object among a call's arguments, which is the last one."""
    values = (each.resolve() for each in reversed(call.arguments))
    return next((value for value in values if value.is_record), call.absent)


def target_of(code: Code) -> Code | str:
    """The model in `() => User`, `User` or `"User"`."""
    code = next(iter(code.returns), code) if code.is_function else code
    return code.string() or code.class_of() or code.name


def inherited_fields(model: Code) -> list[Code]:
    return [field for owner in reversed(model.lineage()) for field in owner.fields]
