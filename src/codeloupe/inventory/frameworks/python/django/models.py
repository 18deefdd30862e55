"""Django's models, and the code that reads and writes their tables."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse
from codeloupe.inventory.frameworks.python.django.configuration import configured, setting
from codeloupe.inventory.frameworks.python.orm import Models, chain, inherited_fields, own_field
from codeloupe.inventory.model import Column, Context, Kind

_IN_MODELS = re.compile(r"(?:^|/)models(?:\.py$|/)")
_ROOTS = ("Model", "AbstractUser", "AbstractBaseUser")
_KEYS = ("ForeignKey", "OneToOneField", "ParentalKey")
_WRITES = re.compile(r"a?(?:(?:bulk_|get_or_|update_or_)?(?:create|update)\w*|delete|save)")
_LOOK_UPS = ("get_object_or_404", "get_list_or_404", "aget_object_or_404")
_USER_COLUMNS = {
    "AbstractBaseUser": "password last_login",
    "PermissionsMixin": "is_superuser",
    "AbstractUser": "password last_login is_superuser username first_name last_name email "
    "is_staff is_active date_joined",
}


def read(project: Project) -> Iterator[Finding]:
    if not project.importing("django"):
        return
    named = set(project.files("python", "(models.Model"))
    files = [f for f in project.files("python") if f in named or _IN_MODELS.search(f.path)]
    classes = [each for file in files if not file.is_test for each in file.classes]
    concrete = [each for each in classes if _is_model(each) and not _meta(each, "abstract").is_true]
    for model in sorted(concrete, key=lambda each: _meta(each, "proxy").is_true):
        yield from _tables(model)
    models = Models(project, concrete)
    for file in models.files("save", "asave"):
        yield from _uses(file, models)


def _is_model(code: Code) -> bool:
    bases = [base for each in code.lineage() for base in each.bases]
    if any(base.name in _ROOTS and base.origin.startswith("django") for base in bases):
        return True
    is_from_package = any(base.origin and not base.class_of() for base in bases)
    fields = (field.value for field in inherited_fields(code.lineage()))
    return is_from_package and any(
        _is_field(f) and f.origin.startswith("django.db") for f in fields
    )


def _is_field(value: Code) -> bool:
    names = [value.name, *(b.name for each in value.class_of().lineage() for b in each.bases)]
    is_named = any(name.endswith(("Field", *_KEYS)) for name in names)
    return value.is_call and is_named and value.name != "GenericForeignKey"


def _meta(model: Code, name: str) -> Code:
    meta = next((inner for inner in model.classes if inner.name == "Meta"), model.absent)
    return own_field(meta, name)


def _parents(model: Code) -> list[Code]:
    """The ancestors that have tables of their own."""
    above = (each for each in model.lineage()[1:] if _is_model(each) and each.name not in _ROOTS)
    return [each for each in above if not _meta(each, "abstract").is_true]


def _table(model: Code) -> str:
    if _meta(model, "proxy").is_true and (parents := _parents(model)):
        return _table(parents[0])
    label = _meta(model, "app_label").string() or _app_label(model.file)
    return _meta(model, "db_table").string() or f"{label}_{model.name.lower()}"


def _app_label(file: File) -> str:
    found = _IN_MODELS.search(file.path)
    folder = file.path[: found.start()] if found else file.path.rpartition("/")[0]
    configs = f"{folder}/apps.py".lstrip("/")
    if "label" in file.project.texts.get(configs, ""):
        for config in file.project.file(configs).classes:
            if label := own_field(config, "label").string():
                return label
    return folder.rpartition("/")[2] or "app"


def _tables(model: Code) -> Iterator[Model]:
    table, parents = _table(model), _parents(model)
    if _meta(model, "proxy").is_true:
        if parents:
            yield Model(at=model, table=table)
        return
    stored_above = {each for parent in parents for each in parent.lineage()}
    owners = [each for each in model.lineage() if each not in stored_above]
    columns, links = _given_columns(model, owners), []
    for field in inherited_fields(owners):
        call = field.value
        if not _is_field(call):
            continue
        other = _related(model, call.argument(0, "to"))
        if "ManyToMany" in call.name:
            links.append(Link(to=other))
            if not call.keyword("through"):
                yield _join_table(model, field, other)
            continue
        is_key = call.name.endswith(_KEYS)
        name = call.keyword("db_column").string() or field.name + "_id" * is_key
        is_primary = call.keyword("primary_key").is_true
        columns.append(_column(field, name, call.name, field.name, is_primary))
        links += [Link(to=other, column=name)] if is_key else []
    if not any(column.is_primary for column in columns):
        key = f"{parents[0].name.lower()}_ptr_id" if parents else "id"
        columns.insert(0, _column(model, key, "", key, is_primary=True))
        links += [Link(to=parent, column=key) for parent in parents[:1]]
    yield Model(at=model, table=table, columns=columns, links=links)


def _column(
    at: Code, name: str, kind: str = "", field: str = "", is_primary: bool = False
) -> Column:
    return Column(
        name=name, type=kind, field=field, is_primary=is_primary, path=at.path, line=at.line
    )


def _given_columns(model: Code, owners: list[Code]) -> list[Column]:
    bases = [base.name for owner in owners for base in owner.bases if not base.class_of()]
    names = [name for base in bases for name in _USER_COLUMNS.get(base, "").split()]
    return [_column(model, name, field=name) for name in names]


def _related(model: Code, written: Code) -> Code | str:
    if found := written.class_of():
        return found
    value = written.resolve()
    if value.name in ("AUTH_USER_MODEL", "get_user_model"):
        value = setting(model.file, "AUTH_USER_MODEL")
        name = value.string() or "auth.User"
    elif value.origin.startswith("django.contrib."):
        name = ".".join(value.origin.split(".")[-3::2])
    else:
        name = configured(value).string() or value.name
    label, _, bare = name.rpartition(".")
    if label in ("auth", "contenttypes", "sites"):
        return {"ContentType": "django_content_type", "Site": "django_site"}.get(
            bare
        ) or f"{label}_{bare.lower()}"
    return model if name == "self" else bare


def _join_table(model: Code, field: Code, other: Code | str) -> Model:
    other_name = other if isinstance(other, str) else other.name
    keys = [f"{name.lower().removeprefix('auth_')}_id" for name in (model.name, other_name)]
    keys = [f"from_{keys[0]}", f"to_{keys[1]}"] if keys[0] == keys[1] else keys
    return Model(
        at=field.use,
        table=field.value.keyword("db_table").string() or f"{_table(model)}_{field.name}",
        columns=[_column(field, "id", is_primary=True), *(_column(field, key) for key in keys)],
        links=[Link(to=model, column=keys[0]), Link(to=other, column=keys[1])],
        context=Context.IMPLICIT,
    )


def _uses(file: File, models: Models) -> Iterator[TableUse]:
    for mention, model in models.mentions(file):
        members, view = chain(mention), mention.enclosing_class
        if members and _is_manager(model, members[0]):
            yield TableUse(at=mention, table=model, writes=any(map(_WRITES.fullmatch, members)))
        elif mention.parent.parent.name in _LOOK_UPS or (
            mention.assignment.name == "model" and view.name != "Meta"
        ):
            yield TableUse(at=mention, table=model)
        is_shown = any(view.member(name).contains(mention) for name in ("model", "queryset"))
        if is_shown and _changes_rows(view):
            yield TableUse(at=mention, table=model, writes=True)
    for call in file.calls("save", "asave", "delete", "adelete", "update"):
        owner = call.enclosing_class if call.receiver.name == "super" else call.receiver
        form = owner.class_of().member("Meta").member("model").value
        if model := models.of_row(form or owner):
            yield TableUse(at=call, table=model, writes=True)


def _is_manager(model: Code, name: str) -> bool:
    made = model.member(name).value
    return name.endswith(("objects", "_manager")) or made.name.lower().endswith("manager")


def _changes_rows(view: Code) -> bool:
    bases = [base.name for each in view.lineage() for base in each.bases]
    words = ("Create", "Update", "Delete", "Destroy")
    return "ModelViewSet" in bases or any(word in base for base in bases for word in words)


FRAMEWORK = Framework("Django", [Kind.TABLE], read)
