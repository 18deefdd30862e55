"""Spring Data's entities outside JPA: those of JDBC and R2DBC, and MongoDB's documents."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import has_modifier, properties
from codeloupe.inventory.findings import Finding, Framework, Model, TableUse
from codeloupe.inventory.frameworks.jvm.annotations import annotated_classes, value
from codeloupe.inventory.frameworks.jvm.repositories import repository_calls, writes_by_name
from codeloupe.inventory.frameworks.jvm.sql import snake_case, sql_uses
from codeloupe.inventory.model import Column, Kind


def read(project: Project) -> Iterator[Finding]:
    relational = project.importing("org.springframework.data.relational.core.mapping")
    documents = project.importing("org.springframework.data.mongodb.core.mapping")
    owners = [*annotated_classes(relational, "Table"), *annotated_classes(documents, "Document")]
    for owner in owners:
        written = owner.decorator("Table", "Document")
        is_document = written.name == "Document"
        usual = owner.name[:1].lower() + owner.name[1:] if is_document else snake_case(owner.name)
        table = value(written, "name", "collection").string() or usual
        yield Model(at=owner, table=table, columns=list(_columns(owner, is_document)))
    for call, entity, query in repository_calls(project, owners):
        if query and entity.decorator("Table"):
            yield from sql_uses(call, value(query).template())
        else:
            yield TableUse(at=call, table=entity, writes=writes_by_name(call))


def _columns(owner: Code, is_document: bool) -> Iterator[Column]:
    for field in (each for holder in reversed(owner.lineage()) for each in properties(holder)):
        if not (has_modifier(field, "static") or field.decorator("Transient", "MappedCollection")):
            written = value(field.decorator("Column", "Field"), "name").string()
            yield Column(
                name=written or (field.name if is_document else snake_case(field.name)),
                type=field.declared_type.text,
                field=field.name,
                is_primary=bool(field.decorator("Id")),
                path=field.path,
                line=field.line,
            )


FRAMEWORK = Framework("Spring Data", [Kind.TABLE], read)
