"""Reads and writes through models that are their own queries: Active Record's and Eloquent's."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import TableUse

_MAX_STEPS = 16


@dataclass(frozen=True)
class Vocabulary:
    reads: frozenset[str]
    writes: frozenset[str]
    makes: frozenset[str]
    """They give a row or a query of the same model, and touch no table."""


class Records:
    def __init__(
        self,
        vocabulary: Vocabulary,
        relations: Mapping[Code, Mapping[str, Code]],
        scopes: Collection[str],
        source_of: Callable[[Code], Code],
    ) -> None:
        """`relations` has each model's by name. `source_of` gives a name's class, type or value."""
        self._writes = vocabulary.writes
        self._reads = vocabulary.reads | frozenset(scopes)
        self._keep_model = self._reads | vocabulary.writes | vocabulary.makes
        self._relations = relations
        self._source_of = source_of
        self._targets: dict[str, set[Code]] = defaultdict(set)
        for own in relations.values():
            for name, target in own.items():
                self._targets[name].add(target)

    def uses(self, file: File) -> Iterator[TableUse]:
        for call in file.calls(*file.called & (self._reads | self._writes)):
            writes = call.name in self._writes
            if not writes and any(step.name in self._writes for step in chain(call)):
                continue
            if not writes and call.receiver.is_call and call.receiver.name in self._reads:
                continue  # a chain is one query
            is_in_method = call.enclosing_function and call.file.dialect.implicit_self
            subject = call.receiver or (call.enclosing_class if is_in_method else call.absent)
            if model := self._model_of(subject, _MAX_STEPS):
                yield TableUse(at=call, table=model, writes=writes)

    def _model_of(self, code: Code, steps: int) -> Code:
        if code in self._relations or not (code and steps):
            return code if code in self._relations else code.absent
        if source := self._source_of(code):
            return self._model_of(source, steps - 1)
        owner = self._model_of(code.receiver or code.enclosing_class, steps - 1)
        if related := self._relations.get(owner, {}).get(code.name):
            return related
        if code.name in self._keep_model:
            return owner
        # Where the owner is not known, a relation's name counts if it means one model everywhere.
        targets = self._targets.get(code.name, set()) if code.receiver and not owner else set()
        return next(iter(targets)) if len(targets) == 1 else code.absent
