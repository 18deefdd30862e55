"""Checking text against the sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt
from codeloupe.grounding.drafts import parse_reply
from codeloupe.grounding.finders import InEvidence, InSources
from codeloupe.grounding.judge import judge
from codeloupe.grounding.places import odd_paths_among
from codeloupe.grounding.sentences import Sentence, Verdict, confidence
from codeloupe.grounding.sources import Sources
from codeloupe.grounding.verifier import Verifier
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import ModelError
from codeloupe.llm.models import Task
from codeloupe.search.searcher import check_length
from codeloupe.storage.catalog import Scope
from codeloupe.toolbox.kit import Kit
from codeloupe.wording import counted, valid_text

__all__ = ["Checker", "Verification", "confidence"]


@dataclass(frozen=True, kw_only=True)
class Verification:
    supported: bool
    """Something was supported, and nothing was unsupported."""
    sentences: tuple[Sentence, ...]
    confidence: float
    notices: tuple[str, ...] = ()


class Checker:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def reply(self, text: str, evidence: Mapping[int, Excerpt]) -> tuple[Sentence, ...]:
        """Judge each sentence of a model's reply against the evidence that it was shown."""
        shown = {excerpt.source for excerpt in evidence.values()}
        records = [record for record in self._kit.store.catalog.all() if record.name in shown]
        drafts = parse_reply(text, odd_paths_among([e.path for e in evidence.values()]))
        # Small models repeat themselves until they are cut off.
        drafts = list({(draft.text, draft.cites): draft for draft in drafts}.values())
        return Verifier(Sources(self._kit, records), InEvidence(evidence)).sentences(drafts)

    def verify(self, text: str, scope: Scope = "all") -> Verification:
        """Judge each sentence of any text against the places that it cites, or by search."""
        check_length(text, self._kit.settings())
        records = self._kit.store.in_scope(scope)
        if not any(record.generation for record in records):
            raise CodeloupeError(
                "No indexed source is in scope to check against. Ingest one, or widen the scope."
            )
        sources = Sources(self._kit, records)
        drafts = parse_reply(valid_text(text), sources.odd_paths)
        sentences, notices = self._with_meaning_judged(
            Verifier(sources, InSources(sources)).sentences(drafts)
        )
        verdicts = {sentence.verdict for sentence in sentences}
        return Verification(
            supported=confidence(sentences) > 0 and Verdict.UNSUPPORTED not in verdicts,
            sentences=sentences,
            confidence=confidence(sentences),
            notices=notices,
        )

    def judged(self, sentences: Sequence[Sentence], assistant: Assistant) -> tuple[Sentence, ...]:
        """Let a model reject supported sentences. Raises ModelError if its provider fails."""
        judgement = judge(sentences, assistant)
        if judgement.failure:
            raise judgement.failure
        return judgement.sentences

    def _with_meaning_judged(
        self, sentences: tuple[Sentence, ...]
    ) -> tuple[tuple[Sentence, ...], tuple[str, ...]]:
        if not self._kit.settings().judge:
            return sentences, ()
        try:
            assistant = self._kit.models.assistant(Task.JUDGE)
        except ModelError as error:
            return sentences, (f"No model judged the meaning. {error}",)
        if assistant is None:
            return sentences, ()
        judgement = judge(sentences, assistant)
        if not judgement.unjudged:
            return judgement.sentences, ()
        why = judgement.failure or "Its reply was unusable, or the evidence did not fit its prompt."
        left = counted(judgement.unjudged, "sentence")
        return judgement.sentences, (
            f"{assistant.name} did not judge the meaning of {left}. {why}",
        )
