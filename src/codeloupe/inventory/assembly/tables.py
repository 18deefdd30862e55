"""Tables: the models, merged with the schema that SQL and migrations leave."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from codeloupe.inventory.assembly.found import Found
from codeloupe.inventory.assembly.places import context_of, in_order, place, use
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.findings import Model, TableUse
from codeloupe.inventory.model import Context, Relation, Table, Use
from codeloupe.languages.modules import closest


def assemble(found: Found) -> Iterator[Table]:
    models = [(framework, _prefixed(m, found.of(Table))) for framework, m in found.named(Model)]
    names = _Names([model for _, model in models])
    tables: dict[str, Table] = {}
    for framework, model in models:
        _add(tables, _of_model(framework, model, names))
    for table in found.of(Table):
        is_placed = table.context is not Context.APPLICATION
        is_test = not is_placed and context_of(table.path) is Context.TEST
        _add(tables, replace(table, context=Context.TEST) if is_test else table)
    uses: dict[tuple[str, bool], list[Use]] = defaultdict(list)
    by_context = sorted(found.named(TableUse), key=lambda f: context_of(f[1].at.path))
    # Where the source defines most of its tables, the rest are a framework's or another system's.
    queried = {str(each.table).lower() for each in found.of(TableUse) if each.is_sql}
    own = [table for table in tables.values() if table.context is Context.APPLICATION]
    is_defined_here = len(own) > len(queried - tables.keys())
    for framework, each in by_context:
        # A query in a mapper's own language looks like SQL, and names a model.
        is_table = each.is_sql and str(each.table).lower() in tables
        name = str(each.table) if is_table else names.table(each.table, each.at.path)
        uses[name.lower(), each.writes].append(use(each.at))
        if each.is_sql and name.lower() not in tables:
            context = context_of(each.at.path)
            if context is Context.APPLICATION and is_defined_here:
                context = Context.IMPLICIT
            _add(tables, Table(**place(each.at), name=name, context=context, framework=framework))
    for key, table in tables.items():
        reads, writes = [*table.reads, *uses[key, False]], [*table.writes, *uses[key, True]]
        yield replace(table, reads=in_order(reads), writes=in_order(writes))


def _prefixed(model: Model, schema: list[Table]) -> Model:
    if not model.may_have_prefix:
        return model
    fitting = [each.name for each in schema if f"_{each.name}".endswith(f"_{model.table}")]
    return replace(model, table=min(fitting, key=len, default=model.table))


def _of_model(framework: str, model: Model, names: "_Names") -> Table:
    links = ((names.table(link.to, model.at.path), link.column) for link in model.links)
    is_class = isinstance(model.at, Code) and model.at.is_class
    return Table(
        **place(model.at),
        name=model.table,
        context=model.context or context_of(model.at.path),
        framework=framework,
        model=model.at.symbol if is_class else "",
        columns=tuple({column.name: column for column in model.columns}.values()),
        relations=tuple(dict.fromkeys(Relation(table=t, column=c) for t, c in links if t)),
    )


def _add(tables: dict[str, Table], new: Table) -> None:
    """The first to name a table gives its place, unless that is a test. Others add to it."""
    old = tables.setdefault(new.name.lower(), new)
    if old is new or (new.context is Context.TEST and old.context is not Context.TEST):
        return
    if old.context is Context.TEST and new.context is not Context.TEST:
        tables[new.name.lower()] = new
        return
    columns = {column.name.lower(): column for column in old.columns}
    for column in new.columns:
        known = columns.setdefault(column.name.lower(), column)
        is_primary = known.is_primary or column.is_primary
        columns[column.name.lower()] = replace(
            known, type=known.type or column.type, is_primary=is_primary
        )
    relations = {(r.table.lower(), r.column.lower()): r for r in (*new.relations, *old.relations)}
    tables[new.name.lower()] = replace(
        old, columns=tuple(columns.values()), relations=tuple(relations.values())
    )


class _Names:
    """The table that a class or a name stands for."""

    def __init__(self, models: list[Model]) -> None:
        self._by_code = {model.at: model.table for model in models}
        self._by_name: dict[str, dict[str, str]] = defaultdict(dict)
        for model in models:
            name = model.name or (model.at.name if isinstance(model.at, Code) else "")
            self._by_name[name][model.at.path] = model.table

    def table(self, named: Code | str, path: str) -> str:
        if isinstance(named, Code):
            return self._by_code.get(named) or self._by_code.get(named.class_of(), "")
        namesakes = self._by_name.get(named) if named else None
        return namesakes[closest(list(namesakes), path)[0]] if namesakes else named
