import json

import pytest

from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.reader import read


def read_json(notebook: object) -> Reading:
    return read("a.ipynb", json.dumps(notebook).encode(), ReadOptions())


def test_cells_are_numbered_parts_without_outputs() -> None:
    cells = [
        {"cell_type": "markdown", "source": ["# Study\r\n", "Notes \ud800"]},
        {"cell_type": "code", "source": []},
        {
            "cell_type": "code",
            "source": "%matplotlib inline\n\ndef load():\n    return 1",
            "outputs": [{"text": "printed"}],
        },
    ]
    notes, empty, code = read_json({"cells": cells}).parts
    assert (notes.page, notes.text, notes.passages[0].heading) == (1, "# Study\nNotes ?", "Study")
    assert (empty.page, empty.passages) == (2, ())
    assert code.page == 3
    assert "printed" not in code.text
    assert [(found.name, found.start_line) for found in code.definitions] == [("load", 3)]


@pytest.mark.parametrize(("language", "names"), [("Scala", ["twice"]), ("R", [])])
def test_code_is_read_in_the_language_of_the_kernel(language: str, names: list[str]) -> None:
    cell = {"cell_type": "code", "source": "def twice(x: Int): Int = x * 2"}
    notebook = {"metadata": {"kernelspec": {"language": language}}, "cells": [cell]}
    (part,) = read_json(notebook).parts
    assert [found.name for found in part.definitions] == names
    assert len(part.passages) == 1


def test_the_older_format_is_read() -> None:
    notebook = {"worksheets": [{"cells": [{"cell_type": "code", "input": ["x = 1"]}]}]}
    assert [part.text for part in read_json(notebook).parts] == ["x = 1"]


@pytest.mark.parametrize(
    "text", ['{"cells": [<<<<<<< HEAD', "[]", '{"cells": [3]}', '{"cells": [{"source": [1]}]}']
)
def test_a_broken_notebook_is_read_as_text_and_reported(text: str) -> None:
    reading = read("a.ipynb", text.encode(), ReadOptions())
    assert [(part.text, part.page, len(part.passages)) for part in reading.parts] == [
        (text, None, 1)
    ]
    assert "plain text" in reading.problems[0]
