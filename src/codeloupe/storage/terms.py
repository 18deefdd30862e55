"""The integer ids under which a keyword index stores terms."""

import hashlib
import sys

from codeloupe.text.tokens import (
    LONGEST_WORD,
    terms,
    word_terms,
    words,
)

TERM_BYTES = 5
"""A term is stored as a hash, so files are tokenised apart, with no shared vocabulary."""

_CACHED_WORDS = 200_000


_PUNCTUATION_TO_SPACE = bytes(b if b > 127 or words(chr(b)) else 32 for b in range(256))


def term_id(term: str) -> int:
    return int.from_bytes(hashlib.blake2s(term.encode(), digest_size=TERM_BYTES).digest())


def packed_id(term: str) -> bytes:
    return term_id(term).to_bytes(8, sys.byteorder)


def packed_ids(text: str) -> bytes:
    """The ids of `terms(text)` as native 64-bit integers, with no Python loop over the words."""
    return b"".join(
        map(_packed.__getitem__, text.encode().translate(_PUNCTUATION_TO_SPACE).split())
    )


class _PackedIds(dict[bytes, bytes]):
    """A cache that is looked up at C speed: nearly every word has been seen before."""

    def __missing__(self, word: bytes) -> bytes:
        text = word.decode()
        ids = b"".join(map(packed_id, word_terms(text) if word.isascii() else terms(text)))
        if len(self) > _CACHED_WORDS:
            self.clear()
        if len(word) <= LONGEST_WORD:
            self[word] = ids
        return ids


_packed = _PackedIds()
