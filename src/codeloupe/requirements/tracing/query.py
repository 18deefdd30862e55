"""Parses a requirement into a query: the terms and numbers that its code should contain."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from codeloupe.requirements.model import without_labels
from codeloupe.requirements.tracing import lexicon
from codeloupe.requirements.tracing.mechanisms import as_one_word, implements_a_mechanism, mechanism
from codeloupe.requirements.tracing.numbers import RequiredNumber, in_digits, required_numbers
from codeloupe.text.synonyms import synonyms
from codeloupe.text.tokens import fold, pieces, stem, word_terms, words

_TOKEN = re.compile(r"\w+(?:(?:/|-(?=\d))\d+)?|[.,;:!?()\n]")
# What follows one of these gives a reason or says what must not happen, so code need not name it.
_ASIDE = re.compile(
    r"\b(?:so that|so it|so they|in order to|instead of|rather than|without|because|such as"
    r"|for example|e\.g\.)[^,;.]*|(?:^|(?<=\. ))To [^,;.]*,|, (?:so|to|for) [^,;.]*"
)
_SUBJECT = re.compile(r"^(?:The|An?) \w+ (?=(?:shall|must|should|will|may)\b)")
_ID = r"[A-Z]{1,5}[-_.]?\d+(?:\.\d+)*"
_REFERENCE = re.compile(rf"\[{_ID}(?:, ?{_ID})*]|\({_ID}, ?{_ID}\)|\bUC-?\d+|^\W*{_ID}\b")
_TITLE = re.compile(r"[A-Z]?[a-z]{2,}(?:_?[A-Z][a-z]+|_[a-z]+)+")
_LEAST_DISTINCTIVE = 0.4
_MOSTLY_CAPITALS = 0.6  # past this share of capitalised words, a capital marks no name


@dataclass(frozen=True)
class Term:
    written: str
    stems: frozenset[str]
    """Its own spellings, and the names that join it with a neighbouring word."""
    synonyms: frozenset[str]
    naming: float
    """How likely an implementation is to have it in its code."""
    is_essential: bool
    """It names a technology, a standard or a mechanism, which no paraphrase can stand for."""
    is_aside: bool
    """It is only in a reason, an example or the subject, which code need not name."""
    key: str
    """What it has in common with the other forms of the same word."""
    times: int = 1

    @property
    def is_distinctive(self) -> bool:
        """Whether its absence from the code is worth a reader's attention."""
        return not self.is_aside and (
            self.naming >= _LEAST_DISTINCTIVE or not lexicon.is_common(self.stems)
        )

    @property
    def forms(self) -> frozenset[str]:
        return self.stems | self.synonyms


@dataclass(frozen=True)
class TraceQuery:
    text: str
    terms: tuple[Term, ...]
    numbers: tuple[RequiredNumber, ...]
    is_foreign: bool


def parse_query(text: str, is_long: bool = False) -> TraceQuery:
    """In a long requirement, capitals mark no names and numbers with no unit are ignored."""
    text = _REFERENCE.sub(" ", without_labels(text)).strip()
    numbers, text = required_numbers(text, with_bare=not is_long), in_digits(text)
    found = list(_terms(fold(text), with_names=not is_long))
    if is_foreign := lexicon.is_foreign(words(text)):
        found = list(map(_inflected, found))
    times = Counter(term.key for term in found)
    terms: dict[str, Term] = {}
    for term in found:
        if term.key not in terms or terms[term.key].is_aside:
            terms[term.key] = replace(term, times=times[term.key])
    return TraceQuery(text, tuple(terms.values()), tuple(numbers), is_foreign)


def _terms(text: str, with_names: bool) -> Iterator[Term]:
    asides = [range(*found.span()) for p in (_ASIDE, _SUBJECT) for found in p.finditer(text)]
    tokens = list(_TOKEN.finditer(text))
    words = ["", *(token[0] for token in tokens), ""]
    with_names &= sum(word[:1].isupper() for word in words) < len(tokens) * _MOSTLY_CAPITALS
    taken = False
    for token, before, word, after in zip(tokens, words, words[1:], words[2:], strict=False):
        is_aside = any(token.start() in aside for aside in asides)
        if taken:
            taken = False
        elif one := as_one_word(before.lower(), word.lower(), after.lower()):
            taken = True
            yield _term(f"{word} {after}", one, _joined(word, after), is_aside)
        elif word[0].isalpha() and not lexicon.is_filler(word):
            joined = _joined(before, word) | _joined(word, after)
            is_name = with_names and _is_name(word, starts_sentence=not before[:1].isalnum())
            for written, spelled in _spelled(word, is_title=not is_name or not before):
                whole = joined | set(word_terms(word)[-1:])
                yield _term(written, spelled, whole, is_aside, is_name and written == word)


def _spelled(word: str, is_title: bool) -> list[tuple[str, str]]:
    """One word, unless it is a title such as DeleteAccount, or in a script with no spaces."""
    if not word.isascii():
        return [(term, term) for term in word_terms(word)]
    found = pieces(word)
    if is_title and _TITLE.fullmatch(word):
        return [(piece, piece) for piece in found]
    if word.isalpha() or not word[-1].isdigit() or len(found) < 3:
        return [(word, "".join(found))] if len(word) > 1 else []
    return [(word, "".join(found[:-1]))]  # code splits IPv4 as ipv, 4


def _term(written: str, word: str, joined: set[str], is_aside: bool, is_name: bool = False) -> Term:
    stems, key = lexicon.spellings(word), stem(written.casefold())
    if names := mechanism(stems):
        return Term(written, stems | joined, names - stems, 1, True, is_aside, key)
    naming = 1 if is_name else lexicon.naming(stems)
    return Term(written, stems | joined, synonyms(stems), naming, is_name, is_aside, key)


def _inflected(term: Term) -> Term:
    root, forms = lexicon.inflections(term.written.casefold())
    others = (term.synonyms | synonyms(forms)) - forms
    return replace(term, stems=term.stems | forms, synonyms=others, key=root)


def _joined(first: str, second: str) -> set[str]:
    if first[:1].isalpha() and second.isalnum() and len(first) > 1:
        return {stem("".join(pieces(first) + pieces(second)))}
    return set()


def _is_name(word: str, starts_sentence: bool) -> bool:
    """Documents also give capitals to everyday words that they define."""
    if not word.isascii() or word.islower() or word.lower() in lexicon.EVERYDAY_ACRONYMS:
        return False
    if not (word.istitle() and word.isalpha()):
        return True
    stems = lexicon.spellings(word.lower())
    is_technical = not lexicon.is_common(stems) or implements_a_mechanism(stems)
    return is_technical and not starts_sentence
