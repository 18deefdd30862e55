"""The analyst's reviews laid over a trace, and whether their code has changed since."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from codeloupe.errors import NotFoundError
from codeloupe.graph.model import MODULE_NAME, path_of, qualified_name, symbol_id
from codeloupe.requirements.model import Requirement
from codeloupe.requirements.tracing.matrix import Entry, ReviewedLink
from codeloupe.requirements.tracing.model import Link, TraceRow
from codeloupe.requirements.tracing.reviews import Choice, Decision, Review, paired, wording
from codeloupe.storage.generation import Generation
from codeloupe.toolbox.symbols import by_id, only


def entries_of(
    rows: Sequence[TraceRow], reviews: Sequence[Review], code: Generation
) -> tuple[tuple[Entry, ...], tuple[Review, ...]]:
    """The entries, and the reviews that belong to none."""
    traced = [(row.requirement, row) for row in rows if row.requirement]
    found, orphans = paired(reviews, [requirement for requirement, _ in traced])
    return tuple(_entry(r, row, found.get(r.id), code) for r, row in traced), tuple(orphans)


def reviewed(entry: Entry, choices: Mapping[str, Choice | None], code: Generation) -> Review:
    """The entry's review with these choices made. What was waiting for another look still is."""
    requirement = entry.requirement
    review = entry.review or Review(
        requirement_id=requirement.id,
        own_id=requirement.own_id,
        statement=wording(requirement.statement),
        code_digest="",
        decisions={},
    )
    decisions = dict(review.decisions)
    for symbol, choice in choices.items():
        if choice:
            decisions[symbol] = Decision(choice, _digest(_definition(code, symbol)))
        else:
            decisions.pop(symbol, None)
    review = replace(review, decisions=decisions)
    if entry.changes and entry.finding:
        return review
    return replace(review, code_digest=_digest_of_standing(entry.row, decisions, code))


def looked_at_again(entry: Entry, code: Generation) -> Review:
    """The entry's review as of now, less its decisions on code that is gone."""
    choices = {link.symbol: link.choice if link.place else None for link in entry.links}
    return replace(
        reviewed(replace(entry, changes=()), choices, code),
        requirement_id=entry.requirement.id,
        own_id=entry.requirement.own_id,
        statement=wording(entry.requirement.statement),
    )


def symbol_named(code: Generation, name: str) -> str:
    """The id of a symbol that is given by its name or id, or of a file's top-level code."""
    path = name.strip().removesuffix(f"::{MODULE_NAME}")
    if any(file.path == path for file in code.files):
        return symbol_id(path)
    return only([code], name).id


def _definition(code: Generation, wanted: str) -> Link | None:
    """A symbol's whole text now, or its file's for top-level code. None if it is gone."""
    try:
        if qualified_name(wanted) == MODULE_NAME:
            place = code.read(path_of(wanted), None, None, None)
        elif symbol := by_id(code, wanted):
            place = code.read(symbol.path, symbol.start_line, symbol.end_line, symbol.page)
        else:
            return None
    except NotFoundError:
        return None
    return Link(**vars(place), symbol=wanted)


def _entry(
    requirement: Requirement, row: TraceRow, review: Review | None, code: Generation
) -> Entry:
    links = {link.symbol: ReviewedLink(link.symbol, link) for link in row.evidence}
    if review is None:
        return Entry(requirement, row, tuple(links.values()))
    changes = []
    if review.statement != wording(requirement.statement):
        changes.append(f"The requirement was reworded. It read: {review.statement}")
    for symbol, decision in review.decisions.items():
        now = _definition(code, symbol)
        changed = _digest(now) != decision.code_digest
        place = links[symbol].place if symbol in links else now
        links[symbol] = ReviewedLink(symbol, place, decision.choice, changed)
        if changed:
            changes.append(f"{symbol} {'has changed' if now else 'is gone'}.")
    standing = _digest_of_standing(row, review.decisions, code)
    if review.finding and not changes and review.code_digest != standing:
        changes.append("The linked code has changed since the finding was made.")
    return Entry(requirement, row, tuple(links.values()), review, tuple(changes))


def _digest(place: Link | None) -> str:
    """Moving code or changing its white space is no change."""
    return _hashed(place.text.split()) if place else ""


def _digest_of_standing(row: TraceRow, decisions: Mapping[str, Decision], code: Generation) -> str:
    rejected = {symbol for symbol, d in decisions.items() if d.choice is Choice.REJECTED}
    symbols = sorted({*row.symbols, *decisions} - rejected)
    return _hashed(_digest(_definition(code, symbol)) for symbol in symbols)


def _hashed(words: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]
