"""Checking text against the sources."""

from collections.abc import Mapping

from codeloupe.evidence import Excerpt
from codeloupe.grounding.sentences import Sentence
from codeloupe.grounding.verifier import verify_reply
from codeloupe.toolbox.kit import Kit


class Checker:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def reply(self, text: str, evidence: Mapping[int, Excerpt]) -> tuple[Sentence, ...]:
        """Judge each sentence of a model's reply against the evidence that it was shown."""
        return verify_reply(text, evidence)
