"""Questions that name no subject, or several: the user is asked which is meant."""

from collections.abc import Sequence
from dataclasses import replace

from codeloupe.answering.intents.request import Question, Request
from codeloupe.answering.model import Choice, Intent
from codeloupe.answering.state import State
from codeloupe.answering.understanding.clauses import topic_terms
from codeloupe.text.markdown import CODE_SPAN
from codeloupe.text.tokens import words


def recognise(question: Question) -> Request | None:
    if topic_terms(question.text) or CODE_SPAN.search(question.text):
        return None
    return Request(Intent.AMBIGUOUS, question.text)


def answer(state: State) -> State:
    refusal = "What would you like to know about? Name a function, a file, a feature or a topic."
    return replace(state, refusal=refusal)


def ask_which_source(state: State, names: Sequence[str], template: str) -> State:
    """Offer a question for each source: the template with its name in place of `{}`."""
    return state.after(
        f"{len(names)} sources could be meant.",
        request=replace(state.request, intent=Intent.AMBIGUOUS),
        refusal="Which source do you mean?",
        choices=tuple(Choice(name, template.format(name)) for name in names),
    )


def chosen_question(reply: str, choices: Sequence[Choice]) -> str:
    """The question that a reply picks, by its number or by words of its label, or the reply."""
    said = set(words(reply.casefold())) - {"the", "one", "in", "i", "mean"}
    fitting = [
        choice
        for number, choice in enumerate(choices, 1)
        if said == {str(number)} or (said and said <= set(words(choice.label.casefold())))
    ]
    return fitting[0].question if len(fitting) == 1 else reply
