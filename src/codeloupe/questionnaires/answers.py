"""Storing and loading drafts and approved answers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from codeloupe.evidence import Excerpt
from codeloupe.questionnaires.evidence import changes_in
from codeloupe.questionnaires.model import Approved, Draft, Question, Role
from codeloupe.questionnaires.quotes import Quotable, quoted_sources, sentences_of
from codeloupe.storage.questionnaires import AnswerRow, Key, Kind, Part, QuestionnaireTable
from codeloupe.storage.store import Store

_LOST = "A source that it rested on was removed, and what it quoted from there was erased."


@dataclass(frozen=True)
class StoredDraft:
    draft: Draft
    reworded_from: str = ""
    """The earlier question that asks the same."""


@dataclass(frozen=True)
class _Approval:
    """The part that is always kept. It names the columns of the written answer and the choice."""

    text_column: str
    choice_column: str


@dataclass(frozen=True)
class _Words:
    column: str
    words: str
    sources: tuple[str, ...]


_DRAFT = TypeAdapter(StoredDraft)
_PART: TypeAdapter[_Approval | _Words | Excerpt] = TypeAdapter(_Approval | _Words | Excerpt)


class Answers:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._table = QuestionnaireTable(store.database)

    def drafts(self, questionnaire: int) -> dict[Key, StoredDraft]:
        rows = self._table.answers(Kind.DRAFT, questionnaire)
        return {row.key: _DRAFT.validate_json(row.parts[0]) for row in rows}

    def save_draft(self, key: Key, stored: StoredDraft) -> None:
        sources = {place.source for one in stored.draft.sentences for place in one.citations}
        self._table.save(key, Kind.DRAFT, [Part(_DRAFT.dump_json(stored).decode(), sources)])

    def approved_rows(self) -> list[AnswerRow]:
        """Those of every questionnaire, the oldest first."""
        return self._table.answers(Kind.APPROVED)

    def approved(self, row: AnswerRow) -> Approved:
        """With its evidence compared to the index as it is now."""
        approval, *parts = map(_PART.validate_json, row.parts)
        assert isinstance(approval, _Approval)
        cells: dict[str, str] = defaultdict(str)
        for part in parts:
            if isinstance(part, _Words):
                cells[part.column] += part.words
        evidence = tuple(part for part in parts if isinstance(part, Excerpt))
        changes = changes_in(evidence, self._store)
        reasons = [f"{one.was.label} {'has changed' if one.now else 'is gone'}." for one in changes]
        return Approved(
            questionnaire=row.questionnaire,
            question=row.key.question,
            text=cells.get(approval.text_column, "").strip(),
            choice=cells.get(approval.choice_column, ""),
            cells={column: value.strip() for column, value in cells.items()},
            approved_at=row.saved_at,
            evidence=evidence,
            changes=changes,
            look_again=(*[_LOST] * row.lost_a_source, *dict.fromkeys(reasons)),
        )

    def quotables(self, rows: Iterable[AnswerRow]) -> list[Quotable]:
        """Sentences that were approved before. One that is used again quotes what it did then."""
        parts = (_PART.validate_json(part) for row in rows for part in row.parts)
        return [Quotable(p.words, set(p.sources)) for p in parts if isinstance(p, _Words)]

    def approve(
        self,
        key: Key,
        question: Question,
        cells: Mapping[str, str],
        evidence: Sequence[Excerpt],
        quotable: Sequence[Quotable],
    ) -> None:
        text, choice = question.first(Role.TEXT), question.first(Role.CHOICE, Role.TICK)
        parts = [_part(_Approval(text.column if text else "", choice.column if choice else ""), ())]
        for field in question.fields:
            for sentence in sentences_of(cells.get(field.column, "")):
                sources = () if field.options else sorted(quoted_sources(sentence, quotable))
                parts.append(_part(_Words(field.column, sentence, tuple(sources)), sources))
        parts += (_part(place, [place.source]) for place in evidence)
        self._table.save(key, Kind.APPROVED, parts)

    def withdraw(self, key: Key) -> None:
        self._table.delete_answer(key, Kind.APPROVED)


def _part(content: _Approval | _Words | Excerpt, sources: Iterable[str]) -> Part:
    return Part(_PART.dump_json(content).decode(), frozenset(sources))
