"""An analyst's change to a review. It is made from a page that may be out of date."""

from dataclasses import replace

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.requirements.tracing.fingerprints.fingerprint import Fingerprints
from codeloupe.requirements.tracing.matrix import Entry, Matrix
from codeloupe.requirements.tracing.overlay import baseline_of
from codeloupe.requirements.tracing.pairing import Requirements, same_words
from codeloupe.requirements.tracing.reviews import Choice, Decision, Finding, Review, wording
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
        requirements: Requirements,
    ) -> None:
        self._seen, self._code, self._requirements = seen, code, requirements
        self._is_code_as_seen = shown.revision == matrix.revision
        self.entry = _found_again(seen, matrix)
        self._review = self.entry.review or self._about_it(
            Review(
                document=matrix.document,
                source=matrix.source,
                requirement_id="",
                own_id="",
                statement="",
                context=None,
            )
        )

    def decide(self, symbol: str, choice: Choice | None) -> Review:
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

    def conclude(self, finding: Finding | None, note: str) -> Review:
        """A new finding is a new look at the row. A new note is not."""
        review, seen, note = self._review, self._seen, valid_text(note).strip()
        if finding != seen.finding and finding != review.finding:
            if review.finding != seen.finding:
                raise _changed_elsewhere("finding", f"it is now “{review.finding or 'open'}”")
            review = self.accept_changes(finding) if finding else review
            review = replace(review, finding=finding, code_digest="")
        if note != seen.note:
            if review.note not in (seen.note, note):
                raise _changed_elsewhere("note", "the note has been changed")
            review = replace(review, note=note)
        return review if review.finding else replace(review, baseline=None)

    def accept_changes(self, finding: Finding | None = None) -> Review:
        """The review as of now, less its decisions on code that is gone."""
        self._check_code_is_as_seen()
        entry, finding = self.entry, finding or self._review.finding
        decisions = {
            link.symbol: Decision(link.choice, self._code.of(link.symbol))
            for link in entry.links
            if link.choice and link.place
        }
        symbols = [link.symbol for link in entry.standing]
        baseline = baseline_of(symbols, entry.row, self._code) if finding else None
        review = replace(self._review, decisions=decisions, baseline=baseline, code_digest="")
        return self._about_it(review)

    def adopt(self, orphan: Review) -> Review:
        """Its old wording is kept, so that the row asks for another look."""
        if self.entry.review:
            raise ConflictError(f"{self.entry.requirement.id} has a review of its own.")
        return self._about_it(orphan, orphan.statement)

    def _about_it(self, review: Review, statement: str = "") -> Review:
        requirement = self.entry.requirement
        statement = statement or wording(requirement.statement)
        return replace(
            review,
            requirement_id=requirement.id,
            own_id=requirement.own_id,
            statement=statement,
            context=self._requirements.context_of(requirement.id, statement),
        )

    def _check_code_is_as_seen(self) -> None:
        if not self._is_code_as_seen:
            raise ConflictError(
                "Nothing was saved: the code was updated after this row was shown. "
                "Check the row as it is now, and decide again."
            )


def _found_again(seen: Entry, matrix: Matrix) -> Entry:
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
