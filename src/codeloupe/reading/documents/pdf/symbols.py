"""Characters in symbol fonts, which a PDF may store as Unicode or as the font's own codes."""

from collections.abc import Sequence
from functools import cache

import pymupdf

from codeloupe.reading.documents.common.symbol_fonts import symbol_text
from codeloupe.reading.documents.pdf.characters import Char, RawLine

_PRIVATE_USE = 0xF000
_CODES = "".join(map(chr, range(_PRIVATE_USE + 0x21, _PRIVATE_USE + 0x100)))
# Unicode's Dingbats block is in the order of ZapfDingbats, but for signs that it already had.
_ZAPF_DINGBATS = {
    **{code: chr(0x26E0 + code) for code in range(0x21, 0x7F)},
    **{code: chr(0x26C0 + code) for code in range(0xA1, 0xFF)},
    **{code: chr(0x23B4 + code) for code in range(0xAC, 0xB6)},
    **dict(
        zip(b"%*+Hlnopqrstuw\xa8\xa9\xaa\xab\xd5\xd6\xd7", "☎☛☞★●■☐☐☐☐▲▼◆◗♣♦♥♠→↔↕", strict=True)
    ),
}
_ZAPF_DINGBATS |= {_PRIVATE_USE + code: sign for code, sign in _ZAPF_DINGBATS.items()}


def decode_symbols(lines: Sequence[RawLine]) -> None:
    """Replace each code of a symbol font with the character that the page shows."""
    for line in lines:
        for span in line["spans"]:
            if signs := _signs(span["font"]):
                for char in span["chars"]:
                    shown = _shown(span["font"], char["c"])
                    if char["c"] not in signs or _fits_better(shown, char, line, span["size"]):
                        char["c"] = shown


def _shown(font: str, text: str) -> str:
    if "zapfdingbats" in font.casefold().replace(" ", ""):
        return text.translate(_ZAPF_DINGBATS)
    return symbol_text(font, text)


@cache
def _signs(font: str) -> frozenset[str]:
    """All that a symbol font can show. It is empty for an ordinary font."""
    return frozenset(_shown(font, _CODES)) - frozenset(_CODES)


def _fits_better(shown: str, char: Char, line: RawLine, size: float) -> bool:
    """Symbol has a `®`, and also an arrow with the code of `®`. The width tells which it is."""
    if shown == char["c"] or char["c"] > "\xff":
        return False
    x0, y0, x1, y1 = char["bbox"]
    width = x1 - x0 if abs(line["dir"][0]) > 0.5 else y1 - y0
    return abs(_advance(shown) * size - width) < abs(_advance(char["c"]) * size - width)


@cache
def _advance(character: str) -> float:
    return float(pymupdf.Font("symb").glyph_advance(ord(character)))
