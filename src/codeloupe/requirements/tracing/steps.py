"""A long requirement, such as a use case, as its steps."""

import re
from collections import Counter
from collections.abc import Iterable, Set

_END = re.compile(r"(?<=[^\d\s][.;:!?。])\s+|\n+|\s(?=\d{1,2}(?:\.\d)?\.?\s+[A-Z])")
_LONG_WORDS = 50
_SHORTEST_STEP = 8
_MOST_STEPS = 12
_FEWEST_REPEATS = 3


def boilerplate(texts: Iterable[str]) -> set[str]:
    """The sentences that a quarter of the long texts share, such as "The user has signed in"."""
    long = {text for text in texts if len(text.split()) > _LONG_WORDS}
    counts = Counter(one for text in long for one in set(map(_plain, _END.split(text))))
    return {one for one, times in counts.items() if times >= max(_FEWEST_REPEATS, len(long) / 4)}


def steps(text: str, shared: Set[str] = frozenset()) -> list[str]:
    """A short text is one step. A long one loses its `shared` sentences, if it has others."""
    words = len(text.split())
    if words <= _LONG_WORDS:
        return [text]
    sentences = _END.split(text)
    found = [""]
    for sentence in [one for one in sentences if _plain(one) not in shared] or sentences:
        if len(found[-1].split()) >= max(_SHORTEST_STEP, words // _MOST_STEPS):
            found.append("")
        found[-1] = f"{found[-1]}\n{sentence}".strip()
    return list(filter(None, found))


def _plain(sentence: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", sentence.casefold()))
