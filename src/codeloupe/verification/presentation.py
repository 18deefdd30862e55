"""The marks and wording for verdicts that pages, commands and exports share."""

from collections.abc import Iterable

from codeloupe.verification.model import CheckedBy, Form, Sentence, Verdict

MARK = "†"
"""It follows the citations of an unconfirmed sentence."""
UNCONFIRMED = "no check failed, but nothing confirmed the meaning"
LEGEND = f"{MARK} Unconfirmed: {UNCONFIRMED}."

_CHECKERS = {
    CheckedBy.SOURCE: "the source's own words",
    CheckedBy.COMPUTED: "a computed fact",
    CheckedBy.EXACT: "an exact check",
    CheckedBy.ENTAILMENT: "the local entailment model",
    CheckedBy.JUDGE: "the language model as judge",
}
_VERBS = {Verdict.SUPPORTED: "Confirmed", Verdict.UNSUPPORTED: "Rejected"}


def is_unconfirmed(sentence: Sentence) -> bool:
    return sentence.verdict is Verdict.UNCONFIRMED and sentence.form is not Form.HEADING


def mark(sentence: Sentence) -> str:
    return MARK if is_unconfirmed(sentence) else ""


def legend(sentences: Iterable[Sentence]) -> str:
    """What the mark means, if any of the sentences has it."""
    return LEGEND if any(map(is_unconfirmed, sentences)) else ""


def describe_checker(sentence: Sentence) -> str:
    """What gave a sentence its verdict, in plain words. Empty if nothing did."""
    if sentence.checked_by is CheckedBy.NOTHING or sentence.verdict not in _VERBS:
        return ""
    return f"{_VERBS[sentence.verdict]} by {_CHECKERS[sentence.checked_by]}."
