"""Which passages a query's filters, phrases and regular expressions allow."""

import time
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from codeloupe.errors import LimitError
from codeloupe.reading.filetypes import file_type
from codeloupe.search.corpus import ROLES, Member
from codeloupe.search.query import Condition, Filter, Query
from codeloupe.storage.content import Field, kind_term
from codeloupe.storage.generation import Generation, IndexedFile
from codeloupe.text.tokens import fold

Mask = NDArray[np.bool_]

_LANGUAGE_ALIASES = {"c++": "cpp", "c#": "csharp", "golang": "go", "shell": "bash"}
_LANGUAGE_ALIASES |= {"word": "docx", "excel": "xlsx", "powerpoint": "pptx"}
_DIALECTS = {"tsx": "typescript"}


def allowed_rows(member: Member, query: Query, seconds: float) -> Mask:
    """Filters on one field are alternatives; different fields, and conditions, must all hold."""
    allowed = np.ones(member.generation.rows, dtype=np.bool_)
    wanted: dict[str, Mask] = {}
    for one in query.filters:
        rows = _filter_rows(member, one)
        if one.excludes:
            allowed &= ~rows
        else:
            wanted[one.field] = wanted.get(one.field, False) | rows
    for rows in wanted.values():
        allowed &= rows
    try:
        deadline = time.monotonic() + seconds
        for condition in query.conditions:
            allowed &= _matching_rows(member.generation, condition, allowed, deadline)
    except TimeoutError:
        raise LimitError(
            f"The search ran past the limit of {seconds:g} seconds (CODELOUPE_SEARCH_SECONDS). "
            "Simplify the regular expression, or narrow it with path: or lang:."
        ) from None
    return allowed


def _filter_rows(member: Member, one: Filter) -> Mask:
    generation, value = member.generation, one.value.casefold()
    if one.field == "kind":
        roles = np.array([value.rstrip("s") == role.rstrip("s") for role in ROLES])
        rows: Mask = roles[member.file_roles][generation.file_of_row]
        rows[generation.keywords[Field.DEFINES].rows_with(kind_term(value))] = True
        return rows
    test = _is_under if one.field == "path" else _is_in_language
    files = np.array([test(file.path, value) for file in generation.files], dtype=np.bool_)
    return files[generation.file_of_row]


def _is_under(path: str, value: str) -> bool:
    path = unicodedata.normalize("NFC", path).casefold()
    value = unicodedata.normalize("NFC", value).replace("\\", "/").removeprefix("./")
    if "*" not in value and "?" not in value:
        return value in f"/{path}"
    return fnmatchcase(f"/{path}", f"*/{value.replace('**/', '*').lstrip('/')}")


def _is_in_language(path: str, value: str) -> bool:
    """A language goes by its name or by one of its file endings."""
    by_ending = file_type(f"file.{value}")
    wanted = by_ending.name if by_ending.known else _LANGUAGE_ALIASES.get(value, value)
    name = file_type(path).name
    return wanted in (name, _DIALECTS.get(name))


def _matching_rows(
    generation: Generation, condition: Condition, among: Mask, deadline: float
) -> Mask:
    """Scan whole texts, so that a match may run from one passage into the next."""
    files = np.unique(generation.file_of_row[among])
    for term in condition.terms:
        files = np.intersect1d(files, generation.keywords[Field.FILE].rows_with(term))
    rows = np.zeros(generation.rows, dtype=np.bool_)
    for number in files.tolist():
        file = generation.files[number]
        if starts := list(_match_starts(generation, file, condition, deadline)):
            ends = generation.passage_ends(file)
            ordinals = [min(bisect_right(ends, start), len(ends) - 1) for start in starts]
            rows[generation.first_rows[number] + ordinals] = True
    return rows


def _match_starts(
    generation: Generation, file: IndexedFile, condition: Condition, deadline: float
) -> Iterator[tuple[int, int]]:
    for page, text in generation.texts(file):
        searched = fold(text) if condition.is_phrase else text
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        for match in condition.pattern.finditer(searched, timeout=left):
            yield page, _offset(text, searched, match.start())


def _offset(text: str, folded: str, start: int) -> int:
    """Carry an offset in the folded text back to the original, whose lines are the same."""
    if len(text) == len(folded):
        return start
    line = folded.count("\n", 0, start)
    column = start - (folded.rfind("\n", 0, start) + 1)
    return len(text) - len(text.split("\n", line)[-1]) + column
