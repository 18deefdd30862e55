"""Parses a requirement into the terms, names and figures to look for in past work."""

import re
from dataclasses import dataclass

from codeloupe.requirements.categories import SUPPLIER
from codeloupe.requirements.model import Requirement, without_labels
from codeloupe.requirements.rfp.figures import figures
from codeloupe.text.markdown import one_line
from codeloupe.text.patterns import any_of
from codeloupe.text.synonyms import canonical
from codeloupe.text.tokens import STOP_WORDS, stem, words
from codeloupe.text.words import word_lines

_GENERIC = any_of(
    " ".join([SUPPLIER, *word_lines("rfp_generic_words"), *word_lines("number_words")])
)
_STORY_OPENING = re.compile(r"^As .{1,120}?\bI \w+ (?:like )?(?:to )?", re.IGNORECASE)
_PURPOSE = re.compile(r",? (?:so that|so (?:I|we|they|my)|in order to|because|since) .*")
_NAME = re.compile(r"\b[A-Z]{2,}[A-Za-z\d]*(?: v?\d+(?:[.-]\d+)*\b)?")
_PAIR = re.compile(r"(?=\b([\w-]+)(?:,|,? and|,? or) (?:(?:an?|the|in|at|by) )?([\w-]+))")
_LONGEST = 1200


@dataclass(frozen=True)
class ExperienceQuery:
    requirement: Requirement
    text: str
    terms: dict[str, str]
    """Each term, with the word that it came from."""
    names: tuple[str, ...]
    """Standards, protocols and products, for which nothing else will do."""
    pairs: tuple[tuple[str, str], ...]
    """Terms that are listed side by side, so that to show one is to show only a part."""
    has_figure: bool

    @property
    def standards(self) -> list[str]:
        """The names that have a version or a number, such as "WCAG 2.1"."""
        return [name for name in self.names if " " in name]


def experience_query(requirement: Requirement, buyers: frozenset[str]) -> ExperienceQuery:
    text = without_labels(one_line(requirement.text)[:_LONGEST])
    text = _PURPOSE.sub("", _STORY_OPENING.sub("", text)).strip()
    terms = {
        term_of(word): word
        for word in reversed(words(text))
        if len(word) > 1 and word not in buyers and _has_meaning(word)
    }
    names = () if text.isupper() else _NAME.findall(text)
    pairs = ((_last_term(left), _last_term(right)) for left, right in _PAIR.findall(text))
    return ExperienceQuery(
        requirement,
        text,
        dict(reversed(terms.items())),
        tuple(name for name in dict.fromkeys(names) if term_of(words(name)[0]) in terms),
        tuple(pair for pair in pairs if all(term in terms for term in pair)),
        any(figures(text)),
    )


def term_of(word: str) -> str:
    return canonical(stem(word.casefold()))


def _has_meaning(word: str) -> bool:
    return not (word.casefold() in STOP_WORDS or _GENERIC.fullmatch(word))


def _last_term(compound: str) -> str:
    return term_of(compound.rpartition("-")[2])
