import random

import pytest

from codeloupe.errors import UnreadableError
from codeloupe.reading.chunking import DATA_PASSAGE_SIZE, cut_text
from codeloupe.reading.model import Part, Passage, ReadOptions
from codeloupe.reading.reader import read, read_plain
from codeloupe.reading.text import decode
from tests.reading.checks import assert_sound, read_part, texts

FRENCH = '''# Gère les commandes déjà payées à la fin de l'année.
def régler(commande):
    """Vérifie que le reçu est prêt, puis envoie la pièce jointe au client."""
    return commande
'''


@pytest.mark.parametrize("path", ["a.py", "a.md", "a.po", "a.sql"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(
    path: str, line_end: str, encoding: str
) -> None:
    saved = FRENCH.replace("\n", line_end).encode(encoding)
    assert read(path, saved, ReadOptions()) == read(path, FRENCH.encode(), ReadOptions())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Система должна сохранять заказы и отправлять письма.\n", "cp1251"),
        ("システムは注文を保存し、確認メールを送信しなければならない。\n", "cp932"),
        ("系统必须保存订单，并向客户发送确认邮件。\n", "gb18030"),
        ('echo "\x1b[31mfailed\x1b[0m\a"\n', "utf-8"),
        ("BM25 ranks passages.\n", "utf-8"),
        ("", "utf-8"),
    ],
)
def test_text_is_decoded(text: str, encoding: str) -> None:
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n" + bytes(40), b"GIF89a" + bytes(40), random.Random(1).randbytes(900)],
)
def test_binary_data_is_refused(data: bytes) -> None:
    with pytest.raises(UnreadableError, match="binary"):
        decode(data)


def test_half_a_surrogate_pair_does_not_reach_the_text() -> None:
    text = decode("ab\ud800cd".encode("utf-16", "surrogatepass"))
    assert not any("\ud800" <= character <= "\udfff" for character in text)


def test_only_line_feeds_end_lines() -> None:
    part = read_part("a.py", "# a\u2028b\x85c\x0bd\n\x0c\ndef f(): pass\n")
    assert part.definitions[0].start_line == 3


def test_a_range_keeps_the_numbering_of_the_whole_text() -> None:
    text = "one\n\n  two\nthree\n\nfour"
    assert cut_text(text, 4, 18, heading="H") == [Passage(5, 16, 3, 4, "H")]


def test_text_is_cut_between_paragraphs() -> None:
    paragraphs = ["\n".join([f"line of paragraph {number}"] * 45) for number in range(3)]
    assert texts(read_part("a.txt", "\n\n".join(paragraphs))) == paragraphs


def test_a_title_stays_with_the_long_paragraph_below_it() -> None:
    first = texts(read_part("a.txt", "Title\n\n" + "A line of a long paragraph.\n" * 90))[0]
    assert first.startswith("Title\n\nA line")


def test_a_long_line_is_split_between_words() -> None:
    pieces = texts(read_part("a.txt", "seventeen " * 1000))
    assert len(pieces) == 7
    assert {word for piece in pieces for word in piece.split()} == {"seventeen"}


def test_data_gets_large_passages() -> None:
    (part,) = read("a.json", b"[" + b"12345," * 5000 + b"0]", ReadOptions()).parts
    assert len(part.passages) == 6
    assert_sound(part, DATA_PASSAGE_SIZE)


def test_plain_reading_finds_no_definitions() -> None:
    assert read_plain(b"def f():\r\n  pass\r\n").parts == (
        Part("def f():\n  pass\n", (Passage(0, 15, 1, 2),)),
    )


@pytest.mark.parametrize("seed", range(30))
def test_any_text_is_covered(seed: int) -> None:
    chance = random.Random(seed)
    pieces = ["word ", "é", "漢字。", "\n", "\n\n", "  ", "\x0c", "x" * 130, "a\n" * 120, "\n" * 70]
    text = "".join(chance.choices(pieces, k=chance.randrange(300)))
    size = chance.choice([40, 200, 1500])
    passages = cut_text(text, size=size)
    assert_sound(Part(text, tuple(passages)), size)
    assert all(passage.end - passage.start <= size for passage in passages)
