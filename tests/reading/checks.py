"""What must hold for every reading, and a short way to make one."""

from codeloupe.reading.chunking import PASSAGE_SIZE, min_passage_size
from codeloupe.reading.model import Part, ReadOptions
from codeloupe.reading.reader import read


def read_part(path: str, text: str) -> Part:
    (part,) = read(path, text.encode(), ReadOptions()).parts
    assert_sound(part)
    return part


def texts(part: Part) -> list[str]:
    return [part.text[passage.start : passage.end] for passage in part.passages]


def assert_sound(part: Part, size: int = PASSAGE_SIZE) -> None:
    """Passages are ordered, in size, on whole lines, rightly numbered, and miss nothing."""
    text, lines, covered = part.text, part.text.split("\n"), 0
    for start, end, start_line, end_line, *_ in part.passages:
        assert covered <= start < end
        assert not text[covered:start].strip()
        assert text[start:end].strip()
        assert end - start <= size + min_passage_size(size)
        assert end_line - start_line + 1 < 100
        assert start_line == text.count("\n", 0, start) + 1
        assert end_line == text.count("\n", 0, end) + 1
        assert start == 0 or text[start - 1] == "\n" or len(lines[start_line - 1]) > size
        assert end == len(text) or text[end] == "\n" or len(lines[end_line - 1]) > size
        covered = end
    assert not text[covered:].strip()
    for definition in part.definitions:
        assert 1 <= definition.start_line <= definition.end_line <= len(lines)
        assert "\n" not in definition.signature
