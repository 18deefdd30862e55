"""Orders snippets by how likely they are to answer, in three stages that each read fewer.

A linear model over cheap features picks those that the re-ranker reads. A second one adds its
scores. The pointer model then reads the best few sentences, and finds the words that answer.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.encoders.extractive_qa import EXTRACTIVE_QA
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.encoders.reranker import RERANKER
from codeloupe.quoting.candidates import candidates, naming_words
from codeloupe.quoting.features import features, wanted_quantities
from codeloupe.quoting.model import SHORT_ANSWERS, Ranked, Shape, Sought, Wants
from codeloupe.quoting.weights import weighted
from codeloupe.reading.documents.rows import CELL_SEPARATOR
from codeloupe.search.hits import Results
from codeloupe.settings import Settings
from codeloupe.text.tokens import terms

_RERANKED_CHARACTERS = 9000
_POINTED_AT = 4
_READ_OF_ONE = 700  # characters; the re-ranker reads no further
_LOGIT_UNIT, _COSINE_UNIT = 4, 4
_NOTHING_FITS = -5.0
_EMBEDDED_TOKENS = 96
_NO_ANSWER = -12.0  # the pointer's usual margin where there is none
_MARKED_FROM = -1.0
_QUANTITIES = (Wants.DATE, Wants.AMOUNT, Wants.NUMBER, Wants.COUNT)


def rank(
    sought: Sought, results: Results, usual: Results | None, settings: Settings
) -> list[Ranked]:
    """Best first. A stage whose model is switched off or missing is left out."""
    named = naming_words(sought.text, results)
    # The words that name a document have picked it, so every snippet is taken to have them.
    naming = set[str]().union(*named.values())
    name = " ".join(sorted(naming, key=sought.text.find))
    rarity = {t: idf for t, idf in results.rarity.items() if t not in terms(name)}
    ranked = []
    for snippet, origin in candidates(sought, results, usual, named).items():
        found = features(snippet, origin, sought, rarity, usual.rarity if usual else {})
        ranked.append(Ranked(snippet, origin.hit, found, weighted("first", found)))
    ranked = _in_order(ranked)
    if settings.embeddings and settings.reranker:
        with suppress(ModelUnavailableError):  # ingestion has said why it is missing
            ranked = _reranked(sought, name, ranked)
    if settings.embeddings and settings.pointer:
        with suppress(ModelUnavailableError):
            ranked = _pointed_at(sought, name, ranked)
    return [_with_quantity_marked(sought, one) for one in ranked[:1]] + ranked[1:]


def _in_order(ranked: Sequence[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda one: -one.score)


def _reranked(sought: Sought, name: str, ranked: Sequence[Ranked]) -> list[Ranked]:
    read, room = [], _RERANKED_CHARACTERS
    for one in ranked:
        if room > 0:
            read.append(one)
            room -= len(sought.text) + min(len(one.snippet.as_read), _READ_OF_ONE)
    question = f"{sought.text} {sought.usual_wording}".strip()
    logits = RERANKER.load().scores(
        question, [f"{name} {one.snippet.as_read}".strip() for one in read]
    )
    cosines = (
        _cosines(sought, read) if max(logits, default=0) < _NOTHING_FITS else [0.0] * len(read)
    )
    scored = []
    for one, logit, cosine in zip(read, logits, cosines, strict=True):
        side = "code" if one.snippet.shape is Shape.CODE else "prose"
        found = {**one.features, "reranked": 1, f"{side}: relevance": logit / _LOGIT_UNIT}
        found[f"{side}: cosine"] = cosine * _COSINE_UNIT
        scored.append(replace(one, features=found, score=weighted("second", found)))
    return _in_order(scored)


def _cosines(sought: Sought, ranked: Sequence[Ranked]) -> list[float]:
    """The re-ranker needs shared words. The embedder also knows a thing by another name."""
    texts = [sought.text, *(one.snippet.as_read for one in ranked)]
    asked, *vectors = EMBEDDER.load().embed(texts, _EMBEDDED_TOKENS)
    return [float(asked @ vector) for vector in vectors]


def _pointed_at(sought: Sought, name: str, ranked: Sequence[Ranked]) -> list[Ranked]:
    """The model learnt to find short facts in prose, so it can only raise a snippet."""
    best = list(ranked[:_POINTED_AT])
    for at, one in enumerate(best):
        if one.snippet.shape in (Shape.CODE, Shape.EXAMPLE, Shape.COMMAND):
            continue
        texts = [_as_sentence(piece.text) for piece in one.snippet.pieces]
        found = EXTRACTIVE_QA.load().best_sentence(
            sought.text, f"{name} {one.snippet.title}.".strip(), texts
        )
        stated = max(found.margin - _NO_ANSWER, 0) / -_NO_ANSWER
        is_short = sought.chance(*SHORT_ANSWERS, Wants.COUNT)
        added = {"stated": stated, "stated, for a short answer": stated * is_short}
        best[at] = replace(
            one,
            features={**one.features, **added, "pointed at": 1},
            score=one.score + max(weighted("third", added), 0),
            marked=found.span if found.margin > _MARKED_FROM and is_short > 0.5 else "",
        )
    return [*_in_order(best), *ranked[_POINTED_AT:]]


def _as_sentence(text: str) -> str:
    """The pointer model has seen no tables."""
    cells = text.split(CELL_SEPARATOR)
    return f"{', '.join(cell.replace(': ', ' is ', 1) for cell in cells)}." if cells[1:] else text


def _with_quantity_marked(sought: Sought, one: Ranked) -> Ranked:
    """Where a date or a number is wanted, the mark has one."""
    wants = max(_QUANTITIES, key=sought.chance)
    if sought.chance(wants) < 0.5 or one.snippet.shape is Shape.CODE:
        return one
    if wanted_quantities(one.marked, wants):
        return one
    found = wanted_quantities(one.snippet.text, wants)
    return replace(one, marked=found[0].text if len(found) == 1 else "")
