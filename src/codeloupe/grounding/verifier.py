"""The check that every sentence of a model's reply must pass."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from codeloupe.evidence import Excerpt
from codeloupe.grounding.drafts import Draft, parse_reply
from codeloupe.grounding.markers import WrittenPlace
from codeloupe.grounding.sentences import Form, Sentence, Verdict, code_span
from codeloupe.grounding.support import missing_literals, quotes, shared_subject
from codeloupe.reading.filetypes import Category, file_type
from codeloupe.storage.terms import words

_FEWEST_WORDS = 3
_LEAST_SHARED_WHEN_CITED = 0.3
_LEAST_SHARED_WHEN_MATCHED = 0.7  # stricter, since the best of many passages matches by chance


def verify_reply(reply: str, evidence: Mapping[int, Excerpt]) -> tuple[Sentence, ...]:
    """Judge each sentence against the evidence that the model was shown."""
    # Small models repeat themselves until they are cut off.
    drafts = list({(d.text, d.numbers, d.places): d for d in parse_reply(reply)}.values())
    sentences = [_verify(draft, evidence) for draft in drafts]
    for at, draft in enumerate(drafts):
        if draft.leads_in and not draft.numbers and not draft.places:
            items = takewhile(lambda s: s.form in (Form.ITEM, Form.CODE), sentences[at + 1 :])
            sentences[at] = _introducing(sentences[at], list(items))
    return tuple(sentences)


def _introducing(lead_in: Sentence, items: list[Sentence]) -> Sentence:
    """A list may mean something else without its lead-in, which rests on the items' evidence."""
    kept = [item for item in items if item.verdict is Verdict.SUPPORTED]
    cited = tuple(dict.fromkeys(place for item in kept for place in item.citations))
    if not cited or missing_literals(lead_in.text, cited):
        return lead_in
    reason = "it introduces statements that are supported"
    return replace(lead_in, verdict=Verdict.SUPPORTED, citations=cited[:1], reason=reason)


def _verify(draft: Draft, evidence: Mapping[int, Excerpt]) -> Sentence:
    def judged(verdict: Verdict, reason: str, cited: Sequence[Excerpt] = ()) -> Sentence:
        return Sentence(
            text=draft.text,
            form=draft.form,
            continues=draft.continues,
            citations=tuple(dict.fromkeys(cited)),
            verdict=verdict,
            reason=reason,
        )

    shown = list(evidence.values())
    if unknown := [number for number in draft.numbers if number not in evidence]:
        return judged(Verdict.UNSUPPORTED, f"it cites [{unknown[0]}], which does not exist")
    cited = [evidence[number] for number in draft.numbers]
    for place in draft.places:
        among = shown if place.path else cited or shown
        if not (holding := [excerpt for excerpt in among if _holds(excerpt, place)]):
            where = f"a part of {place.path}" if place.path else f"line {place.first}"
            return judged(Verdict.UNSUPPORTED, f"it cites {where}, outside the evidence")
        cited += holding
    if draft.form is Form.CODE:
        if source := [excerpt for excerpt in cited or shown if quotes(draft.text, excerpt)][:1]:
            return judged(Verdict.SUPPORTED, "this code is in the evidence", source)
        return judged(Verdict.UNSUPPORTED, "this code is not in the evidence")
    if _states_nothing(draft.text, shown, bool(cited)):
        return judged(Verdict.NOT_CHECKED, "a fragment, a bare yes or no, or a copied line")
    if cited:
        if problem := _problem(draft.text, cited, _LEAST_SHARED_WHEN_CITED):
            return judged(Verdict.UNSUPPORTED, problem, cited)
        return judged(Verdict.SUPPORTED, "the cited text has its subject, names and numbers", cited)
    if matched := _best_match(draft.text, shown):
        reason = "it cited nothing, but this passage has its subject, names and numbers"
        return judged(Verdict.SUPPORTED, reason, [matched])
    if draft.form is Form.HEADING or draft.leads_in:
        return judged(Verdict.NOT_CHECKED, "a heading or lead-in that cites nothing")
    return judged(
        Verdict.UNSUPPORTED, "it cites nothing, and no passage of the evidence matches it"
    )


def _states_nothing(text: str, shown: Sequence[Excerpt], is_cited: bool) -> bool:
    """Whether a sentence's words can neither confirm nor refute it."""
    said = {word for word in words(text) if not word.isdigit()} - {"printed"}
    if any(said <= set(words(f"{e.source} {e.label} {e.heading}")) for e in shown):
        return True  # the label of a passage, repeated
    if is_cited:
        return text.rstrip(".!").lower() in ("yes", "no")
    code = (e for e in shown if file_type(e.path).category is Category.CODE)
    return len(words(text)) < _FEWEST_WORDS or any(quotes(text, excerpt) for excerpt in code)


def _best_match(sentence: str, shown: Sequence[Excerpt]) -> Excerpt | None:
    fitting = [e for e in shown if not _problem(sentence, [e], _LEAST_SHARED_WHEN_MATCHED)]
    return max(fitting, key=lambda excerpt: shared_subject(sentence, [excerpt]), default=None)


def _problem(sentence: str, cited: Sequence[Excerpt], least_shared: float) -> str:
    if missing := missing_literals(sentence, cited):
        return f"the cited text does not have {', '.join(map(code_span, missing[:3]))}"
    if shared_subject(sentence, cited) < least_shared:
        return "the cited text is about something else"
    return ""


def _holds(excerpt: Excerpt, place: WrittenPlace) -> bool:
    if place.path and not f"/{excerpt.path}".endswith(f"/{place.path}"):
        return False
    if place.first is None or place.last is None:
        return excerpt.page == place.page
    return excerpt.start_line <= place.first <= place.last <= excerpt.end_line
