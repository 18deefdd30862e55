"""Prisma: the models of a schema file, and the client's calls on them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, SettingUse, TableUse
from codeloupe.inventory.model import Column, Context, Kind, Use

_TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:[^"\\\n]|\\.)*"|@{0,2}[\w.]+|\S)', re.DOTALL)
_READS = (
    *("findMany", "findFirst", "findUnique", "findFirstOrThrow", "findUniqueOrThrow", "findOne"),
    *("count", "aggregate", "groupBy"),
)
_WRITES = (
    *("create", "createMany", "createManyAndReturn", "update", "updateMany", "upsert"),
    *("updateManyAndReturn", "delete", "deleteMany", "connectOrCreate"),
)
_LINKS = ("connect", "disconnect", "set", "connectOrCreate", "create")


@dataclass
class _Line:
    """A field, a setting or an attribute of a block."""

    at: Use
    tokens: list[str]

    @property
    def name(self) -> str:
        return self.tokens[0]

    @property
    def type(self) -> str:
        return self.tokens[1] if len(self.tokens) > 1 else ""

    @property
    def is_list(self) -> bool:
        return self.tokens[2:3] == ["["]

    def after(self, token: str) -> list[str]:
        return self.tokens[self.tokens.index(token) + 1 :] if token in self.tokens else []

    def text_of(self, attribute: str) -> str:
        """The first text in an attribute's brackets."""
        rest = self.after(attribute)
        inside = rest[: rest.index(")")] if ")" in rest else []
        return next((token.strip('"') for token in inside if token.startswith('"')), "")

    def list_after(self, token: str) -> list[str]:
        rest = self.after(token)
        return [name for name in rest[: rest.index("]") if "]" in rest else 0] if name[0].isalpha()]


@dataclass
class _Block:
    head: _Line
    lines: list[_Line] = field(default_factory=list)

    @property
    def table(self) -> str:
        return next(filter(None, (line.text_of("@@map") for line in self.lines)), self.head.type)

    @property
    def fields(self) -> dict[str, _Line]:
        return {line.name: line for line in self.lines if not line.name.startswith("@")}


def read(project: Project) -> Iterator[Finding]:
    paths = (path for path in project.texts if path.endswith(".prisma"))
    blocks = [block for path in paths for block in _blocks(path, project.texts[path])]
    models = {block.head.type: block for block in blocks if block.head.name in ("model", "view")}
    for block in blocks:
        if block.head.name in ("model", "view"):
            yield from _model(block, models)
        for line in block.lines if block.head.name in ("datasource", "generator") else ():
            if name := line.text_of("env"):
                yield SettingUse(at=line.at, name=name)
    accessors = {name[0].lower() + name[1:]: block for name, block in models.items() if name}
    wanted = [f".{name}" for name in accessors]
    for file in project.files("javascript", *wanted) if wanted else ():
        for call in file.calls(*_READS, *_WRITES) if file.called & {*_READS, *_WRITES} else ():
            model = accessors.get(call.receiver.name)
            if model and call.receiver.is_member and _is_client(call):
                yield TableUse(at=call, table=model.head.type, writes=call.name in _WRITES)
                yield from _nested(call.argument(0).resolve(), model, models)
    for file in project.importing("prisma/config"):
        for call in file.calls("env"):
            yield SettingUse(at=call, name=call.argument(0).template())


def _is_client(call: Code) -> bool:
    """Other libraries have `api.user.update(id)` too. The client's calls take one object."""
    options = call.argument(0).resolve()
    is_named = re.search(r"(?i)prisma|\b(?:db|tx|trx)$", call.receiver.receiver.text)
    return bool(is_named or call.name.startswith("find") or options.keyword("where", "data"))


def _blocks(path: str, text: str) -> Iterator[_Block]:
    block = None
    for line in _lines(path, text):
        if line.tokens[-1] == "{":
            yield (block := _Block(line))
        elif line.name == "}":
            block = None
        elif block:
            block.lines.append(line)


def _lines(path: str, text: str) -> Iterator[_Line]:
    """A line goes on while a round bracket is open."""
    line, number, position, depth = None, 1, 0, 0
    for found in _TOKEN.finditer(text):
        breaks = text.count("\n", position, found.start())
        number, position = number + breaks, found.start()
        if breaks and line and depth <= 0:
            yield line
            line = None
        if token := found[1]:
            line = line or _Line(Use(path=path, line=number), [])
            line.tokens.append(token)
            depth += (token == "(") - (token == ")")
    if line:
        yield line


def _model(block: _Block, models: dict[str, _Block]) -> Iterator[Model]:
    keys = [name for line in block.lines for name in line.list_after("@@id")]
    names = {name: line.text_of("@map") or name for name, line in block.fields.items()}
    columns, links = [], []
    for name, line in block.fields.items():
        if line.type not in models:
            is_primary = "@id" in line.tokens or name in keys
            columns.append(
                Column(
                    name=names[name],
                    type=line.type + "[]" * line.is_list,
                    field=name,
                    is_primary=is_primary,
                    path=line.at.path,
                    line=line.at.line,
                )
            )
        links += [Link(to=line.type, column=names.get(k, k)) for k in line.list_after("fields")]
        if join_table := _join_table(block, line, models):
            links.append(Link(to=line.type))
            sides = sorted([block.head.type, line.type])
            joins = [Link(to=side, column=column) for side, column in zip(sides, "AB", strict=True)]
            yield Model(at=line.at, table=join_table, links=joins, context=Context.IMPLICIT)
    yield Model(
        at=block.head.at, name=block.head.type, table=block.table, columns=columns, links=links
    )


def _join_table(block: _Block, line: _Line, models: dict[str, _Block]) -> str:
    """The table that Prisma adds for a relation with a list on both sides."""
    if not (line.is_list and line.type in models) or "fields" in line.tokens:
        return ""
    relation = line.text_of("@relation")
    for other in models[line.type].fields.values():
        is_opposite = other.type == block.head.type and other.text_of("@relation") == relation
        if is_opposite and other is not line and other.is_list and "fields" not in other.tokens:
            return "_" + (relation or "To".join(sorted([block.head.type, line.type])))
    return ""


def _nested(
    options: Code, block: _Block, models: dict[str, _Block], depth: int = 0
) -> Iterator[TableUse]:
    """The related tables that `include`, `select`, `where` and `data` reach."""
    for clause, entries in options.keywords.items() if depth < 5 else ():
        for name, value in entries.resolve().keywords.items():
            line = block.fields.get(name)
            if not (line and line.type in models):
                continue
            inner = value.resolve()
            is_change = clause in ("data", "create", "update")
            writes = is_change and bool(inner.keyword(*_WRITES))
            yield TableUse(at=value.parent, table=line.type, writes=writes)
            if join_table := _join_table(block, line, models):
                joins = is_change and bool(inner.keyword(*_LINKS))
                yield TableUse(at=value.parent, table=join_table, writes=joins)
            yield from _nested(inner, models[line.type], models, depth + 1)


FRAMEWORK = Framework("Prisma", [Kind.TABLE, Kind.VARIABLE], read)
