"""Decides the verdict of each sentence and code block of a text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from codeloupe.evidence import Excerpt
from codeloupe.reading.filetypes import Category, type_at
from codeloupe.text.negation import count_negations
from codeloupe.text.tokens import words
from codeloupe.text.wording import some_of
from codeloupe.tools.facts import Facts
from codeloupe.verification.attribution import best_match
from codeloupe.verification.checks import first_problem, is_computed_fact
from codeloupe.verification.checks.names import absent_names
from codeloupe.verification.claims import Claim
from codeloupe.verification.drafts import ParsedSentence
from codeloupe.verification.entailment import entailment_ruling
from codeloupe.verification.evidence import CitedText, Evidence
from codeloupe.verification.evidence_lookup import EvidenceFinder
from codeloupe.verification.model import LISTED, CheckedBy, Form, Sentence, Verdict
from codeloupe.verification.quotations import (
    is_copied_from,
    is_verbatim,
    misquotation,
    share_copied,
)
from codeloupe.verification.sources import BadPlaceError, Sources, UnreadPlaceError
from codeloupe.verification.vocabulary import topic_terms

_FEWEST_WORDS = 3
_LONGEST_SENTENCE = 2000
_MOSTLY_COPIED = 0.5
_NEIGHBOURS = 10
_NAMES_LISTED = 3
_LONGEST_FRAGMENT = 4  # words
_OWN_WORDS = "these are the source's own words"
_PROPOSES = re.compile(
    r"\b(?:could|would|should|might|propos(?:e[sd]?|ing)|suggest\w*|recommend\w*|consider"
    r"|instead(?! of)|example(?!\.\w)|usage|todo|let's|you can|we will|we'll)\b"
    r"|^(?:to [^,]{1,80}, )?(?:add|change|replace|try|run|use|set|call)\b|^to [^,]*:$",
    re.IGNORECASE,
)
_PRESENTS = re.compile(
    r"\b(?:here is|here's|defined|implemented|reads|looks like|source|excerpt|the code)\b", re.I
)
_ANNOUNCES = re.compile(r"(?:here(?:'s| is| are)|below (?:is|are)|let me|let's)\b", re.IGNORECASE)
_CHAT = re.compile(r"\b(?:I|me|[Hh]ope|[Ss]ure|[Tt]hanks)\b(?![./])")
# What Codeloupe's own answers say about themselves, and counts that come from the call graph.
_ABOUT_THE_ANSWER = re.compile(
    r"\b(?:from the sources|(?:the|this) (?:question|last answer)|call graph|lower bound"
    r"|closest places|\d+ (?:other )?(?:callers?|callees?|definitions?)"
    r"|(?:in|base of) \d+ (?:call|type)s?)\b"
)


class SentenceChecker:
    """Finds the evidence for parsed sentences, and runs the checks on them."""

    def __init__(self, sources: Sources, finder: EvidenceFinder) -> None:
        self._sources = sources
        self._finder = finder
        self._prepared: dict[Excerpt, CitedText] = {}

    def sentences(self, drafts: Sequence[ParsedSentence]) -> tuple[Sentence, ...]:
        found: list[Sentence] = []
        for at, draft in enumerate(drafts):
            try:
                found.append(self._check(drafts, at, found[-1] if found else None))
            except BadPlaceError as error:
                found.append(_with_verdict(draft, Verdict.UNSUPPORTED, str(error)))
            except UnreadPlaceError as error:
                found.append(_with_verdict(draft, Verdict.NOT_CHECKED, str(error)))
        for at, draft in enumerate(drafts):
            if draft.leads_in and found[at].verdict is Verdict.NOT_CHECKED:
                after = (found[later] for later in range(at + 1, min(len(found), at + 50)))
                found[at] = self._introducing(found[at], _introduced(list(after)))
        return tuple(found)

    def _check(
        self, drafts: Sequence[ParsedSentence], at: int, before: Sentence | None
    ) -> Sentence:
        draft = drafts[at]
        cited = self._finder.cited(draft.cites, draft.text)
        if draft.form is Form.CODE:
            return self._code(
                draft, cited, before if before and before.form is not Form.CODE else None
            )
        if len(draft.text) > _LONGEST_SENTENCE:
            return _with_verdict(draft, Verdict.NOT_CHECKED, "too long to be one sentence", cited)
        is_label = not draft.cells and self._is_a_label(draft, cited)
        if is_label or draft.text.rstrip(".!").lower() in ("yes", "no"):
            return _with_verdict(
                draft, Verdict.NOT_CHECKED, "a bare label, yes or no, which states nothing", cited
            )
        follows = before and draft.continues and len(before.text) <= _LONGEST_SENTENCE
        claim = Claim(draft.text, tuple(Claim(before.text).names) if before and follows else ())
        if not cited:
            return self._uncited(
                draft, claim, self._cited_nearby(drafts, at, before), _lead_in_of(drafts, at)
            )
        evidence = self._evidence(cited)
        if is_verbatim(draft.text, evidence):
            if any(isinstance(excerpt, Facts) for excerpt in cited):
                return _with_verdict(draft, Verdict.SUPPORTED, "", cited, CheckedBy.COMPUTED)
            return _with_verdict(draft, Verdict.SUPPORTED, _OWN_WORDS, cited)
        if found := first_problem(claim, evidence):
            return _with_verdict(draft, Verdict.UNSUPPORTED, found.reason, cited)
        return self._by_meaning(draft, claim, cited, _lead_in_of(drafts, at))

    def _by_meaning(
        self, draft: ParsedSentence, claim: Claim, cited: Sequence[Excerpt], lead_in: str
    ) -> Sentence:
        """The verdict on a sentence that has passed the exact checks."""
        evidence = self._evidence(cited)
        if is_computed_fact(claim, evidence):
            reason = "the syntax tree of the cited lines shows it"
            return _with_verdict(draft, Verdict.SUPPORTED, reason, cited, CheckedBy.COMPUTED)
        if absent := absent_names(claim, evidence):
            reason = f"the cited text does not show {some_of([*map(str, absent)], _NAMES_LISTED)}"
            return _with_verdict(draft, Verdict.UNCONFIRMED, reason, cited)
        said = f"{lead_in} {claim.text}".strip()
        has_prose = not all(part.is_code for part in evidence.parts)
        is_plain = not (draft.cells or any(isinstance(excerpt, Facts) for excerpt in cited))
        model = self._sources.entailment if has_prose and is_plain else None
        if not (ruling := model and entailment_ruling(said, evidence, model)):
            reason = "no name or value in it is wrong, but its meaning was not checked"
            return _with_verdict(draft, Verdict.UNCONFIRMED, reason, cited)
        return _with_verdict(draft, ruling.verdict, ruling.reason, cited, CheckedBy.ENTAILMENT)

    def _is_a_label(self, draft: ParsedSentence, cited: Sequence[Excerpt]) -> bool:
        """Whether it only repeats the path or heading of some evidence, as small models do."""
        said = {word for word in words(draft.text) if not word.isdigit()} - {"printed"}
        labels = {e: f"{e.source} {e.label} {e.heading}" for e in (*cited, *self._finder.shown)}
        in_a_row = " ".join(label for e, label in labels.items() if e.path and e.path in draft.text)
        return any(said <= set(words(label)) for label in (*labels.values(), in_a_row))

    def _cited_nearby(
        self, drafts: Sequence[ParsedSentence], at: int, before: Sentence | None
    ) -> list[Excerpt]:
        """What the neighbours cite, since a paragraph often cites once, at its start or end."""
        nearby = list(before.citations) if before else []
        for later in drafts[at + 1 : at + 1 + _NEIGHBOURS]:
            if not later.continues and not (later.form is drafts[at].form is Form.QUOTATION):
                break
            if later.cites:
                try:
                    return [*self._finder.cited(later.cites, drafts[at].text), *nearby]
                except (BadPlaceError, UnreadPlaceError):
                    break  # that sentence gets the reason
        return nearby

    def _uncited(
        self, draft: ParsedSentence, claim: Claim, nearby: Sequence[Excerpt], lead_in: str
    ) -> Sentence:
        for excerpt in nearby:
            if is_verbatim(draft.text, self._evidence([excerpt])):
                return _with_verdict(draft, Verdict.SUPPORTED, _OWN_WORDS, [excerpt])
        if what := self._states_nothing(draft, claim):
            return _with_verdict(draft, Verdict.NOT_CHECKED, what)
        match = best_match(claim, nearby, self._finder.candidates(claim), self._evidence)
        is_proposal = bool(_PROPOSES.search(draft.text))
        if match and not match.problem:
            if is_verbatim(draft.text, self._evidence([match.excerpt])):
                return _with_verdict(draft, Verdict.SUPPORTED, _OWN_WORDS, [match.excerpt])
            found = self._by_meaning(draft, claim, [match.excerpt], lead_in)
            if not (is_proposal and found.verdict is Verdict.UNSUPPORTED):
                return _as_uncited(found)
        if match and match.problem and not is_proposal:
            reason = match.problem.reason
            return _as_uncited(_with_verdict(draft, Verdict.UNSUPPORTED, reason, [match.excerpt]))
        if is_proposal or draft.leads_in or _CHAT.search(draft.text):
            reason = "a proposal, a remark or a lead-in, which no passage matches"
            return _with_verdict(draft, Verdict.NOT_CHECKED, reason)
        unmatched = _with_verdict(draft, Verdict.NOT_CHECKED, "no passage was found for it")
        return replace(unmatched, lacks_evidence=True)

    def _states_nothing(self, draft: ParsedSentence, claim: Claim) -> str:
        """Why an uncited sentence can be neither confirmed nor refuted, if that is so."""
        if draft.form is Form.HEADING or draft.text.endswith("?"):
            return "a heading or a question, which states nothing"
        is_bare = draft.leads_in and len(topic_terms(claim.text)) < _FEWEST_WORDS
        if not claim.mentions and (is_bare or _ANNOUNCES.match(claim.text)):
            return "a lead-in, which states nothing by itself"
        code = (e for e in self._finder.shown if type_at(e).category is Category.CODE)
        is_short = len(words(draft.text)) < _FEWEST_WORDS and len(claim.mentions) < 2
        if is_short or any(is_copied_from(draft.text, excerpt) for excerpt in code):
            return "a fragment or a copied line, which states nothing"
        if _ABOUT_THE_ANSWER.search(draft.text):
            return "a remark on the answer, or a count, which no passage could confirm"
        return ""

    def _code(
        self, draft: ParsedSentence, cited: Sequence[Excerpt], before: Sentence | None
    ) -> Sentence:
        lead = before.text if before else ""
        nearby = before.citations if before else ()
        candidates = cited or [*nearby, *self._finder.holding(draft.text)]
        if source := [excerpt for excerpt in candidates if is_copied_from(draft.text, excerpt)][:1]:
            return _with_verdict(draft, Verdict.SUPPORTED, "this code is in the evidence", source)
        nearest = max(candidates, key=lambda e: share_copied(draft.text, e), default=None)
        is_near_copy = nearest and share_copied(draft.text, nearest) >= _MOSTLY_COPIED
        is_presented = lead.endswith(":") and (nearby or _PRESENTS.search(lead))
        if not cited and (_PROPOSES.search(lead) or not (is_near_copy or is_presented)):
            return _with_verdict(
                draft, Verdict.NOT_CHECKED, "code that does not claim to be a quotation"
            )
        if nearest is None or not (cited or nearby or is_near_copy):
            return _with_verdict(draft, Verdict.UNSUPPORTED, "this code is not in the evidence")
        return _with_verdict(
            draft, Verdict.UNSUPPORTED, misquotation(draft.text, nearest), [nearest]
        )

    def _introducing(self, lead_in: Sentence, items: list[Sentence]) -> Sentence:
        """A lead-in is kept with its items. It is supported if they are, and it adds nothing."""
        cited = tuple(dict.fromkeys(p for item in items if item.is_kept for p in item.citations))
        if not cited or len(lead_in.text) > _LONGEST_SENTENCE:
            return lead_in
        if first_problem(Claim(lead_in.text), self._evidence(cited)):
            return lead_in
        reason = "it introduces the statements that follow"
        kept = replace(lead_in, verdict=Verdict.UNCONFIRMED, citations=cited[:1], reason=reason)
        was_read = all(i.checked_by is CheckedBy.ENTAILMENT and _is_fragment(i.text) for i in items)
        is_bare = not topic_terms(Claim(lead_in.text).plain) and not count_negations(lead_in.text)
        if all(item.verdict is Verdict.SUPPORTED for item in items) and (was_read or is_bare):
            return replace(kept, verdict=Verdict.SUPPORTED, checked_by=items[0].checked_by)
        return kept

    def _evidence(self, excerpts: Sequence[Excerpt]) -> Evidence:
        parts = [self._prepared.setdefault(e, CitedText(e, self._sources)) for e in excerpts]
        return Evidence(parts, self._sources)


def _lead_in_of(drafts: Sequence[ParsedSentence], at: int) -> str:
    """The words that an item completes, since by itself "the late fee" is true of anything."""
    if drafts[at].form not in LISTED or not _is_fragment(drafts[at].text):
        return ""
    above = next((draft for draft in reversed(drafts[:at]) if draft.form not in LISTED), None)
    return above.text if above and above.leads_in else ""


def _is_fragment(text: str) -> bool:
    return text[:1].islower() or not text.endswith(".") or len(text.split()) <= _LONGEST_FRAGMENT


def _introduced(after: list[Sentence]) -> list[Sentence]:
    """What a lead-in introduces: one code block, or a list with the blocks in it."""
    if after and after[0].form is Form.CODE:
        return after[:1]
    return list(takewhile(lambda sentence: sentence.form in (*LISTED, Form.CODE), after))


def _as_uncited(sentence: Sentence) -> Sentence:
    reason = sentence.reason.replace("the cited ", "the closest ")
    return replace(sentence, reason=f"it cites nothing, and {reason}")


def _with_verdict(
    draft: ParsedSentence,
    verdict: Verdict,
    reason: str,
    cited: Sequence[Excerpt] = (),
    by: CheckedBy | None = None,
) -> Sentence:
    usual = {Verdict.SUPPORTED: CheckedBy.SOURCE, Verdict.UNSUPPORTED: CheckedBy.EXACT}
    return Sentence(
        text=draft.text,
        form=draft.form,
        continues=draft.continues,
        cells=draft.cells,
        citations=tuple(dict.fromkeys(cited)),
        verdict=verdict,
        reason=reason,
        checked_by=(by or usual[verdict]) if verdict in usual else CheckedBy.NOTHING,
    )
