"""Applies an analyst's change to a review, and refuses it if what they saw is out of date."""

from dataclasses import replace

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.requirements.model import wording
from codeloupe.requirements.reviews.fingerprints.fingerprint import Fingerprints
from codeloupe.requirements.reviews.model import Choice, Decision, Entry, Finding, Matrix, Review
from codeloupe.requirements.reviews.overlay import baseline_of
from codeloupe.requirements.reviews.pairing import ReviewPairer, same_words
from codeloupe.text.wording import valid_text


class ConflictError(CodeloupeError):
    """Saving would overwrite, or vouch for, something that the analyst has not seen."""


class Edit:
    """`seen` is the entry as it was shown, and `entry` the same one as it is stored now."""

    def __init__(
        self,
        shown: Matrix,
        seen: Entry,
        matrix: Matrix,
        code: Fingerprints,
        pairer: ReviewPairer,
    ) -> None:
        self._seen, self._code, self._pairer = seen, code, pairer
        self._is_code_as_seen = shown.revision == matrix.revision
        self.entry = _current_entry(seen, matrix)
        self._review = self.entry.review or self._attached(
            Review(
                document=matrix.document,
                source=matrix.source,
                requirement_id="",
                own_id="",
                statement="",
                context=None,
            )
        )

    def decide_link(self, symbol: str, choice: Choice | None) -> Review:
        review, stored = self._review, _choice(self.entry, symbol)
        if stored not in (_choice(self._seen, symbol), choice):
            raise _changed_elsewhere("decision", f"this link is now {stored or 'undecided'}")
        if choice in (Choice.CONFIRMED, Choice.ADDED):
            self._check_code_is_as_seen()
        decisions = dict(review.decisions)
        if choice is None:
            decisions.pop(symbol, None)
        elif choice != stored:
            decisions[symbol] = Decision(choice, self._code.of(symbol))
        if stored is Choice.ADDED and choice is None and review.baseline:
            links = {id: one for id, one in review.baseline.links.items() if id != symbol}
            review = replace(review, baseline=replace(review.baseline, links=links))
        return replace(review, decisions=decisions)

    def set_finding(self, finding: Finding | None) -> Review:
        """A new finding also accepts any changes to the code or the wording."""
        review = self._review
        if finding in (self._seen.finding, review.finding):
            return review
        if review.finding != self._seen.finding:
            raise _changed_elsewhere("finding", f"it is now “{review.finding or 'open'}”")
        if finding is None:
            return replace(review, finding=None, baseline=None, code_digest="")
        return replace(self.accept_changes(finding), finding=finding)

    def set_note(self, note: str) -> Review:
        review, note = self._review, valid_text(note).strip()
        if note == self._seen.note:
            return review
        if review.note not in (self._seen.note, note):
            raise _changed_elsewhere("note", "the note has been changed")
        return replace(review, note=note)

    def accept_changes(self, finding: Finding | None = None) -> Review:
        """The review as of now, less its decisions on code that is gone."""
        self._check_code_is_as_seen()
        entry, finding = self.entry, finding or self._review.finding
        decisions = {
            link.symbol: Decision(link.choice, self._code.of(link.symbol))
            for link in entry.links
            if link.choice and link.place
        }
        symbols = [link.symbol for link in entry.linked_code]
        baseline = baseline_of(symbols, entry.row, self._code) if finding else None
        review = replace(self._review, decisions=decisions, baseline=baseline, code_digest="")
        return self._attached(review)

    def adopt(self, orphan: Review) -> Review:
        """Its old wording is kept, so that the row asks for another look."""
        if self.entry.review:
            raise ConflictError(f"{self.entry.requirement.name} has a review of its own.")
        return self._attached(orphan, orphan.statement)

    def _attached(self, review: Review, statement: str = "") -> Review:
        requirement = self.entry.requirement
        statement = statement or wording(requirement.statement)
        return replace(
            review,
            requirement_id=requirement.id,
            own_id=requirement.own_id,
            statement=statement,
            context=self._pairer.context_of(requirement.id, statement),
        )

    def _check_code_is_as_seen(self) -> None:
        if not self._is_code_as_seen:
            raise ConflictError(
                "Nothing was saved: the code was updated after this row was shown. "
                "Check the row as it is now, and decide again."
            )


def _current_entry(seen: Entry, matrix: Matrix) -> Entry:
    """By its words, because its id may have passed to another requirement."""
    old = seen.requirement
    same = [e for e in matrix.entries if same_words(e.requirement.statement, old.statement)]
    if len(same) > 1 or old.repeats:
        same = [
            e for e in same if (e.requirement.id, e.requirement.heading) == (old.id, old.heading)
        ]
    if not same:
        raise NotFoundError(
            f"Nothing was saved: {old.id} was changed or removed after this row was shown."
        )
    return same[0]


def _choice(entry: Entry, symbol: str) -> Choice | None:
    return next((link.choice for link in entry.links if link.symbol == symbol), None)


def _changed_elsewhere(what: str, state: str) -> ConflictError:
    return ConflictError(f"Your {what} was not saved: in another tab, {state}.")
