"""Requirements in Italian, German, French, Spanish and Portuguese."""

import re
from collections.abc import Sequence

from codeloupe.text.tokens import stem

SMALL_WORDS = frozenset(
    """al alla alle agli ai che con da dal dalla dei degli del della delle dell di gli il la le lo
    nel nella non ogni questo se si sono stato stata su sul sulla un una uno viene deve sistema
    als auf aus bei das dem den der des die ein eine einem einen einer eines er es fur im ist kann
    mit muss nach nicht oder sich sie sind soll und vom von werden wird zu zum zur
    au aux avec ce dans de doit du est et les ou par pas pour que qui sont sur une systeme
    debe el en las los para por sus y com deve dos em os um uma""".split()  # noqa: SIM905
)
_LEAST_FOREIGN = 0.1
_ENDINGS = "a e i o as es os s en er n are ere ire ar ir ato ata ito ado ido ung azione imento"
_ENDING = re.compile(rf"(?<=\w{{4}})(?:{_ENDINGS.replace(' ', '|')})$")


def is_foreign(words: Sequence[str]) -> bool:
    small = sum(word.lower() in SMALL_WORDS and not word.isupper() for word in words)
    return small > max(1, _LEAST_FOREIGN * len(words))


def inflections(word: str) -> tuple[str, frozenset[str]]:
    """The root of a foreign word, and the stems that the English stemmer makes of its forms."""
    root = _ENDING.sub("", word)
    return root, frozenset(stem(root + ending) for ending in ("", *_ENDINGS.split()))
