"""Jupyter notebooks, cell by cell and without outputs."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from codeloupe.evidence import Unit
from codeloupe.reading.chunking import cut_data
from codeloupe.reading.filetypes import Category, FileType
from codeloupe.reading.model import Part, Reading
from codeloupe.reading.strikethrough import without_struck
from codeloupe.reading.text import with_line_feeds
from codeloupe.reading.textfiles import read_text
from codeloupe.reading.withdrawn import Withdrawn, withdrawn_problems
from codeloupe.text.wording import valid_text

_KERNEL_LANGUAGES = {"c#": "csharp", "c++": "cpp", "python3": "python", "sh": "bash"}


class _Cell(NamedTuple):
    text: str
    kind: FileType


def read_notebook(text: str) -> Reading:
    """One part for each cell. A broken notebook is one part with no cell number."""
    try:
        cells = list(_cells(json.loads(text)))
    except (ValueError, RecursionError):
        problem = "not a valid notebook, so it was read as plain text"
        return Reading((Part(text, tuple(cut_data(text))),), (problem,))
    parts: list[Part] = []
    withdrawn: list[Withdrawn] = []
    for number, (source, kind) in enumerate(cells, 1):
        live, struck = without_struck(source) if kind.name == "markdown" else (source, [])
        parts.append(replace(read_text(live, kind), page=number))
        withdrawn += (one._replace(where=f"cell {number}") for one in struck)
    return Reading(tuple(parts), withdrawn_problems(withdrawn))


def _cells(notebook: object) -> Iterator[_Cell]:
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}]}:
            code = FileType(_language(notebook), Category.CODE, Unit.CELL)
        case _:
            raise ValueError("no cells")
    markdown = FileType("markdown", Category.PROSE, Unit.CELL)
    for cell in cells:
        match cell:
            # Format 3 calls the source of a code cell its input.
            case {"cell_type": "code", "source": source} | {"cell_type": "code", "input": source}:
                yield _Cell(_joined(source), code)
            case {"source": source}:
                yield _Cell(_joined(source), markdown)
            case _:
                raise ValueError("a cell has no source")


def _language(notebook: object) -> str:
    match notebook:
        case {"metadata": {"language_info": {"name": str(name)}}} | {
            "metadata": {"kernelspec": {"language": str(name)}}
        }:
            return _KERNEL_LANGUAGES.get(name.lower(), name.lower())
        case _:
            return "python"


def _joined(source: object) -> str:
    pieces = source if isinstance(source, list) else [source]
    texts = [piece for piece in pieces if isinstance(piece, str)]
    if len(texts) < len(pieces):
        raise ValueError("a cell's source is not text")
    # JSON escapes can spell lone surrogates, which cannot be stored.
    return with_line_feeds(valid_text("".join(texts)))
