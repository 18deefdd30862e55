"""Checking what a person approves, and working out the evidence that it rests on."""

from collections.abc import Iterator, Mapping

from codeloupe.errors import CodeloupeError, LimitError
from codeloupe.evidence import Excerpt
from codeloupe.questionnaires.model import Field, Item, Role
from codeloupe.questionnaires.quotes import Quotable, quotables, quotes, sentences_of
from codeloupe.quoting.candidates import snippets_at
from codeloupe.search.query import plain_query
from codeloupe.text.office import xml_text
from codeloupe.tools.resources import Resources

_HITS = 5


def checked_cells(
    item: Item, text: str | None, choice: str | None, others: Mapping[str, str]
) -> dict[str, str]:
    """The values to approve. Whatever is not given stays as it was proposed."""
    question, cells = item.question, item.proposed
    fields = {field.column: field for field in question.fields}
    for column, value in others.items():
        if column.upper() not in fields:
            raise CodeloupeError(
                f"{question.label} has no answer column {column}. It has {', '.join(fields)}."
            )
        cells[column.upper()] = value
    given = (
        (text, question.first(Role.TEXT), "a written answer"),
        (choice, question.first(Role.CHOICE, Role.TICK), "a choice"),
    )
    for said, field, what in given:
        if said and field is None:
            raise CodeloupeError(f"{question.label} has no cell for {what}.")
        if said is not None and field:
            cells[field.column] = said
    cells = {c: _checked(fields[c], value) or fields[c].existing for c, value in cells.items()}
    if not any(cells.values()):
        raise CodeloupeError(f"There is nothing to approve for {question.label}. Give an answer.")
    return {column: value for column, value in cells.items() if value}


def _checked(field: Field, value: str) -> str:
    value = xml_text("\n".join(value.splitlines())).strip()
    if field.longest and len(value.encode("utf-16-le")) // 2 > field.longest:
        raise LimitError(
            f"{field.title} takes {field.longest:,} characters, and this has more. Shorten it."
        )
    if not (value and field.options) or value in (field.existing, *field.options):
        return value
    for option in field.options:
        if option.casefold() == value.casefold():
            return option
    listed = ", ".join(f"“{option}”" for option in field.options)
    raise CodeloupeError(f"{field.title} does not take “{value}”. Choose one of {listed}.")


def evidence_of(item: Item, cells: Mapping[str, str], resources: Resources) -> list[Excerpt]:
    """What was shown with the answer, and any other passage that the person quoted.

    Approving again accepts the changes that were shown. Evidence that changed under a draft is
    kept as it was, so that the answer is marked at once.
    """
    earlier = item.approved or item.offered
    now = {change.was: change.now for change in earlier.changes} if earlier else {}
    shown = [current for place in item.evidence if (current := now.get(place, place))]
    written = (cells.get(f.column, "") for f in item.question.fields if not f.options)
    said = (sentence for text in written for sentence in sentences_of(text))
    quoted = (place for sentence in said for place in _quoted_by(sentence, resources))
    further = (place for place in quoted if not any(one.contains(place) for one in shown))
    return list(dict.fromkeys([*shown, *further]))


def _quoted_by(sentence: str, resources: Resources) -> Iterator[Excerpt]:
    results = resources.searcher.run(plain_query(sentence), resources.store.in_scope("all"), _HITS)
    for hit in (hit for hit in results.hits if quotes(sentence, hit.text)):
        snippets = snippets_at(hit, results.generations[hit.source])
        places = [p for one in snippets for p in one.places if quotes(sentence, p.text)]
        yield from places or [hit.lines(hit.start_line, hit.end_line)]


def quotable_in(item: Item) -> Iterator[Quotable]:
    """The draft's sentences count as quotations of all that it cites, whoever wrote them."""
    for earlier in filter(None, (item.approved, item.offered)):
        yield from quotables(earlier.evidence)
    if draft := item.draft:
        yield from quotables(place for one in draft.sentences for place in one.citations)
        cited = {place.source for place in draft.citations}
        for sentence in sentences_of(draft.text):
            own = (s for s in draft.sentences if quotes(sentence, s.text))
            yield Quotable(sentence, {p.source for s in own for p in s.citations} or cited)
