"""Checks that a stated call or inheritance exists, and in the stated direction."""

import re
from collections.abc import Sequence

from codeloupe.evidence import Symbol
from codeloupe.graph.model import bare_name, qualified_name
from codeloupe.reading.filetypes import file_type
from codeloupe.text.comments import split_comments
from codeloupe.text.markdown import code_span
from codeloupe.text.tokens import whole_word
from codeloupe.text.wording import some_of
from codeloupe.tools.symbols import FUNCTION_KINDS
from codeloupe.tools.value_readers import VALUE_KINDS
from codeloupe.verification.checks.relation_parser import Relation, stated_calls, stated_inheritance
from codeloupe.verification.claims import NAME, Claim, Mention
from codeloupe.verification.evidence import Evidence, Problem
from codeloupe.verification.vocabulary import CONDITION

_BY_SHAPE = ("go", "python", "ruby", "javascript", "typescript", "tsx")
_ROOTS = ("Exception", "BaseException", "Object", "object", "Error", "Throwable")
# A string of several words or a path names no function, unless code is interpolated in it.
_MESSAGE = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\\n]){0,500}+\1""")
_INDIRECTLY = re.compile(r"indirect|eventual|ultimate|in turn|through|via|under the hood")
_ONLY_A_RELATION = re.compile(
    rf"{NAME} (?:(?:calls|invokes) {NAME}(?:(?:,|,? and) {NAME})*|(?P<passive>is called by) {NAME}"
    rf"|(?P<derives>extends|inherits from|derives from|subclasses|is a subclass of) {NAME})\.?"
)
_LONGEST_DETOUR = 3
_MOST_MEANINGS = 8


def wrong_call(claim: Claim, evidence: Evidence) -> Problem | None:
    for stated in stated_calls(claim, {symbol.name for symbol in evidence.symbols}):
        defined = [symbol for doer in stated.doers for symbol in _definitions(doer, evidence)]
        if callers := [symbol for symbol in defined if symbol.kind not in VALUE_KINDS]:
            reason = _against_call(stated, callers, claim, evidence)
        else:  # a function that was made by another has no body, but its callers can be seen
            is_open = stated.plainly and not stated.is_denied and defined
            unnamed = is_open and not any(_names(s, stated.target.last, evidence) for s in defined)
            reason = _reversed(stated, evidence) if unnamed else ""
        if reason:
            return Problem(reason)
    return None


def wrong_inheritance(claim: Claim, evidence: Evidence) -> Problem | None:
    for stated in stated_inheritance(claim, {symbol.name for symbol in evidence.symbols}):
        child, base = stated.doers[0], stated.target
        children = _types(child, evidence)
        derives = any(_derives(symbol, base.last, evidence) for symbol in children)
        if stated.is_denied:
            if derives:
                return Problem(f"{child} does derive from {base}")
        elif derives:
            continue
        elif any(_derives(symbol, child.last, evidence) for symbol in _types(base, evidence)):
            return Problem(f"it is the other way round: {base} derives from {child}")
        elif children and not _may_derive(children[0], stated, evidence):
            header = code_span(children[0].signature)
            return Problem(f"{child} does not derive from {base}: it is declared as {header}")
    return None


def is_stated_relation(claim: Claim, evidence: Evidence) -> bool:
    """Whether it only states a call or a base type, which the graph has on the cited lines."""
    if not (found := _ONLY_A_RELATION.fullmatch(claim.shape)):
        return False
    doer, *targets = claim.within(claim.shape)
    if found["passive"]:
        doer, targets = targets[0], [doer]
    cited = [symbol for symbol in _definitions(doer, evidence) if symbol in evidence.symbols]
    has_relation = _derives_in_graph if found["derives"] else _calls_on_cited_lines
    return len(cited) == 1 and all(has_relation(cited[0], name, evidence) for name in targets)


def _calls_on_cited_lines(caller: Symbol, name: Mention, evidence: Evidence) -> bool:
    graph = evidence.sources.graph(caller.source)
    cited = [part.excerpt for part in evidence.parts if part.excerpt.overlaps(caller)]
    return any(
        place.start_line <= call.line <= place.end_line and not call.possible
        for reached in graph.callees(caller.id, possible=False)
        if _is_named(reached.id, name)
        for call in graph.calls_between(caller.id, reached.id)
        for place in cited
    )


def _derives_in_graph(child: Symbol, name: Mention, evidence: Evidence) -> bool:
    bases = evidence.sources.graph(child.source).inheritance_tree(child.id).bases
    return any(_is_named(base.id, name) for base in bases)


def _is_named(symbol: str, name: Mention) -> bool:
    return qualified_name(symbol).split(".")[-len(name.parts) :] == name.parts


def _against_call(
    stated: Relation, callers: Sequence[Symbol], claim: Claim, evidence: Evidence
) -> str:
    """The graph misses calls, so only the text of the caller's body can refute one."""
    caller, callee = stated.doers[0], stated.target
    if stated.is_denied:
        is_absolute = stated.plainly and not CONDITION.search(claim.shape)
        call = re.compile(rf"{whole_word(callee.last)}\(")
        called = any(call.search(_body(symbol, evidence)) for symbol in callers)
        return f"{caller} does call {callee}" if is_absolute and called else ""
    if any(_names(symbol, callee.last, evidence) for symbol in callers):
        return ""
    if not stated.plainly and not _functions(callee, evidence):
        return ""
    steps = _steps(callers, callee.last, evidence)
    if steps != 1 and (reason := _reversed(stated, evidence)):
        return reason
    # A third name in the sentence may be the function in between.
    is_direct = stated.plainly and not _INDIRECTLY.search(claim.shape)
    allowed = _LONGEST_DETOUR if not is_direct else 2 if len(claim.names) > 2 else 1
    if steps:
        return "" if steps <= allowed else f"{caller} reaches {callee} only through other calls"
    reached = evidence.sources.graph(callers[0].source).callees(callers[0].id, possible=False)
    known = some_of(list(dict.fromkeys(code_span(r.call.name) for r in reached)), 5)
    return f"the body of {caller} does not call {callee}" + (f"; it calls {known}" if known else "")


