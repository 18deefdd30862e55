"""The nodes in which a model looks further and writes, and its sentences are checked."""

from dataclasses import replace
from functools import reduce

from codeloupe.answering.briefing import briefing
from codeloupe.answering.model import Intent, failed, statements
from codeloupe.answering.prompting import NO_ANSWER, PART_ANSWER, Prompt, cited_numbers, fit
from codeloupe.answering.state import State
from codeloupe.answering.whole_documents import WholeReading, document_pages, read_whole
from codeloupe.llm.chat import Message, ModelError, Reply
from codeloupe.llm.tokens import count_messages
from codeloupe.quoting.model import Wants
from codeloupe.storage.catalog import SourceKind
from codeloupe.storage.generation import Generation
from codeloupe.tools.actions import Tool, ToolResult, read_action, requested_actions
from codeloupe.tools.facts import Facts
from codeloupe.tools.loop import LoopBudget, observe
from codeloupe.tools.source_tools import SourceTools
from codeloupe.verification.drafts import whole_sentences
from codeloupe.verification.model import Sentence, Verdict

_TURNS_RECALLED = 4
_CALLS_A_ROUND = 5
_FIRST_SHARE, _LEAST_FIRST = 0.25, 2400  # the first evidence, which leaves room for look-ups
_READ_WHOLE = "read_whole"
_ROOM_FOR_NOTES = 200


