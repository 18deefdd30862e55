"""Splits a long requirement, such as a use case, into steps, and weights its terms.

Most of a use case describes forms and buttons. Its topic is in the words that it repeats, and
that the other use cases do not have, so terms are weighted much as in TF-IDF.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from codeloupe.requirements.tracing import lexicon
from codeloupe.requirements.tracing.query import TraceQuery, parse_query

_END = re.compile(r"(?<=[^\d\s][.;:!?。])\s+|\n+|\s(?=\d{1,2}(?:\.\d)?\.?\s+[A-Z])")
_LABEL = re.compile(r"^[^\W\d][\w -]{0,24}:", re.MULTILINE)
_ACTOR = "(?:actor|attor|akteur|acteur|ator)[eis]{0,2}"
_ACTORS = re.compile(rf"(?im)(?:\b{_ACTOR}:|^(?:\w+ )?{_ACTOR}$)\s*(.{{0,60}})")
_USE_CASE = re.compile(
    rf"{_ACTORS.pattern}|use case(?: name)?:|flow of events|main flow|(?:pre-?|entry )conditions?:"
    r"|\[[SE]\d+]"
)
_LONG_WORDS = 50
_SHORTEST_STEP = 8
_MOST_STEPS = 12
_FEWEST_REPEATS = 3
_BACKGROUND = 0.1
_IN_TITLE = 3


@dataclass(frozen=True)
class LongRequirement:
    whole: TraceQuery
    steps: tuple[TraceQuery, ...]
    background: frozenset[str]
    """The keys of the terms that only narrate, or name an actor."""
    rarities: tuple[float, ...]
    """For each term of the whole: 1 if no other long requirement has it, and near 0 if all do."""
    in_title: tuple[bool, ...]
    is_use_case: bool

    @property
    def search_weights(self) -> list[float]:
        """The weight of each term in finding the files."""
        each = zip(self.whole.terms, self._weights, self.in_title, strict=True)
        return [weight * term.times * (_IN_TITLE if titled else 1) for term, weight, titled in each]

    @property
    def topic_weights(self) -> list[float]:
        """The weight of each term in saying whether those files are about the same thing."""
        each = zip(self.whole.terms, self._weights, strict=True)
        return [weight * term.times**2 for term, weight in each]

    def foreground(self, part: TraceQuery) -> TraceQuery:
        return replace(part, terms=tuple(t for t in part.terms if t.key not in self.background))

    @property
    def _weights(self) -> list[float]:
        each = zip(self.whole.terms, self.rarities, strict=True)
        return [rare * (_BACKGROUND if term.key in self.background else 1) for term, rare in each]


class LongRequirements:
    """Picks the long requirements and use cases from some texts, and counts their terms."""

    def __init__(self, texts: Iterable[str]) -> None:
        long = {text for text in texts if len(text.split()) > _LONG_WORDS or _USE_CASE.search(text)}
        counts = Counter(one for text in long for one in set(map(_plain, _END.split(text))))
        least = max(_FEWEST_REPEATS, len(long) / 4)
        shared = {sentence for sentence, times in counts.items() if times >= least}
        self._steps = {text: _steps(text, shared) for text in long}
        self._wholes = {
            text: parse_query("\n".join(self._steps[text]), is_long=True) for text in long
        }
        self._with_term = Counter(t.key for whole in self._wholes.values() for t in whole.terms)

    def of(self, text: str) -> LongRequirement | None:
        if (whole := self._wholes.get(text)) is None or not whole.terms:
            return None
        is_use_case = bool(_USE_CASE.search(text))
        actors = _keys(" ".join(_END.split(line)[0] for line in _ACTORS.findall(text)))
        narration = {term.key for term in whole.terms if lexicon.is_narration(term.stems)}
        title = _keys(_END.split(_LABEL.sub("", text).strip(), maxsplit=1)[0])
        count = len(self._wholes) + 1
        return LongRequirement(
            whole=whole,
            steps=tuple(parse_query(step, is_long=True) for step in self._steps[text]),
            background=frozenset(((actors - title) | narration) if is_use_case else ()),
            rarities=tuple(math.log(count / self._with_term[t.key], count) for t in whole.terms),
            in_title=tuple(term.key in title for term in whole.terms),
            is_use_case=is_use_case,
        )


def _steps(text: str, shared: set[str]) -> list[str]:
    """Without the `shared` sentences, such as "The user has signed in", if it has others."""
    sentences, least = _END.split(text), max(_SHORTEST_STEP, len(text.split()) // _MOST_STEPS)
    found = [""]
    for sentence in [one for one in sentences if _plain(one) not in shared] or sentences:
        if len(found[-1].split()) >= least:
            found.append("")
        found[-1] = f"{found[-1]}\n{sentence}".strip()
    return list(filter(None, found))


def _keys(text: str) -> set[str]:
    return {term.key for term in parse_query(text, is_long=True).terms}


def _plain(sentence: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", sentence.casefold()))
