"""The nodes in which a model writes, and its sentences are checked."""

from dataclasses import replace

from codeloupe.answering.answer import statements
from codeloupe.answering.findings import merged_hits
from codeloupe.answering.prompting import NO_ANSWER, Prompt, fit
from codeloupe.answering.state import State
from codeloupe.grounding.sentences import Sentence, Verdict
from codeloupe.grounding.verifier import verify_reply
from codeloupe.llm.chat import ModelError, PromptTooLargeError
from codeloupe.storage.catalog import SourceKind

_TURNS_RECALLED = 4
_MOST_EVIDENCE = 10
_SHRINKINGS = 2


def fit_budget(state: State) -> State:
    hits = merged_hits(state.findings)[:_MOST_EVIDENCE]
    limit = state.toolkit.settings.prompt_tokens
    whole = Prompt(
        question=state.question,
        resolved=state.request.resolved,
        history=state.history[-_TURNS_RECALLED:],
        evidence={n: hit.lines(hit.start_line, hit.end_line) for n, hit in enumerate(hits, 1)},
        samples=frozenset(r.name for r in state.records if r.kind is SourceKind.SAMPLE),
    )
    if (prompt := fit(whole, limit)) is None:
        notice = (
            f"The question leaves no room for evidence in a prompt of {limit:,} tokens "
            "(CODELOUPE_PROMPT_TOKENS), so the model was not asked."
        )
        return state.after(notice, notice, model=None)
    detail = f"{prompt.budget(limit).used:,} of {limit:,} tokens. Dropped: {len(prompt.dropped)}."
    return state.after(detail, prompt=prompt, prompt_limit=limit)


def write(state: State) -> State:
    assert state.prompt
    try:
        state = _ask_model(state, state.prompt)
    except ModelError as error:
        return state.after("The model gave no answer.", str(error), model=None)
    if NO_ANSWER in state.reply and not statements(_verdicts(state)):
        refusal = "The model read the closest passages and found no answer in them."
        return state.after(refusal, refusal=refusal)
    return state.after("The model wrote a draft.")


def verify(state: State) -> State:
    sentences = _verdicts(state)
    if state.sentences and not statements(sentences):
        return state.after("Nothing in the second draft passed, so the first one stands.")
    failed = sum(sentence.verdict is Verdict.UNSUPPORTED for sentence in sentences)
    return state.after(f"Sentences: {len(sentences)}. Failed: {failed}.", sentences=sentences)


def _verdicts(state: State) -> tuple[Sentence, ...]:
    assert state.prompt
    return verify_reply(state.reply.replace(NO_ANSWER, ""), state.prompt.evidence)


def repair(state: State) -> State:
    assert state.prompt
    failed = [sentence for sentence in state.sentences if sentence.verdict is Verdict.UNSUPPORTED]
    try:
        repaired = _ask_model(state, state.prompt.corrected(state.reply, failed))
    except ModelError as error:
        return state.after("The model gave no second draft.", f"The repair pass failed. {error}")
    # What the model saw the first time still counts, though the correction crowded some of it out.
    return replace(repaired, prompt=state.prompt).after(
        "The model was told what failed and rewrote."
    )


def _ask_model(state: State, prompt: Prompt) -> State:
    """Call the model, shrinking a prompt that the provider finds too large."""
    assert state.model
    limit, most_out = state.prompt_limit, state.toolkit.settings.answer_tokens
    for shrinkings in range(_SHRINKINGS + 1):
        if (fitted := fit(prompt, limit)) is None:
            break
        try:
            reply = state.model.complete(fitted.messages(), most_out)
        except PromptTooLargeError as error:
            if shrinkings == _SHRINKINGS:
                raise
            most_out = min(most_out, (error.limit or 4 * most_out) // 4)
            limit = min(fitted.budget(limit).used * 2 // 3, (error.limit or limit * 2) - most_out)
            continue
        cut = ["The model's answer was cut off at its limit (CODELOUPE_ANSWER_TOKENS)."]
        return state.after(
            "",
            *(cut if reply.truncated else ()),
            reply=_whole_sentences(reply.text) if reply.truncated else reply.text,
            usage=state.usage + reply.usage,
            prompt=fitted,
            prompt_limit=limit,
        )
    raise ModelError(f"The prompt does not fit in {limit:,} tokens. Use a model with more context.")


def _whole_sentences(text: str) -> str:
    return text[: max(text.rfind(end) + len(end) for end in (". ", "].", "\n"))]
