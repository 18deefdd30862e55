"""Combines a traced row with its stored review, and lists what has changed since the review."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from codeloupe.errors import NotFoundError
from codeloupe.graph.model import MODULE_NAME, path_of, qualified_name, symbol_id
from codeloupe.requirements.reviews import format_1
from codeloupe.requirements.reviews.fingerprints.fingerprint import Fingerprints
from codeloupe.requirements.reviews.fingerprints.model import Fingerprint, differences
from codeloupe.requirements.reviews.model import (
    Baseline,
    Choice,
    Entry,
    Finding,
    Review,
    ReviewedLink,
)
from codeloupe.requirements.reviews.pairing import same_words
from codeloupe.requirements.tracing.model import Link, TraceRow
from codeloupe.storage.generation import Generation
from codeloupe.text.wording import counted
from codeloupe.tools.symbols import by_id, only

_CHANGES_LISTED = 6


def entry_of(row: TraceRow, review: Review | None, code: Fingerprints) -> Entry:
    """The links on which a finding was made stay with it, whatever the trace picks later."""
    assert row.requirement
    links = {link.symbol: ReviewedLink(link.symbol, link) for link in row.evidence}
    if review is None:
        return Entry(row.requirement, row, tuple(links.values()))
    changes: dict[str, str] = {}
    if not same_words(review.statement, row.requirement.statement):
        changes["wording"] = f"The requirement was reworded. It read: {review.statement}"
    found_on = review.baseline.links if review.baseline else {}
    for symbol in {**found_on, **review.decisions}:
        changed = _changes_of_link(symbol, review, code)
        place = links[symbol].place if symbol in links else _definition(code.code, symbol)
        choice = review.decisions[symbol].choice if symbol in review.decisions else None
        links[symbol] = ReviewedLink(symbol, place, choice, bool(changed))
        changes |= {id: said for id, said in changed.items() if id not in changes}
    if review.finding and review.baseline is None and not changes:
        changes["links"] = "The links or their code have changed since the finding was made."
    changes |= _new_code(review, row, code)
    return Entry(row.requirement, row, tuple(links.values()), review, _listed([*changes.values()]))


def baseline_of(symbols: Iterable[str], row: TraceRow, code: Fingerprints) -> Baseline:
    links = {symbol: found for symbol in symbols if (found := code.of(symbol))}
    others = (link.symbol for link in row.candidates if link.symbol not in links)
    nearby = {symbol: own.digest for symbol in others if (own := code.own(symbol))}
    return Baseline(code.revision, links, nearby)


def up_to_date(review: Review, row: TraceRow, code: Fingerprints) -> Review:
    """The same review in today's format, with the new ids of code that moved to another file."""
    read = partial(_definition, code.code)
    review = format_1.with_fingerprints(review, code, read)
    is_from_format_1 = review.finding and review.baseline is None
    if is_from_format_1 and (symbols := format_1.links_of_finding(review, row, read)) is not None:
        review = replace(review, baseline=baseline_of(symbols, row, code), code_digest="")

    def moved(symbol: str, then: Fingerprint | None) -> str:
        return code.moved_to(symbol, then) if then else symbol

    if baseline := review.baseline:
        links = {moved(symbol, then): then for symbol, then in baseline.links.items()}
        review = replace(review, baseline=replace(baseline, links=links))
    decisions = {moved(symbol, one.fingerprint): one for symbol, one in review.decisions.items()}
    return replace(review, decisions=decisions)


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


def _changes_of_link(symbol: str, review: Review, code: Fingerprints) -> dict[str, str]:
    decision = review.decisions.get(symbol)
    if decision and decision.code_digest:  # from format 1, and it no longer matches
        return {symbol: f"{symbol} {'has changed' if code.of(symbol) else 'is gone'}."}
    earlier = [decision.fingerprint] if decision else []
    is_rejected = decision is not None and decision.choice is Choice.REJECTED
    if review.baseline and not is_rejected and review.finding is not Finding.NOT_FOR_CODE:
        earlier.append(review.baseline.links.get(symbol))
    changes: dict[str, str] = {}
    for then in earlier:
        if then and then.revision != code.revision:
            changes |= differences(symbol, then, code.of(symbol))
    if not is_rejected:
        return changes
    # Rejected code matters again only if it was itself rewritten, and the row could still use it.
    matters = symbol in changes and code.of(symbol) and review.finding is not Finding.MET
    return {symbol: f"{symbol}, which was rejected, has changed."} if matters else {}


def _new_code(review: Review, row: TraceRow, code: Fingerprints) -> dict[str, str]:
    """A gap may have been closed by code that was not there to review."""
    baseline, is_gap = review.baseline, review.finding in (Finding.NOT_MET, Finding.PARTLY_MET)
    if not (baseline and is_gap) or baseline.revision == code.revision:
        return {}
    return {
        symbol: f"The code was updated, and the trace now finds {symbol}."
        for symbol in row.symbols
        if symbol not in baseline.links and symbol not in review.decisions
        if (now := code.of(symbol)) and now.own.digest not in baseline.nearby.values()
    }


def _listed(changes: list[str]) -> tuple[str, ...]:
    more = len(changes) - _CHANGES_LISTED
    rest = [f"And {counted(more, 'more change')}."] if more > 0 else []
    return (*changes[:_CHANGES_LISTED], *rest)
