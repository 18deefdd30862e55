"""The matrix as a table to hand on: its columns, and the CSV and Markdown forms."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from codeloupe.graph.model import qualified_name
from codeloupe.requirements.tracing.accuracy import caveat
from codeloupe.requirements.tracing.matrix import Entry, Matrix, ReviewedLink
from codeloupe.requirements.tracing.reviews import Choice, wording
from codeloupe.text.wording import counted

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#!]")
_TESTS_LISTED = 3


@dataclass(frozen=True)
class Column:
    title: str
    width: int
    """In characters."""
    value: Callable[[Entry], str]


def _link(link: ReviewedLink) -> str:
    where = f"{link.place.label} {qualified_name(link.symbol)}" if link.place else link.symbol
    state = ", ".join(filter(None, (link.choice, "" if link.place else "gone")))
    return where.removesuffix(" <module>") + (f" ({state})" if state else "")


def _code(entry: Entry) -> str:
    return "\n".join(_link(link) for link in entry.links if link.choice is not Choice.REJECTED)


def _tests(entry: Entry) -> str:
    more = ["and more"] if entry.row.tests[_TESTS_LISTED:] else []
    return "\n".join([*entry.row.tests[:_TESTS_LISTED], *more])


def _reason(entry: Entry) -> str:
    cited = (f"{s.text} ({', '.join(c.label for c in s.citations)})" for s in entry.row.reasoning)
    if entry.changes:
        was = f"It was reviewed as “{entry.reviewed_status}”."
        return " ".join(["Look again:", *entry.changes, was])
    if entry.is_overruled:
        return "The analyst rejected the code that the trace took for its evidence."
    return " ".join([entry.row.reason, *cited])


def _flags(entry: Entry) -> str:
    requirement = entry.requirement
    flags = [f"Look again: {change}" for change in entry.changes]
    flags += [f"Vague: {', '.join(requirement.vague)}"] if requirement.vague else []
    flags += [f"Repeats {requirement.repeats}"] if requirement.repeats else []
    return "\n".join(flags)


MAIN_COLUMNS = (
    Column("ID", 10, lambda entry: entry.requirement.id),
    Column("Requirement", 46, lambda entry: wording(entry.row.text)),
    Column("Status", 11, lambda entry: entry.status),
    Column("Basis", 9, lambda entry: entry.basis),
    Column("Where", 16, lambda entry: entry.requirement.label),
    Column("Code", 38, _code),
    Column("Reason", 36, _reason),
    Column("Note", 18, lambda entry: entry.note),
)
"""As many as can be read on the width of a page."""
COLUMNS = (
    *MAIN_COLUMNS,
    Column("Level", 9, lambda entry: entry.requirement.level),
    Column("Category", 13, lambda entry: entry.requirement.category),
    Column("Not in the code", 20, lambda entry: ", ".join(entry.missing)),
    Column("Tests", 72, _tests),
    Column("Section", 36, lambda entry: entry.requirement.heading),
    Column("Flags", 26, _flags),
)


def notes(matrix: Matrix, entries: Sequence[Entry]) -> list[str]:
    """What a reader of an export must know, since the page is not there to say it."""
    said = [
        "Basis is whose word a status is: an analyst's, a model's, or a lead from matching words.",
        caveat(matrix.has_vectors),
    ]
    if any(entry.changes for entry in entries):
        said.append(
            "“Look again” means that the code or the requirement has changed since the row was "
            "reviewed. Such a row counts under no other status."
        )
    if matrix.orphans:
        gone = counted(len(matrix.orphans), "review")
        said.append(f"Left out: {gone} of requirements that are no longer in the document.")
    if len(entries) < len(matrix.entries):
        said.append(f"A filter kept {len(entries):,} of the {len(matrix.entries):,} requirements.")
    return said + [f"Not read: {problem}" for problem in matrix.unread]


def looks_like_a_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def as_csv(entries: Sequence[Entry]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(column.title for column in COLUMNS)
    for entry in entries:
        cells = (column.value(entry) for column in COLUMNS)
        writer.writerow(f"'{cell}" if looks_like_a_formula(cell) else cell for cell in cells)
    return output.getvalue().encode("utf-8-sig", errors="replace")


def as_markdown(matrix: Matrix, entries: Sequence[Entry]) -> str:
    rows = [[column.value(entry) for column in MAIN_COLUMNS] for entry in entries]
    counts = matrix.only(entries).counts
    blocks = [
        f"# {_escaped(matrix.document)} traced against {_escaped(matrix.source)}",
        *map(_escaped, notes(matrix, entries)),
        _table(["Status", "Requirements"], [[status, str(n)] for status, n in counts.items()]),
        _table([column.title for column in MAIN_COLUMNS], rows),
    ]
    return "\n\n".join(blocks) + "\n"


def _table(titles: list[str], rows: list[list[str]]) -> str:
    lines = [titles, ["---"] * len(titles), *([*map(_escaped, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escaped(text: str) -> str:
    return "<br>".join(_MARKDOWN.sub(r"\\\g<0>", text).splitlines())
