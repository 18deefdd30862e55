"""The nodes that answer about a source as a whole: from its map, or from an RFP's analysis."""

from collections.abc import Sequence
from dataclasses import replace

from codeloupe.answering.model import Choice, Computed, Intent
from codeloupe.answering.state import State
from codeloupe.errors import CodeloupeError
from codeloupe.storage.catalog import SourceKind
from codeloupe.verification.sentences import code_span

_QUESTIONS = {
    Intent.OVERVIEW: "Give me an overview of {}",
    Intent.RFP_ANALYSIS: "Analyse the RFP {}",
    Intent.PROPOSAL: "Draft a proposal for {}",
}


def read_map(state: State) -> State:
    code = [r for r in state.records if r.symbols and state.request.source in ("", r.name)]
    own = [record for record in code if record.kind is not SourceKind.SAMPLE]
    names = [record.name for record in own or code]
    if len(names) != 1:
        return _ask_which(state, names) if names else _searched(state, "There is no code to map.")
    try:
        summary = state.maps().summary(names[0])
    except CodeloupeError as error:
        return _searched(state, "The map is not available.", str(error))
    if not summary.sentences:
        return _searched(state, "The map is empty.")
    lead = f"From the map of {code_span(names[0])}. The Map page goes further down."
    computed = Computed(f"{lead} {summary.legend}".strip(), summary.sentences, summary.diagram)
    return state.after(f"Read the map of {names[0]}.", computed=computed)


def analyse_rfp(state: State) -> State:
    from codeloupe.requirements.rfp.chat import analysis_sentences, proposal_sentences

    analyst = state.analyst()
    names = analyst.pick_target(state.request.resolved, state.records)
    if len(names) != 1:
        none = "No source in scope holds an RFP or a specification."
        return _ask_which(state, names) if names else _searched(state, none, none)
    target = names[0]
    library = state.scope if analyst.library(target, state.scope) else "sample"
    try:
        if state.request.intent is Intent.PROPOSAL:
            analysis = analyst.analyse(target, library)
            lead = f"An outline of a proposal for {code_span(target)}."
            sentences = proposal_sentences(analysis)
        else:
            analysis = analyst.assess(target, library)
            lead = f"An analysis of {code_span(target)}. The Requirements page has all of it."
            sentences = analysis_sentences(analysis)
    except CodeloupeError as error:
        return state.after("The analysis failed.", refusal=str(error))
    return state.after(
        f"Set the {len(analysis.requirements):,} requirements of {target} against the library.",
        *analysis.notices,
        computed=Computed(lead, sentences, model=analysis.model),
        usage=analysis.usage,
    )


def _searched(state: State, why: str, *notices: str) -> State:
    request = replace(state.request, intent=Intent.SEARCH)
    return state.after(f"{why} The text is searched.", *notices, request=request)


def _ask_which(state: State, names: Sequence[str]) -> State:
    question = _QUESTIONS[state.request.intent]
    return state.after(
        f"{len(names)} sources could be meant.",
        request=replace(state.request, intent=Intent.AMBIGUOUS),
        refusal="Which source do you mean?",
        choices=tuple(Choice(name, question.format(name)) for name in names),
    )
