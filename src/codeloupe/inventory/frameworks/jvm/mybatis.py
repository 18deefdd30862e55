"""MyBatis: the statements of mappers, in annotations and in XML, and MyBatis-Plus's entities."""

import re
from collections.abc import Iterator

from codeloupe.graph.model import symbol_id
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import has_modifier, properties, supertypes, type_of
from codeloupe.inventory.findings import Finding, Framework, Model, TableUse
from codeloupe.inventory.formats.tree import MalformedError, Node, xml_tree
from codeloupe.inventory.frameworks.jvm.annotations import annotated_classes, value, values
from codeloupe.inventory.frameworks.jvm.common import application_files
from codeloupe.inventory.frameworks.jvm.configuration import files_of
from codeloupe.inventory.frameworks.jvm.sql import snake_case, sql_uses
from codeloupe.inventory.model import Column, Kind, Use

_STATEMENTS = ("select", "insert", "update", "delete")
_WRITING = ("insert", "save", "update", "delete", "remove")
_READING = ("select", "get", "list", "page", "count", "exists", "lambdaQuery", "query")
_MAX_INCLUDES = 6


def read(project: Project) -> Iterator[Finding]:
    yield from _xml_mappers(project)
    for file in project.importing("org.apache.ibatis.annotations"):
        for written in file.decorators(*(name.title() for name in _STATEMENTS)):
            sql = " ".join(each.template() for each in values(written)).strip()
            yield from sql_uses(written, _script(sql) if sql.startswith("<script") else sql)
    if project.importing("com.baomidou.mybatisplus"):
        yield from _plus(project)


def _xml_mappers(project: Project) -> Iterator[Finding]:
    files = files_of(project)
    paths = [path for path in files.named(r".*\.xml") if "<mapper " in files.text(path)]
    mappers = {path: files.tree(path) for path in paths}
    fragments = {
        f"{root['namespace'].text}.{fragment['id'].text}": fragment
        for root in mappers.values()
        for fragment in root.all("sql")
    }
    for path, root in mappers.items():
        namespace = root["namespace"].text
        symbols = _method_symbols(project, namespace)
        for statement in root.all(*_STATEMENTS):
            at = Use(path=path, line=statement.line, symbol=symbols.get(statement["id"].text, ""))
            yield from sql_uses(at, _sql(statement, namespace, fragments))


def _method_symbols(project: Project, namespace: str) -> dict[str, str]:
    """Of the interface that a mapper's namespace names. The facts have them without parsing."""
    stem = "/" + namespace.replace(".", "/")
    name = namespace.rpartition(".")[2]
    return {
        each.name: symbol_id(file.path, each.qualified)
        for file in project.files("jvm")
        if f"/{file.path}".rpartition(".")[0].endswith(stem)
        for each in file.unit.facts.declarations
        if each.qualified.endswith(f"{name}.{each.name}")
    }


def _script(text: str) -> str:
    try:
        return _sql(xml_tree(text), "", {})
    except MalformedError:
        return ""


def _sql(element: Node, namespace: str, fragments: dict[str, Node], depth: int = 0) -> str:
    """A statement as it is when every condition holds."""
    if element.key == "include":
        name = element["refid"].text
        name = name if name in fragments else f"{namespace}.{name}"
        if name not in fragments or depth > _MAX_INCLUDES:
            return ""
        return _sql(fragments[name], name.rpartition(".")[0], fragments, depth + 1)
    content = [p for p in element.content if isinstance(p, str) or p.key != "selectKey"]
    if element.key == "choose":
        content = [*element.all("when")[:1]]
    parts = (p if isinstance(p, str) else _sql(p, namespace, fragments, depth) for p in content)
    text = "".join(parts).strip()
    if element.key in ("where", "set", "trim"):
        text = re.sub(r"(?i)^(?:and|or)\b", "", text).strip(",")
    before = element.key if element.key in ("where", "set") else element["prefix"].text
    after = element["suffix"].text + element["close"].text
    return f" {before} {element['open'].text}{text}{after} "


def _plus(project: Project) -> Iterator[Finding]:
    """Its mappers and services inherit their statements, and name their entity as a type."""
    holders: dict[Code, Code] = {}
    for file in project.files("jvm", "Mapper<", "Service<", "ServiceImpl<"):
        for owner in file.classes:
            for name, given in supertypes(owner):
                if name in ("BaseMapper", "IService", "ServiceImpl") and given:
                    holders[owner] = given[-1].class_of()
    named = annotated_classes(project.files("jvm", "@TableName"), "TableName")
    for entity in filter(None, dict.fromkeys([*named, *holders.values()])):
        table = value(entity.decorator("TableName")).string() or snake_case(entity.name)
        yield Model(at=entity, table=table.strip("`"), columns=list(_columns(entity)))
    for file in application_files(project, *(owner.name for owner in holders)):
        names = (name for name in file.called if name.startswith((*_WRITING, *_READING)))
        for call in file.calls(*sorted(names)):
            is_own = call.receiver.name in ("", "this", "super", "baseMapper", "getBaseMapper")
            owner = call.enclosing_class if is_own else type_of(call.receiver).class_of()
            if owner in holders and not owner.member(call.name):
                yield TableUse(at=call, table=holders[owner], writes=call.name.startswith(_WRITING))


def _columns(entity: Code) -> Iterator[Column]:
    for field in (each for owner in entity.lineage() for each in properties(owner)):
        written = field.decorator("TableId", "TableField")
        if not has_modifier(field, "static") and written.keyword("exist").text != "false":
            yield Column(
                name=(value(written).string() or snake_case(field.name)).strip("`"),
                type=field.declared_type.text,
                field=field.name,
                is_primary=written.name == "TableId",
                path=field.path,
                line=field.line,
            )


FRAMEWORK = Framework("MyBatis", [Kind.TABLE], read)
