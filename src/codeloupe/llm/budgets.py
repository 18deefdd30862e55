"""How many tokens a request may have, where the settings do not say."""

from typing import NamedTuple


class TokenBudget(NamedTuple):
    prompt: int
    answer: int


SMALL = TokenBudget(4_500, 1_500)
"""It fits Groq's free tier, of 8,000 tokens a minute, and a local server with 8,192 of context."""
LARGE = TokenBudget(32_000, 4_000)

_REQUESTS_A_MINUTE = 3  # a draft, a look-up and the judge


def budget_for(tokens_a_minute: int) -> TokenBudget:
    """For an account with that limit, or 0 where none is known."""
    prompt = tokens_a_minute // _REQUESTS_A_MINUTE - LARGE.answer
    return TokenBudget(min(prompt, LARGE.prompt), LARGE.answer) if prompt > SMALL.prompt else SMALL
