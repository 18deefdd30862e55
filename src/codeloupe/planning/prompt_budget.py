"""Builds the planning prompts within a limit on tokens."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message
from codeloupe.llm.tokens import count_messages, count_tokens, if_within
from codeloupe.planning.model import Plan
from codeloupe.text.masking import masked

_GAP = "\n[…]\n"


def truncate_middle(text: str, tokens: int, head_share: float = 0.7) -> str:
    """Cut the middle out of a text. It is masked first, since half a secret is not recognised."""
    whole = text = masked(text)
    keep = len(whole)
    while (size := count_tokens(text)) > tokens and keep:
        keep = max(0, min(keep - 1, int(keep * tokens / size * 0.97)))
        head = int(keep * head_share)
        text = whole[:head] + _GAP + whole[len(whole) - (keep - head) :]
    return text


def messages(assistant: Assistant, template: str, **values: object) -> list[Message]:
    render = assistant.prompts.render
    return [Message("system", render("plan_system")), Message("user", render(template, **values))]


def located_excerpts(plan: Plan) -> list[Excerpt]:
    """Each file's best definition before any file's second best."""
    rounds = zip_longest(*(target.excerpts for target in plan.targets))
    return [excerpt for excerpts in rounds for excerpt in excerpts if excerpt]


def with_evidence(
    excerpts: Sequence[Excerpt], limit: int, build: Callable[[dict[int, Excerpt]], list[Message]]
) -> tuple[list[Message] | None, dict[int, Excerpt]]:
    """The prompt with as many excerpts as fit, the earlier first, and those excerpts by number."""
    evidence: dict[int, Excerpt] = {}
    for excerpt in excerpts:
        more = evidence | {len(evidence) + 1: excerpt}
        is_new = not any(shown.contains(excerpt) for shown in evidence.values())
        if is_new and count_messages(build(more)) <= limit:
            evidence = more
    return if_within(build(evidence), limit), evidence