def needs_whole_text(state: State) -> bool:
    """A summary or all requirements do. So does any list, where the text fits one prompt."""
    assert state.model
    if not (documents := _documents(state)) or len(documents) < len(_sources_asked_about(state)):
        return False
    if state.request.intent in (Intent.OVERVIEW, Intent.CONTENTS):
        return True
    is_list = state.reading.wants in (Wants.LIST, Wants.COUNT)
    room = min(state.model.prompt_tokens * 3 // 4, state.settings.reading_tokens)
    return is_list and document_pages(documents, room) is not None


def read_documents(state: State) -> State:
    assert state.model
    before = state.model.usage
    try:
        read = _read_whole(state, state.request.resolved)
    except ModelError as error:
        return state.without_model("A prompt template is broken.", str(error))
    prompt = _empty_prompt(state).with_evidence(read.excerpts) if read.excerpts else None
    state = replace(state, usage=state.usage + (state.model.usage - before))
    return _having_read(state, read).after(read.detail, prompt=prompt)


def _sources_asked_about(state: State) -> list[str]:
    found = state.computed
    sentences = found.sentences if found else ()
    cited = [place.source for sentence in sentences for place in sentence.citations]
    best = [one.snippet.place.source for f in state.findings for one in f.ranked[:1]]
    return list(dict.fromkeys(cited or best))


def _documents(state: State) -> list[Generation]:
    """The sources with no code that the question is about."""
    names = _sources_asked_about(state)
    records = [record for record in state.records if record.name in names and not record.symbols]
    return [state.resources.store.generation(record) for record in records]


def _read_whole(state: State, goal: str) -> WholeReading:
    model = state.model
    assert model
    room = model.prompt_tokens - count_messages(_empty_prompt(state).messages()) - _ROOM_FOR_NOTES
    return read_whole(_documents(state), goal, model, room, state.settings.reading_tokens)


def _having_read(state: State, read: WholeReading) -> State:
    if not read.notice:
        return state
    return state.after_failure("", read.notice, is_partial=state.is_partial or not read.is_whole)


def fit_budget(state: State) -> State:
    assert state.model
    settings, limit = state.settings, state.model.prompt_tokens
    loop_budget = state.loop_budget or LoopBudget(
        settings.tool_rounds, settings.tool_tokens, settings.tool_seconds, _CALLS_A_ROUND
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


def _empty_prompt(state: State) -> Prompt:
    assert state.model
    return Prompt(
        templates=state.model.prompts,
        question=state.question,
        resolved=state.request.resolved,
        history=state.history[-_TURNS_RECALLED:],
        samples=frozenset(r.name for r in state.records if r.kind is SourceKind.SAMPLE),
        tool_form=state.model.tool_form,
    )


def _first_prompt(state: State) -> Prompt:
    assert state.model
    room = max(int(state.model.prompt_tokens * _FIRST_SHARE), _LEAST_FIRST)
    evidence, tools = briefing(state, room), SourceTools(state.resources, state.records).all()
    if _documents(state):
        gives = "reads the whole document; slow, so only for a summary or a scattered list"
        tools += (Tool(_READ_WHOLE, "what to collect", gives, lambda _: ToolResult("")),)
    facts = sum(isinstance(each, Facts) for each in evidence)
    prompt = replace(_empty_prompt(state), tools=tools, favoured=frozenset(range(1, facts + 2)))
    return prompt.with_evidence(evidence)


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
    # A cut reply may be only thoughts, in which a model weighs giving up.
    gave_up = reply.text.startswith(NO_ANSWER) if reply.truncated else NO_ANSWER in reply.text
    # A line of an answer may look like a call, as "Flow: ..." does, but it does not end uncited.
    ending = reply.text.rstrip("`\n ").rpartition("\n")[2]
    ends_in_call = actions and read_action(ending, state.prompt.tools) and not cited_numbers(ending)
    is_call = reply.calls or reply.call_failed or ends_in_call
    if is_call or ((actions or gave_up) and not statements(_verdicts(state))):
        if actions:
            asked, prompt = "; ".join(map(str, actions)), state.prompt.favouring(reply.text)
            return state.after(f"The model asked for {asked}", actions=actions, prompt=prompt)
        refusal = "The model read the closest passages and found no answer in them."
        return state.after(refusal, refusal=refusal, computed=None)
    return _without_cut_end(state, reply).after("The model wrote a draft.")


def look_further(state: State) -> State:
    assert state.prompt and state.loop_budget and state.model
    prompt, before, readings = state.prompt, state.model.usage, list[WholeReading]()

    def read(goal: str) -> ToolResult:
        if readings or any(seen.action.tool == _READ_WHOLE for seen in prompt.observations):
            return ToolResult("It was read already.")
        readings.append(_read_whole(state, f"{state.request.resolved} ({goal})"))
        return ToolResult(f"{readings[0].detail} {readings[0].notice}", readings[0].excerpts)

    tools = [replace(tool, run=read) if tool.name == _READ_WHOLE else tool for tool in prompt.tools]
    if not (seen := observe(state.actions, tools, prompt.observations, state.loop_budget)):
        detail = "That call was made before, so the model must answer now."
        return state.after(detail, prompt=replace(prompt, tools=()), actions=())
    prompt = reduce(Prompt.with_observation, seen, prompt)
    if readings:  # what was picked from the whole text needs all the room
        prompt = replace(prompt, tools=(), favoured=frozenset())
    state = replace(state, usage=state.usage + (state.model.usage - before))
    detail = " ".join(each.text or f"Listed {each.action.argument}." for each in seen)
    return reduce(_having_read, readings, state).after(detail, prompt=prompt, actions=())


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
    text = state.reply.replace(NO_ANSWER, "")
    return state.checker.reply(text, state.prompt.evidence, keeps_layout=True)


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
    if PART_ANSWER in reply.text:
        reply = replace(reply, text=reply.text.replace(PART_ANSWER, "").strip() or NO_ANSWER)
        state = replace(state, is_partial=True)
    state = replace(state, reply=reply.text, usage=usage, prompt=sent, prompt_limit=limit)
    return state.after("", *model.notices), reply


def _without_cut_end(state: State, reply: Reply) -> State:
    text = reply.text.replace(NO_ANSWER, "").strip()
    if (whole := whole_sentences(text, reply.truncated)) == text and not reply.truncated:
        return state
    why = "at its limit (CODELOUPE_ANSWER_TOKENS)" if reply.truncated else "in a sentence"
    return state.after_failure("", f"The model's answer was cut off {why}.", reply=whole)
