"""Reads and writes through models that are their own queries: Active Record's and Eloquent's."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import TableUse

_MAX_STEPS = 16
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Vocabulary:
    reads: frozenset[str]
    writes: frozenset[str]
    makes: frozenset[str]
    """They give a row or a query of the same model, and touch no table."""
    links: frozenset[str]
    """On a many-to-many relation, they write its join table."""
    finders: tuple[str, ...] = ()
    """How the reads begin that are named after a column, such as `find_by_slug`."""


class Related(NamedTuple):
    model: Code
    join: Code | str = ""
    """The model or the table in between."""


class Records:
    def __init__(
        self,
        vocabulary: Vocabulary,
        relations: Mapping[Code, Mapping[str, Related]],
        scopes: Collection[str],
        source_of: Callable[[Code], Code],
    ) -> None:
        """`relations` has each model's by name. `source_of` gives a name's class, type or value."""
        self._writes, self._links = vocabulary.writes, vocabulary.links
        self._reads = vocabulary.reads | frozenset(scopes)
        self._keep_model = self._reads | vocabulary.writes | vocabulary.makes
        self._finders = vocabulary.finders
        self._relations = relations
        self._source_of = source_of
        self._targets: dict[str, set[Related]] = defaultdict(set)
        for own in relations.values():
            for name, target in own.items():
                self._targets[name].add(target)
        self._model_files = {model.file for model in relations}
        self._names = {"user", "current_user", *self._targets}
        self._names |= {model.name.rpartition(":")[2] for model in relations}

    def uses(self, file: File) -> Iterator[TableUse]:
        if file not in self._model_files and self._names.isdisjoint(_WORD.findall(file.text)):
            return
        writing = self._writes | self._links
        finders = {name for name in file.called if name.startswith(self._finders)}
        for call in file.calls(*finders, *file.called & (self._reads | writing)):
            writes = call.name in writing
            if not writes and any(step.name in writing for step in chain(call)):
                continue
            if not writes and call.receiver.is_call and call.receiver.name in self._reads:
                continue  # a chain is one query
            is_in_method = call.enclosing_function and call.file.dialect.implicit_self
            subject = call.receiver or (call.enclosing_class if is_in_method else call.absent)
            model, join = self._rows_of(subject, _MAX_STEPS)
            if join and call.name in self._links:
                yield TableUse(at=call, table=join, writes=True)
            elif model and (call.name in self._writes or not writes):
                yield TableUse(at=call, table=model, writes=writes)

    def _rows_of(self, code: Code, steps: int) -> Related:
        unknown = Related(code.absent)
        if code in self._relations or not (code and steps):
            return Related(code) if code in self._relations else unknown
        if source := self._source_of(code):
            return Related(self._rows_of(source, steps - 1).model)
        owner = self._rows_of(code.receiver or code.enclosing_class, steps - 1).model
        if related := self._relations.get(owner, {}).get(code.name):
            return related
        if code.name in self._keep_model or code.name.startswith(self._finders):
            return Related(owner)
        # Where the owner is not known, a relation's name counts if it means one model everywhere.
        targets = self._targets.get(code.name, set()) if code.receiver and not owner else set()
        if len(targets) == 1:
            return next(iter(targets))
        models = {each.model for each in targets}
        return Related(models.pop()) if len(models) == 1 else unknown
