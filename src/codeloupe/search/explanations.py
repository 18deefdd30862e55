"""Turning a chosen row into a hit that says why it ranked."""

from dataclasses import fields

from codeloupe.evidence import Excerpt
from codeloupe.search.corpus import ROLES, Corpus, Member
from codeloupe.search.hits import Hit, Reason, passage_id
from codeloupe.search.query import Query
from codeloupe.search.selection import Choice
from codeloupe.search.signals import Signals
from codeloupe.storage.content import Field
from codeloupe.text.tokens import word_terms, words

_WORDS_FOUND_IN = {
    Field.PASSAGE: "the passage has",
    Field.TITLE: "its heading or names have",
    Field.FILE: "its file has",
    Field.PATH: "its path has",
}
_EXCERPT_FIELDS = tuple(field.name for field in fields(Excerpt))
_WORDS_SHOWN = 12


class Explainer:
    def __init__(self, corpus: Corpus, query: Query, signals: Signals) -> None:
        self._corpus = corpus
        self._signals = signals
        typed = {term: word for word in reversed(words(query.text)) for term in word_terms(word)}
        self._typed = {term: typed[term] for term in query.terms[:_WORDS_SHOWN]}

    def hit(self, choice: Choice) -> Hit:
        member, row = self._corpus.locate(choice.row)
        passage = member.generation.passage(row)
        role = ROLES[member.file_roles[member.generation.file_of_row[row]]]
        why = [
            Reason(rule, float(points[choice.row]), self._detail(rule, member, row, choice.row))
            for rule, points in self._signals.added.items()
            if points[choice.row] > 0
        ]
        evidence = sum(reason.points for reason in why)
        after_role = evidence * float(self._signals.role_factors[choice.row])
        demotions = (
            Reason("role", after_role - evidence, f"{role} ranks below implementation"),
            Reason(
                "variety", choice.score - after_role, "a better hit is in the same file or page"
            ),
        )
        return Hit(
            **{name: getattr(passage, name) for name in _EXCERPT_FIELDS},
            id=passage_id(passage),
            score=choice.score,
            why=(*why, *(reason for reason in demotions if reason.points < -1e-4)),
            role=role,
            names=passage.names,
            similarity=float(self._signals.cosines[choice.row]),
            copies=choice.copies,
        )

    def _detail(self, rule: str, member: Member, row: int, pooled_row: int) -> str:
        if rule == "meaning":
            return f"close in meaning (cosine {self._signals.cosines[pooled_row]:.2f})"
        if rule == "definition":
            return "it defines a name in the query"
        field = Field(rule)
        index = member.generation.keywords[field]
        own = int(member.generation.file_of_row[row]) if field.per_file else row
        found = dict.fromkeys(word for term, word in self._typed.items() if index.has(term, own))
        return f"{_WORDS_FOUND_IN[field]} {', '.join(found) or 'words of the query'}"
