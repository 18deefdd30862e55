"""The nodes in which a model looks further and writes, and its sentences are checked."""

from dataclasses import replace
from functools import reduce

from codeloupe.answering.findings import merged_hits
from codeloupe.answering.model import failed, statements
from codeloupe.answering.prompting import NO_ANSWER, Prompt, fit
from codeloupe.answering.state import State
from codeloupe.llm.chat import Message, ModelError, Reply
from codeloupe.storage.catalog import SourceKind
from codeloupe.tools.actions import requested_actions
from codeloupe.tools.loop import LoopBudget, observe
from codeloupe.tools.source_tools import SourceTools
from codeloupe.verification.drafts import whole_sentences
from codeloupe.verification.model import Sentence, Verdict

_TURNS_RECALLED = 4
_MOST_EVIDENCE = 10


def fit_budget(state: State) -> State:
    assert state.model
    settings, limit = state.settings, state.model.prompt_tokens
    loop_budget = state.loop_budget or LoopBudget(
        settings.tool_rounds, settings.tool_tokens, settings.tool_seconds
    )
    whole = state.prompt or _first_prompt(state)
    if spent := loop_budget.spent(whole.observations, state.usage):
        whole = replace(whole, tools=())
    try:
        prompt = fit(whole, limit)
    except ModelError as error:
        return state.without_model("A prompt template is broken.", str(error))
    if prompt is None:
        notice = (
            f"The question leaves no room for evidence in a prompt of {limit:,} tokens "
            "(CODELOUPE_PROMPT_TOKENS), so the model was not asked."
        )
        return state.without_model(notice, notice)
    detail = f"{prompt.budget(limit).used:,} of {limit:,} tokens. Dropped: {len(prompt.dropped)}."
    if spent and whole.observations:
        detail += f" The model must answer now: {spent}."
    hidden = [
        f"{label} holds an instruction to an AI model, which was left out."
        for label in whole.instructing
    ]
    return state.after(detail, *hidden, prompt=prompt, prompt_limit=limit, loop_budget=loop_budget)


def _first_prompt(state: State) -> Prompt:
    assert state.model
    hits = merged_hits(state.findings)[:_MOST_EVIDENCE]
    empty = Prompt(
        templates=state.model.prompts,
        question=state.question,
        resolved=state.request.resolved,
        history=state.history[-_TURNS_RECALLED:],
        samples=frozenset(r.name for r in state.records if r.kind is SourceKind.SAMPLE),
        tools=SourceTools(state.resources, state.records).all(),
        tool_form=state.model.tool_form,
    )
    return empty.with_evidence([hit.lines(hit.start_line, hit.end_line) for hit in hits])


def write(state: State) -> State:
    assert state.prompt
    try:
        state, reply = _ask_model(state, state.prompt)
    except ModelError as error:
        return state.without_model("The model gave no answer.", str(error))
    assert state.prompt  # as it was sent, perhaps with no room left for tools
    actions = requested_actions(reply, state.prompt.tools)
    if reply.call_failed and not actions:
        return write(replace(state, prompt=replace(state.prompt, tools=())))
    is_call = bool(reply.calls or reply.call_failed)
    # A cut reply may be only thoughts, in which a model weighs giving up.
    gave_up = reply.text.startswith(NO_ANSWER) if reply.truncated else NO_ANSWER in reply.text
    if is_call or ((actions or gave_up) and not statements(_verdicts(state))):
        if actions:
            asked = "; ".join(map(str, actions))
            return state.after(f"The model asked for {asked}", actions=actions)
        refusal = "The model read the closest passages and found no answer in them."
        return state.after(refusal, refusal=refusal)
    return _without_cut_end(state, reply).after("The model wrote a draft.")


def look_further(state: State) -> State:
    assert state.prompt and state.loop_budget
    prompt = state.prompt
    if not (seen := observe(state.actions, prompt.tools, prompt.observations, state.loop_budget)):
        detail = "That call was made before, so the model must answer now."
        return state.after(detail, prompt=replace(prompt, tools=()), actions=())
    prompt = reduce(Prompt.with_observation, seen, prompt)
    return state.after(" ".join(each.text for each in seen), prompt=prompt, actions=())


def verify(state: State) -> State:
    judged = state.checker.judged(_verdicts(state), state.rulings)
    state = replace(state, usage=state.usage + judged.usage)
    checked = replace(
        state, sentences=judged.sentences, rulings=judged.rulings, judge_notice=judged.notice
    )
    is_spoiled = state.has_usable_draft and not checked.has_usable_draft
    if state.sentences and (is_spoiled or not statements(checked.sentences)):
        return state.after("Too little of the second draft passed, so the first one stands.")
    detail = f"Sentences: {len(checked.sentences)}. Failed: {len(failed(checked.sentences))}."
    if unconfirmed := sum(s.verdict is Verdict.UNCONFIRMED for s in checked.sentences):
        detail += f" Unconfirmed: {unconfirmed}."
        detail += " The judge is switched off." * (state.settings.judge is False)
    return checked.after(detail)


def repair(state: State) -> State:
    assert state.prompt
    correcting = state.prompt.corrected(state.reply, state.sentences)
    try:
        repaired = _without_cut_end(*_ask_model(state, correcting))
    except ModelError as error:
        return state.after_failure(
            "The model gave no second draft.", f"The repair pass failed. {error}", reply=""
        )
    assert repaired.prompt
    detail = "The model was told what failed and rewrote."
    if dropped := repaired.prompt.dropped[len(state.prompt.dropped) :]:
        detail += f" Left out to make room: {'; '.join(dropped)}."
    # What the model saw the first time still counts, though the correction crowded some of it out.
    return repaired.after(detail, prompt=state.prompt)


def _verdicts(state: State) -> tuple[Sentence, ...]:
    assert state.prompt
    return state.checker.reply(state.reply.replace(NO_ANSWER, ""), state.prompt.evidence)


def _ask_model(state: State, prompt: Prompt) -> tuple[State, Reply]:
    model, sent = state.model, prompt
    assert model

    def build(limit: int) -> list[Message] | None:
        nonlocal sent
        if (fitted := fit(replace(sent, tool_form=model.tool_form), limit)) is None:
            return None
        sent = fitted
        return fitted.messages()

    reply = model.complete(build)
    usage, limit = state.usage + reply.usage, model.prompt_tokens
    state = replace(state, reply=reply.text, usage=usage, prompt=sent, prompt_limit=limit)
    return state.after("", *model.notices), reply


def _without_cut_end(state: State, reply: Reply) -> State:
    text = reply.text.replace(NO_ANSWER, "").strip()
    if (whole := whole_sentences(text, reply.truncated)) == text and not reply.truncated:
        return state
    why = "at its limit (CODELOUPE_ANSWER_TOKENS)" if reply.truncated else "in a sentence"
    return state.after_failure("", f"The model's answer was cut off {why}.", reply=whole)