def _reversed(stated: Relation, evidence: Evidence) -> str:
    caller, callee = stated.doers[0], stated.target
    if any(_names(symbol, caller.last, evidence) for symbol in _functions(callee, evidence)):
        return f"it is the other way round: {callee} calls {caller}"
    return ""


def _functions(name: Mention, evidence: Evidence) -> list[Symbol]:
    return [symbol for symbol in _definitions(name, evidence) if symbol.kind in FUNCTION_KINDS]


def _steps(callers: Sequence[Symbol], name: str, evidence: Evidence) -> int:
    """The fewest calls that lead to a name, or 0 if the graph knows of none."""
    depths = (
        reached.depth
        for symbol in callers
        for reached in evidence.sources.graph(symbol.source).callees(symbol.id, _LONGEST_DETOUR)
        if name in (bare_name(reached.id), reached.call.name)
    )
    return min(depths, default=0)


def _definitions(name: Mention, evidence: Evidence) -> list[Symbol]:
    """Those in the evidence if there are any, then those of its files, then any."""
    in_files = [s for part in evidence.parts for s in evidence.sources.symbols(part.excerpt)]
    owner = "".join(name.parts[-2:-1]).casefold()
    named = [s for s in in_files if s.name == name.last]
    owned = [s for s in named if owner in s.qualified.casefold().split(".")]
    if owner and not owned and (elsewhere := evidence.sources.definitions(".".join(name.parts))):
        return elsewhere
    nearest = [s for s in owned or named if s in evidence.symbols] or owned or named
    return nearest or ([] if owner else evidence.sources.definitions(name.last))[:_MOST_MEANINGS]


def _types(name: Mention, evidence: Evidence) -> list[Symbol]:
    others = (*FUNCTION_KINDS, *VALUE_KINDS)
    return [symbol for symbol in _definitions(name, evidence) if symbol.kind not in others]


def _body(symbol: Symbol, evidence: Evidence) -> str:
    """A definition's code without its comments, its message strings and its own name."""
    text = "\n".join(evidence.sources.lines(symbol)[symbol.start_line - 1 : symbol.end_line])
    lines = split_comments(text, file_type(symbol.path).name, symbol.start_line)
    code = "\n".join(line.code for line in lines)
    code = _MESSAGE.sub(lambda s: s[0] if re.fullmatch(r".\w+.|.*[{$].*", s[0]) else '""', code)
    return re.sub(whole_word(symbol.name), "", code, count=1)


def _names(symbol: Symbol, name: str, evidence: Evidence) -> bool:
    return bool(re.search(whole_word(name), _body(symbol, evidence)))


def _derives(child: Symbol, base: str, evidence: Evidence) -> bool:
    ancestors = evidence.sources.graph(child.source).inheritance_tree(child.id).bases
    names = [bare_name(ancestor.id) for ancestor in ancestors]
    # A base from outside the source is in no graph, only in the headers.
    headers = [child, *(s for name in names for s in evidence.sources.definitions(name))]
    return base in names or any(
        re.search(whole_word(base), header.signature.partition(header.name)[2])
        for header in headers
    )


def _may_derive(child: Symbol, stated: Relation, evidence: Evidence) -> bool:
    """Whether it may derive structurally, outside its header, or through an unindexed base."""
    if stated.plainly and file_type(child.path).name in _BY_SHAPE:
        return True
    base, own = whole_word(stated.target.last), whole_word(child.name)
    joining = r"\b(?:impl|inherits|setPrototypeOf|extension|create|register)\b"
    for line in evidence.code.split("\n"):
        if re.search(base, line) and re.search(own, line) and re.search(joining, line):
            return True
    mixed_in = rf"(?m)^\s*(?:(?:include|extend|use) |\*|#\[derive.*)?(?:\w+\.)?{base}(?:;?$|[,)])"
    return bool(re.search(mixed_in, _body(child, evidence))) or stated.target.last in _ROOTS
