"""Questions such as "Give me an overview", which are answered from a source's map."""

import re

from codeloupe.answering.intents.ambiguous import ask_which_source
from codeloupe.answering.intents.request import POLITE_OPENING, Question, Request
from codeloupe.answering.model import Computed, Intent
from codeloupe.answering.state import State
from codeloupe.errors import CodeloupeError
from codeloupe.storage.catalog import SourceKind
from codeloupe.text.markdown import code_span
from codeloupe.text.tokens import words

_WHOLE = r"(?:the )?(?:overall |high-level |main |general )?"
_PATTERNS = tuple(
    re.compile(POLITE_OPENING + pattern + r"(?: please)?", re.IGNORECASE)
    for pattern in (
        r"(?:(?:give|show|get)(?: me| us)? |i (?:want|need) )?(?:an? |the )?"
        r"(?:(?:quick|short|brief|high-level|general|architecture|architectural|project) )*"
        r"(?:overview|big picture|tour)(?: (?:of|for) (?P<about>.+))?",
        rf"(?:explain|describe|summari[sz]e|show(?: me)?|what is|what are|what's) {_WHOLE}"
        r"(?:architecture|structure|components|parts|modules)(?: (?:of|in) (?P<about>.+))?",
        r"how is (?P<about>.+) (?:structured|organi[sz]ed|architected|laid out)",
        r"what (?:does|is) (?P<about>.+?)(?: do| for| about)?",
        r"(?:explain|describe|summari[sz]e|tell me about) (?P<about>.+)",
    )
)
_THE_SYSTEM = re.compile(
    r"(?:this|the|my|our) (?:whole |entire )?"
    r"(?:project|repo|repository|code ?base|code|system|app|application|library|architecture)",
    re.IGNORECASE,
)


def recognise(question: Question) -> Request | None:
    named = {tuple(words(name.casefold())): name for name in question.sources}
    for found in filter(None, (pattern.fullmatch(question.bare) for pattern in _PATTERNS)):
        about = found["about"] or ""
        if not about or _THE_SYSTEM.fullmatch(about):
            return Request(Intent.OVERVIEW, question.text)
        source = named.get(tuple(words(about.casefold().removeprefix("the "))))
        if source and "`" not in about:  # in backticks, it is a symbol of the same name
            return Request(Intent.OVERVIEW, question.text, source=source)
    return None


def answer(state: State) -> State:
    code = [r for r in state.records if r.symbols and state.request.source in ("", r.name)]
    own = [record for record in code if record.kind is not SourceKind.SAMPLE]
    names = [record.name for record in own or code]
    if not names:
        return state.search_instead("There is no code to map. The text is searched.")
    if len(names) > 1:
        return ask_which_source(state, names, "Give me an overview of {}")
    try:
        summary = state.maps().summary(names[0])
    except CodeloupeError as error:
        return state.search_instead("The map is not available. The text is searched.", str(error))
    if not summary.sentences:
        return state.search_instead("The map is empty. The text is searched.")
    lead = f"From the map of {code_span(names[0])}. The Map page goes further down."
    computed = Computed(f"{lead} {summary.legend}".strip(), summary.sentences, summary.diagram)
    return state.after(f"Read the map of {names[0]}.", computed=computed)
