"""Checks of the names, files and strings in a claim."""

import builtins
import re
from collections.abc import Iterator

from codeloupe.graph.model import bare_name, symbol_id
from codeloupe.text.markdown import code_span
from codeloupe.text.tokens import fold
from codeloupe.text.words import word_set
from codeloupe.verification.claims import CONSTANTS, Claim, Kind, Mention
from codeloupe.verification.evidence import CitedText, Evidence, Problem

_EVERYDAY = word_set("everyday_names") | {*CONSTANTS, *map(str.casefold, dir(builtins))}
_LITERAL = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\\n]){0,500}+\1""")
_PLACEHOLDER = re.compile(r"<\w+>|\{\w+\}|\.\.\.|…")
_HYPHENATED = re.compile(r"-{0,2}[A-Za-z]\w*(?:-\w+)+|--\w+")  # a header or a flag
_NUMBERED_NAME = re.compile(r"\b([A-Z]{2,})-?(\d+)\b")  # SHA-256, UTF8
_ERROR = re.compile(r"(?:Error|Exception)$")
_SHORTEST_QUOTATION = 4  # words; fewer in quotation marks may be a term that the writer coined
_LISTED = 3


def unknown_name(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a name that is in no source. One that belongs to a library is not looked for."""
    unknown = [
        mention
        for mention in _identifiers(claim)
        if not has_mention(evidence, mention) and _is_unknown(mention, evidence)
    ]
    return Problem(f"no source has {_listed(unknown)}", contradicts=False) if unknown else None


def wrong_place(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim about definitions of the source that the cited text does not name at all."""
    named = [name for name in _identifiers(claim) if name.last.casefold() not in _EVERYDAY]
    if any(has_mention(evidence, mention) for mention in named):
        return None
    defined = [name for name in named if evidence.sources.definitions(".".join(name.parts))]
    if not defined:
        return None
    return Problem(f"the cited text does not have {_listed(defined)}", contradicts=False)


def wrong_string(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a literal or a quotation that the evidence lacks, or SHA-512 for its SHA-256."""
    missing = [m for m in claim.asserted if _is_missing_string(m, evidence)]
    if missing:
        return Problem(f"the cited text does not have {_listed(missing)}", contradicts=False)
    for name in () if claim.is_hypothetical else _NUMBERED_NAME.finditer(claim.plain):
        pattern = rf"(?<![a-z]){name[1]}[-_ ]?(\d+)"
        rivals = {found[1]: found[0] for found in re.finditer(pattern, evidence.text, re.I)}
        if rivals and name[2] not in rivals:
            rival = code_span(next(iter(rivals.values())))
            return Problem(f"the cited text has {rival}, not {code_span(name[0])}")
    return None


def absent_names(claim: Claim, evidence: Evidence) -> list[Mention]:
    """The names that the evidence lacks, which may be right and defined elsewhere."""
    return [mention for mention in _identifiers(claim) if not has_mention(evidence, mention)]


def has_mention(evidence: Evidence, mention: Mention) -> bool:
    if mention.kind is Kind.FILE:
        return _has_file(evidence, mention)
    if mention.kind is Kind.NAME:
        last = mention.last.casefold()
        return last in evidence.words or last in _linked_names(evidence)
    said = _PLACEHOLDER.sub("", mention.text).casefold()
    return set(re.findall(r"[^\W\d]\w+", said)) <= evidence.words | _EVERYDAY


def _identifiers(claim: Claim) -> list[Mention]:
    """A word such as GitHub only looks like one, unless it is the name of an error."""
    return [
        mention
        for mention in claim.asserted
        if mention.kind in (Kind.NAME, Kind.FILE, Kind.EXPRESSION)
        and (mention.is_marked or _ERROR.search(mention.text))
    ]


def _is_unknown(mention: Mention, evidence: Evidence) -> bool:
    sources = evidence.sources
    if mention.kind is Kind.FILE:
        return not sources.has_file(mention.text) and not sources.spells(mention.parts[-2])
    if mention.kind is Kind.EXPRESSION:  # its variables may be the writer's own
        called = re.findall(r"(?<![\w.])([^\W\d]\w+)\(", mention.text)
        return any(n.casefold() not in _EVERYDAY and not sources.spells(n) for n in called)
    *owners, last = mention.parts
    is_outside = (
        owners and owners[0] not in ("self", "this") and not sources.definitions(owners[-1])
    )
    return not (last.casefold() in _EVERYDAY or is_outside or sources.spells(last))


def _is_missing_string(mention: Mention, evidence: Evidence) -> bool:
    literals = [found[0] for found in _LITERAL.finditer(evidence.text)] if evidence.is_code else []
    if mention.kind is Kind.STRING and literals:
        return not _has_wording("\n".join([*literals, *evidence.prose]), mention.text)
    is_quotation = len(mention.parts) >= _SHORTEST_QUOTATION or "://" in mention.text
    is_literal = (
        mention.kind is Kind.STRING
        or (mention.kind is Kind.WORDING and bool(literals or is_quotation))
        or (mention.kind is Kind.EXPRESSION and bool(_HYPHENATED.fullmatch(mention.text)))
    )
    # The cited lines may use a constant that is defined further up.
    files = ("\n".join(part.file_lines) for part in evidence.parts if part.is_code)
    return is_literal and not any(_has_wording(t, mention.text) for t in (evidence.text, *files))


def _has_wording(text: str, wording: str) -> bool:
    """Whatever its case, punctuation and line breaks."""
    if not re.search(r"\w", wording):
        return wording.strip() in text
    present = _spaced(re.sub(r"\\[nrt]", " ", text)) + _spaced(text)
    return all(
        _spaced(piece) in present or _spaced(piece).replace(" ", "") in present.split()
        for piece in _PLACEHOLDER.split(wording)
        if re.search(r"\w", piece)
    )


def _spaced(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", fold(text).casefold()), ""])


def _has_file(evidence: Evidence, file: Mention) -> bool:
    name, text = file.text.rpartition("/")[2].casefold(), evidence.text.casefold()
    module, _, extension = map(re.escape, name.rpartition("."))
    imported = rf"(?:import|from|require|use|include)\b.{{0,80}}\b{module}\b"
    # `reply.json` looks like a file, and is a method.
    is_member = re.search(rf"\.{extension}\b(?![\"'`])", evidence.code) or any(
        symbol.name == file.last for symbol in evidence.symbols
    )
    return name in text or bool(is_member or re.search(imported, text))


def _linked_names(evidence: Evidence) -> set[str]:
    """A constructor, an alias or a base type may be reached without being spelled."""
    return {name.casefold() for part in evidence.parts for name in _links_of(part, evidence)}


def _links_of(part: CitedText, evidence: Evidence) -> Iterator[str]:
    if part.is_code and part.file_lines:
        excerpt, graph = part.excerpt, evidence.sources.graph(part.excerpt.source)
        for symbol in part.symbols:
            yield from (bare_name(base.id) for base in graph.inheritance_tree(symbol.id).bases)
        for caller in (*(symbol.id for symbol in part.symbols), symbol_id(excerpt.path)):
            for reached in graph.callees(caller):
                lines = (call.line for call in graph.calls_between(caller, reached.id))
                if any(excerpt.start_line <= line <= excerpt.end_line for line in lines):
                    yield bare_name(reached.id)


def _listed(mentions: list[Mention]) -> str:
    return ", ".join(list(dict.fromkeys(map(str, mentions)))[:_LISTED])
