"""The nodes in which a model looks further and writes, and its sentences are checked."""

from dataclasses import replace

from codeloupe.answering.answer import statements, unsupported
from codeloupe.answering.findings import merged_hits
from codeloupe.answering.prompting import NO_ANSWER, Prompt, fit
from codeloupe.answering.state import State
from codeloupe.grounding.sentences import Sentence
from codeloupe.llm.chat import Message, ModelError
from codeloupe.storage.catalog import SourceKind
from codeloupe.toolbox.actions import read_action
from codeloupe.toolbox.loop import Allowance, is_repeat, observe
from codeloupe.toolbox.source_tools import SourceTools

_TURNS_RECALLED = 4
_MOST_EVIDENCE = 10


def fit_budget(state: State) -> State:
    assert state.model
    settings, limit = state.toolkit.settings, state.model.prompt_tokens
    allowance = state.allowance or Allowance(
        settings.tool_rounds, settings.tool_tokens, settings.tool_seconds
    )
    whole = state.prompt or _first_prompt(state)
    if spent := allowance.spent(whole.observations, state.usage):
        whole = replace(whole, tools=())
    try:
        prompt = fit(whole, limit)
    except ModelError as error:
        return state.after("A prompt template is broken.", str(error), model=None)
    if prompt is None:
        notice = (
            f"The question leaves no room for evidence in a prompt of {limit:,} tokens "
            "(CODELOUPE_PROMPT_TOKENS), so the model was not asked."
        )
        return state.after(notice, notice, model=None)
    detail = f"{prompt.budget(limit).used:,} of {limit:,} tokens. Dropped: {len(prompt.dropped)}."
    if spent and whole.observations:
        detail += f" The model must answer now: {spent}."
    hidden = [
        f"{label} holds an instruction to an AI model, which was left out."
        for label in whole.instructing
    ]
    return state.after(detail, *hidden, prompt=prompt, prompt_limit=limit, allowance=allowance)


def _first_prompt(state: State) -> Prompt:
    assert state.model
    hits = merged_hits(state.findings)[:_MOST_EVIDENCE]
    empty = Prompt(
        templates=state.model.prompts,
        question=state.question,
        resolved=state.request.resolved,
        history=state.history[-_TURNS_RECALLED:],
        samples=frozenset(r.name for r in state.records if r.kind is SourceKind.SAMPLE),
        tools=SourceTools(state.toolkit.kit, state.records).all(),
    )
    return empty.with_evidence([hit.lines(hit.start_line, hit.end_line) for hit in hits])


def write(state: State) -> State:
    assert state.prompt
    try:
        state = _ask_model(state, state.prompt)
    except ModelError as error:
        return state.after("The model gave no answer.", str(error), model=None)
    assert state.prompt  # as it was sent, perhaps with no room left for tools
    action, gave_up = read_action(state.reply, state.prompt.tools), NO_ANSWER in state.reply
    if (action or gave_up) and not statements(_verdicts(state)):
        if action:
            return state.after(f"The model asked for {action}", action=action)
        refusal = "The model read the closest passages and found no answer in them."
        return state.after(refusal, refusal=refusal)
    return state.after("The model wrote a draft.")


def look_further(state: State) -> State:
    assert state.prompt and state.action
    prompt = state.prompt
    if is_repeat(state.action, prompt.observations):
        detail = "That call was made before, so the model must answer now."
        return state.after(detail, prompt=replace(prompt, tools=()), action=None)
    seen = observe(state.action, prompt.tools)
    prompt = replace(prompt, observations=(*prompt.observations, seen))
    return state.after(seen.text, prompt=prompt.with_evidence(seen.excerpts), action=None)


def verify(state: State) -> State:
    sentences = _verdicts(state)
    if state.sentences and not statements(sentences):
        return state.after("Nothing in the second draft passed, so the first one stands.")
    sentences, usage, notice = state.toolkit.checker.judged(sentences)
    state = replace(state, sentences=sentences, usage=state.usage + usage)
    detail = f"Sentences: {len(sentences)}. Failed: {len(unsupported(sentences))}."
    return state.after_failure(detail, notice) if notice else state.after(detail)


def repair(state: State) -> State:
    assert state.prompt
    failed = unsupported(state.sentences)
    try:
        repaired = _ask_model(state, state.prompt.corrected(state.reply, failed))
    except ModelError as error:
        return state.after_failure(
            "The model gave no second draft.", f"The repair pass failed. {error}", reply=""
        )
    # What the model saw the first time still counts, though the correction crowded some of it out.
    return repaired.after("The model was told what failed and rewrote.", prompt=state.prompt)


def _verdicts(state: State) -> tuple[Sentence, ...]:
    assert state.prompt
    return state.toolkit.checker.reply(state.reply.replace(NO_ANSWER, ""), state.prompt.evidence)


def _ask_model(state: State, prompt: Prompt) -> State:
    assert state.model
    sent = prompt

    def build(limit: int) -> list[Message] | None:
        nonlocal sent
        if (fitted := fit(sent, limit)) is None:
            return None
        sent = fitted
        return fitted.messages()

    reply = state.model.complete(build)
    usage, limit = state.usage + reply.usage, state.model.prompt_tokens
    state = replace(state, reply=reply.text, usage=usage, prompt=sent, prompt_limit=limit)
    if not reply.truncated or read_action(reply.text, prompt.tools):
        return state
    cut = "The model's answer was cut off at its limit (CODELOUPE_ANSWER_TOKENS)."
    return state.after_failure("", cut, reply=_whole_sentences(reply.text))


def _whole_sentences(text: str) -> str:
    return max(("".join(text.rpartition(end)[:2]) for end in (". ", "].", "\n")), key=len)
