import random

import pytest

from codeloupe.reading.chunking import PASSAGE_SIZE, min_passage_size
from tests.reading.checks import read_part, texts

STATEMENT = "total = combine(total, 'some argument', 'another one')"
STATEMENTS_IN_A_PASSAGE = PASSAGE_SIZE // (len(STATEMENT) + 9)


def python_method(name: str, statements: int) -> str:
    body = f"        {STATEMENT}\n" * statements
    return f"    # About {name}.\n    @traced\n    def {name}(self):\n{body}\n"


def java_method(name: str, statements: int) -> str:
    body = f"        {STATEMENT};\n".replace("'", '"') * statements
    return f"    // About {name}.\n    @Traced\n    void {name}() {{\n{body}    }}\n\n"


def test_small_neighbours_share_a_passage() -> None:
    (passage,) = read_part("a.py", "import os\n\ndef a(): pass\n\ndef b(): pass\n").passages
    assert (passage.start_line, passage.end_line) == (1, 5)
    assert (passage.heading, passage.names) == ("", ("a", "b"))


def test_a_big_class_is_cut_between_its_methods() -> None:
    methods = [python_method(name, STATEMENTS_IN_A_PASSAGE * 2 // 3) for name in "abc"]
    part = read_part("a.py", "class Big:\n" + "".join(methods))
    assert texts(part) == [text.rstrip() for text in ["class Big:\n" + methods[0], *methods[1:]]]
    assert [(passage.heading, passage.names) for passage in part.passages] == [
        ("Big", ("Big", "a")),
        ("Big.b", ("b",)),
        ("Big.c", ("c",)),
    ]


def test_a_big_function_is_cut_between_statements_and_ends_its_passage() -> None:
    block = "  if (ready) {\n    run(\n      'first argument',\n      'second',\n    );\n  }\n"
    after = f"function after() {{\n{block * 4}}}"
    part = read_part("a.js", f"function big() {{\n{block * 60}}}\n{after}")
    *pieces, last = texts(part)
    assert len(pieces) > 2
    assert all(piece.startswith("  if (ready)") for piece in pieces[1:])
    assert {passage.heading for passage in part.passages[:-1]} == {"big"}
    assert last == after


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("path", ["a.py", "A.java"])
def test_what_fits_stays_whole_and_no_crumbs_are_left(path: str, seed: int) -> None:
    chance = random.Random(seed)
    method = python_method if path == "a.py" else java_method
    methods = [
        method(f"m{number}", chance.randint(1, STATEMENTS_IN_A_PASSAGE * 3 // 2))
        for number in range(8)
    ]
    body = "".join(methods)
    part = read_part(path, f"class A:\n{body}" if path == "a.py" else f"class A {{\n{body}}}\n")
    pieces = texts(part)
    for text in methods:
        if len(text) <= PASSAGE_SIZE:
            assert any(text.rstrip() in piece for piece in pieces)
    assert min(map(len, pieces)) >= min_passage_size(PASSAGE_SIZE) // 2
    names = [name for passage in part.passages for name in passage.names]
    assert names == [definition.name for definition in part.definitions]


def test_each_piece_of_a_long_line_names_its_own_definitions() -> None:
    part = read_part("a.js", "".join(f"function f{n}(){{return 'é漢'}} " for n in range(300)))
    assert len(part.passages) > 4
    assert sum(len(passage.names) for passage in part.passages) == 300
    for passage, text in zip(part.passages, texts(part), strict=True):
        assert passage.heading == ""
        assert all(f"{name}(" in text for name in passage.names)


def test_a_very_deep_tree_is_walked() -> None:
    part = read_part("a.py", "TOTAL = (\n" + "    term +\n" * 3000 + "    0\n)\n")
    assert {passage.heading for passage in part.passages} == {"TOTAL"}


@pytest.mark.parametrize("text", ["", "\n", " \n" * 2000])
def test_a_blank_file_has_no_passages(text: str) -> None:
    assert read_part("a.py", text).passages == ()
