"""What the readers of Python's object-relational mappers have in common."""

from collections.abc import Collection, Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project

_MAX_STEPS = 8


def inherited_fields(owners: list[Code]) -> list[Code]:
    """The fields of some classes, given from the child up. The parents' fields come first."""
    return list({f.name: f for owner in reversed(owners) for f in owner.fields}.values())


def own_field(owner: Code, name: str) -> Code:
    return next((field.value for field in owner.fields if field.name == name), owner.absent)


def chain(code: Code) -> list[str]:
    """The members that follow an expression: `objects`, `filter` and `delete` after `User`."""
    names = []
    while (outer := code.parent).receiver == code or outer.callee == code:
        names += [outer.name] if outer.is_member else []
        code = outer
    return names


class Models:
    """The models of one mapper: classes, and the calls that make tables."""

    def __init__(self, project: Project, models: Collection[Code]) -> None:
        self._project = project
        self._models = frozenset(models)
        self._names = frozenset(model.assignment.name or model.name for model in models)

    def files(self, *calling: str) -> list[File]:
        """The files that name a model, or call one of some names. Tests and migrations are not."""
        return [
            file
            for file in self._project.files("python")
            if self._models and not file.is_test and "migrations/" not in file.path
            if not (file.names.isdisjoint(self._names) and file.called.isdisjoint(calling))
        ]

    def mentions(self, file: File) -> Iterator[tuple[Code, Code]]:
        """Each place that names a model, with the model."""
        for mention in file.mentions(*sorted(file.names & self._names)):
            is_use = mention.parent.type not in ("dotted_name", "class_definition")
            if is_use and (model := mention.resolve()) in self._models:
                yield mention, model

    def of_row(self, code: Code, steps: int = _MAX_STEPS) -> Code:
        """The model that a value is a row of, or a query for."""
        value = code.resolve()
        for found in (code.class_of(), value):
            if found in self._models:
                return found
        if not (steps and value) or (value.is_member and value.name not in ("objects", "query")):
            return code.absent
        is_loop = value.parent.type == "for_statement" and value.parent.child("left") == value
        sources = [value.parent.child("right")] if is_loop else value.items[:1]
        for source in (*sources, value.receiver, value.argument(0)):
            if source and (found := self.of_row(source, steps - 1)):
                return found
        return code.absent
