"""The dates of a solicitation, each with what happens on it."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from codeloupe.requirements.rfp import classifier
from codeloupe.requirements.rfp.findings import SURE, Finding
from codeloupe.requirements.rfp.model import DUE, QUESTIONS, FactKind
from codeloupe.requirements.rfp.statements import Statement
from codeloupe.text.dates import Date, find_days, find_times

MILESTONE = "Milestone"
_OPENS = "Opens"
_LABELS = {
    "due": DUE,
    "questions": QUESTIONS,
    "opens": _OPENS,
    "answers": "Answers published",
    "briefing": "Briefing",
    "start": "Contract start",
    "award": "Award",
    "issued": "Issued",
    "milestone": MILESTONE,
}
_SHORTEST_TIMETABLE = 3
_LONGEST_NAME, _WORDS_OF_A_MILESTONE, _REACH = 80, 14, 300
_LONGEST_TIME = 40  # with its label
_EDGES = " :;–—-.,"


def dates(statements: Sequence[Statement]) -> Iterator[Finding]:
    """Every entry of a timetable, and the usual events wherever they stand."""
    below = {id(one): following.text for one, following in pairwise(statements)}
    for (_, is_entry), run in groupby(statements, lambda one: (one.block.heading, one.is_entry)):
        dated = [(one, date, *_event(one, date)) for one in run for date in find_days(one.text)]
        is_timetable = is_entry and len(dated) >= _SHORTEST_TIMETABLE
        is_timetable &= any(label in (DUE, QUESTIONS) for *_, label, _ in dated)
        for statement, date, label, chance in dated:
            value = _with_time(statement.text, date, below.get(id(statement), ""))
            name = _name(statement.text, date)
            is_named = 0 < len(name) <= _LONGEST_NAME and ". " not in name
            is_named &= not any(find_days(name))
            if is_timetable and is_named and label not in (DUE, QUESTIONS):
                label, chance = label if label == _LABELS["start"] else name, 1
            elif label == MILESTONE:  # the date alone does not say what is due
                subject = statement.text[: date.start].split()[-_WORDS_OF_A_MILESTONE:]
                value = f"… {' '.join(subject)} {value}"
            elif label == _OPENS:  # the date alone does not say what opens
                label = name if is_named else ""
            if label and (chance >= SURE or label in (DUE, QUESTIONS)):
                yield Finding(statement.fact(FactKind.DATE, label, value), statement, chance)


def is_same_moment(one: str, other: str) -> bool:
    """Whether two dates agree in all that both give."""
    mine, theirs = (next(find_days(text), None) for text in (one, other))
    if mine is None or theirs is None:
        return one == other
    times = {(time.hour, time.minute) for text in (one, other) for time in find_times(text)}
    return len(times) < 2 and any(
        a.covers(b) or b.covers(a) for a in mine.readings for b in theirs.readings
    )


def _name(text: str, date: Date) -> str:
    """What is left without the date and its time."""
    text = text.replace(date.text, "")
    for time in list(find_times(text)):
        text = text.replace(time.text, "")
    return " ".join(text.split()).strip(_EDGES)


def _event(statement: Statement, date: Date) -> tuple[str, float]:
    """No label for a date that is of no usual event, or that the sentence says is replaced."""
    before, after = statement.text[: date.start][-_REACH:], statement.text[date.end :]
    if not _name(statement.text, date):
        before = statement.label
    text = f"{classifier.masked(before)} {classifier.HERE} {classifier.masked(after)}"
    if classifier.is_replaced(text, statement.title):
        return "", 0
    odds = classifier.odds("date", classifier.date_features(text, statement.title))
    event = max(odds, key=odds.__getitem__)
    return _LABELS.get(event, ""), odds[event]


def _with_time(text: str, date: Date, below: str) -> str:
    """The only time in a statement belongs to its only date, even if words stand between them.

    A form may give the time on the next line.
    """
    times = list(find_times(text))
    if not times and len(below) <= _LONGEST_TIME and not any(find_days(below)):
        times = list(find_times(below))
    if len(times) == len(list(find_days(text))) == 1 and times[0].text not in date.text:
        return f"{date.text}, {times[0].text}"
    return date.text
