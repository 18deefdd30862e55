"""The entry point of verification, for a model's reply or for any pasted text."""

from collections.abc import Mapping
from typing import NamedTuple

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt
from codeloupe.ingestion.outdated import outdated
from codeloupe.llm.chat import ModelError, Usage
from codeloupe.llm.models import Task
from codeloupe.search.searcher import check_length
from codeloupe.storage.catalog import Scope
from codeloupe.text.wording import counted, valid_text
from codeloupe.tools.resources import Resources
from codeloupe.verification.drafts import images_in, parse_reply
from codeloupe.verification.evidence_lookup import PromptEvidenceFinder, SourceEvidenceFinder
from codeloupe.verification.judge import judge
from codeloupe.verification.model import Form, Sentence, Verdict, Verification, confidence
from codeloupe.verification.places import odd_paths_among
from codeloupe.verification.sources import Sources
from codeloupe.verification.verdicts import SentenceChecker

__all__ = ["Checker", "Verification"]


class Judged(NamedTuple):
    """Sentences after the judge has ruled on them, and what that cost."""

    sentences: tuple[Sentence, ...]
    usage: Usage = Usage()
    notice: str = ""
    """Why some were not judged. The rulings on the others stand."""


class Checker:
    """Parses a text into sentences, gives each a verdict, and optionally asks a model as judge."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def reply(self, text: str, evidence: Mapping[int, Excerpt]) -> tuple[Sentence, ...]:
        """Check each sentence of a model's reply against the numbered evidence in its prompt."""
        shown = {excerpt.source for excerpt in evidence.values()}
        records = [record for record in self._resources.store.catalog.all() if record.name in shown]
        drafts = parse_reply(text, odd_paths_among([e.path for e in evidence.values()]))
        # Small models repeat themselves until they are cut off.
        drafts = list({(draft.text, draft.cites): draft for draft in drafts}.values())
        return SentenceChecker(
            Sources(self._resources, records), PromptEvidenceFinder(evidence)
        ).sentences(drafts)

    def verify(self, text: str, scope: Scope = "all", *, judge: bool = False) -> Verification:
        """Check each sentence of any text against the places that it cites, or by search."""
        check_length(text, self._resources.settings())
        records = self._resources.store.in_scope(scope)
        if not any(record.generation for record in records):
            raise CodeloupeError(
                "No indexed source is in scope to check against. Ingest one, or widen the scope."
            )
        sources = Sources(self._resources, records)
        drafts = parse_reply(valid_text(text), sources.odd_paths)
        sentences, _, notice = self.judged(
            SentenceChecker(sources, SourceEvidenceFinder(sources)).sentences(drafts), judge
        )
        verdicts = {sentence.verdict for sentence in sentences}
        images = (
            Sentence(text=image, form=Form.QUOTATION, reason="an image, which is not read")
            for image in images_in(valid_text(text), sources.odd_paths)
        )
        cited = (place for sentence in sentences for place in sentence.citations)
        changed = outdated(self._resources.store, [*cited, *sources.cited_files])
        return Verification(
            supported=verdicts - {Verdict.NOT_CHECKED} == {Verdict.SUPPORTED},
            sentences=(*sentences, *images),
            confidence=confidence(sentences),
            notices=tuple(filter(None, (notice, *(one.notice for one in changed)))),
            outdated=tuple(changed),
        )

    def judged(self, sentences: tuple[Sentence, ...], is_asked: bool = False) -> Judged:
        """Let a model reject supported sentences, if one is chosen and that is switched on."""
        try:
            is_wanted = is_asked or self._resources.settings().judge
            assistant = self._resources.models.assistant(Task.JUDGE) if is_wanted else None
        except ModelError as error:
            return Judged(sentences, notice=f"No model judged the meaning. {error}")
        if assistant is None:
            return Judged(sentences)
        judgement = judge(sentences, assistant)
        if not judgement.unjudged:
            return Judged(judgement.sentences, assistant.usage)
        why = judgement.failure or "Its reply was unusable, or the evidence did not fit its prompt."
        left = counted(judgement.unjudged, "sentence")
        notice = f"{assistant.name} did not judge the meaning of {left}. {why}"
        return Judged(judgement.sentences, assistant.usage, notice)
