"""A rule that a claim's names, strings, numbers and dates are all in its evidence."""

import re
from collections.abc import Iterator
from http import HTTPStatus

from codeloupe.graph.model import bare_name, symbol_id
from codeloupe.text.markdown import code_span
from codeloupe.text.quantities import Quantity, find_quantities, numbers_in_code
from codeloupe.text.tokens import fold, stem
from codeloupe.text.words import word_set
from codeloupe.verification.claims import CONSTANTS, Claim, Kind, Mention
from codeloupe.verification.evidence import CitedText, Evidence, Problem

# SHA256, RSA, and a capitalised word in mid-sentence, such as Redis or April.
_PROPER_NAME = re.compile(
    r"\b(?:[A-Za-z]++\d\w*|[A-Z]++-\d+|[A-Z]{3,}+(?=s?\b)|(?<=[a-z,\d] )[A-Z][a-z]{2,})"
)
_EVERYDAY_NAMES = word_set("everyday_names") | frozenset(CONSTANTS)
_LITERAL = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\\n]){0,500}+\1""")
_PARTLY = re.compile(r"contain|includ|mention|start|begin|end|prefix|suffix|word")
_HTTP_STATUS = re.compile(r"(?:HTTP )?([1-5]\d\d)(?: [A-Z][A-Za-z]+){0,4}")
_TIME_ZONES = {
    zone: rf"\b{zone[0]}[SD]?T\b" for zone in ("Eastern", "Central", "Mountain", "Pacific")
}
_ERROR = re.compile(r"(?:Error|Exception)$")
_NEVER_LISTED = frozenset(map(stem, ("times", "attempts", "retries")))
_THROUGHOUT = 0.25  # a name on this share of the pages is what the whole document is about
_LISTED = 3


def missing_mention(claim: Claim, evidence: Evidence) -> Problem | None:
    missing = [str(mention) for mention in claim.mentions if not _has(evidence, mention, claim)]
    missing += [
        code_span(name) for name in _PROPER_NAME.findall(claim.plain) if not _knows(evidence, name)
    ]
    if not missing:
        return None
    listed = ", ".join(list(dict.fromkeys(missing))[:_LISTED])
    return Problem(f"the cited text does not have {listed}", contradicts=False)


def bare_words(text: str) -> str:
    """Only the words, so that a phrase is found whatever its case, quotes and line breaks."""
    return " ".join(["", *re.findall(r"\w+", fold(text).casefold()), ""])


def _has(evidence: Evidence, mention: Mention, claim: Claim) -> bool:
    match mention.kind:
        case Kind.NAME:
            may_be_a_product = not mention.is_marked and not _ERROR.search(mention.text)
            return _has_name(evidence, mention) or (
                may_be_a_product and _knows(evidence, mention.text)
            )
        case Kind.FILE:
            return _has_file(evidence, mention)
        case Kind.EXPRESSION:
            return _has_expression(evidence, mention, claim)
        case Kind.STRING if all(part.is_code for part in evidence.parts):
            return _has_literal(evidence, mention.text, claim)
        case Kind.STRING | Kind.WORDING:
            return _has_wording(evidence.text, mention.text)
        case Kind.QUANTITY if mention.quantity:
            return has_quantity(evidence, mention.quantity, claim)
        case _:
            return True  # a comparison is true or false without spelling either


def _has_file(evidence: Evidence, file: Mention) -> bool:
    name, text = file.text.rpartition("/")[2].casefold(), evidence.text.casefold()
    module, _, extension = map(re.escape, name.rpartition("."))
    imported = rf"(?:import|from|require|use|include)\b.{{0,80}}\b{module}\b"
    # `reply.json` looks like a file, and is a method.
    is_member = re.search(rf"\.{extension}\b(?![\"'`])", evidence.code) or any(
        symbol.name == file.last for symbol in evidence.symbols
    )
    return name in text or bool(is_member or re.search(imported, text))


def _has_literal(evidence: Evidence, string: str, claim: Claim) -> bool:
    """A one-word string must be a whole literal, since such a word is in many a message."""
    literals = [found[0] for found in _LITERAL.finditer(evidence.text)]
    if not literals:
        return _has_wording(evidence.text, string)
    if string.isalnum() and not _PARTLY.search(claim.shape):
        spelled = (re.sub(r"\\.|[$#]?\{\w*\}|%\w", " ", literal) for literal in literals)
        return bare_words(string) in map(bare_words, spelled) or any(
            bare_words(string) in bare_words(sentence) for sentence in evidence.prose
        )
    return _has_wording("\n".join([*literals, *evidence.prose]), string)


def _has_name(evidence: Evidence, name: Mention) -> bool:
    *owners, last = (part.casefold() for part in name.parts)
    if last not in evidence.words and last not in _EVERYDAY_NAMES:
        return last in _linked_names(evidence)
    return all(
        owner in evidence.words or owner in _EVERYDAY_NAMES or evidence.sources.spells(owner)
        for owner in owners
    )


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


def _has_expression(evidence: Evidence, expression: Mention, claim: Claim) -> bool:
    if re.fullmatch(r"[\w./+-]+", expression.text):  # a header, a flag or a media type
        spelled = bare_words(expression.text)
        joined = spelled.replace(" ", "")
        return spelled in bare_words(evidence.text.replace("_", " ")) or (
            spelled in bare_words(evidence.text) or joined in evidence.words
        )
    if status := _HTTP_STATUS.fullmatch(expression.text):
        return has_quantity(evidence, find_quantities(status[1])[0], claim)
    placeholders = re.sub(r"<\w+>|\{\w+\}", "", expression.text)
    said = {word.casefold() for word in re.findall(r"\w\w+|\d", placeholders)}
    return said <= evidence.words | _EVERYDAY_NAMES


def _has_wording(text: str, wording: str) -> bool:
    if not re.search(r"\w", wording):
        return wording.strip() in text
    pieces = re.split(r"\.\.\.|…|<\w+>", wording)
    texts = (bare_words(text), bare_words(re.sub(r"\\[nrt]", " ", text)))
    return all(
        any(bare_words(piece) in text for text in texts) for piece in pieces if piece.strip()
    )


def has_quantity(evidence: Evidence, claimed: Quantity, claim: Claim) -> bool:
    stated = find_quantities(evidence.text)
    if any(claimed.agrees_with(quantity) for quantity in stated):
        return True
    if claimed.is_spelled and not claimed.unit:
        # It mostly counts what the evidence lists, so only another count of the same refutes it.
        noun = _noun_after(claim.text, claim.text.find(claimed.text) + len(claimed.text))
        rivals = (q for q in stated if _noun_after(evidence.text, q.end) == noun)
        return not (claimed.value > 1 and noun and (any(rivals) or noun in _NEVER_LISTED))
    in_another_unit = any(q.value == claimed.value and q.unit for q in stated) and claimed.unit
    if claimed.days or in_another_unit:
        return False
    if (
        claimed.value == 1
        and claimed.unit
        and re.search(rf"\b(?:an?|per) {claimed.unit}", evidence.text)
    ):
        return True
    in_words = " ".join(re.findall(r"(?<=[A-Za-z.-])\d+", evidence.text))
    return any(
        map(claimed.agrees_with, implied_by_code(evidence.text if evidence.is_code else in_words))
    )


def implied_by_code(code: str) -> list[Quantity]:
    """Numbers that code states without spelling them: products, bounds and HTTP statuses."""
    values = numbers_in_code(code) | set(map(int, re.findall(r"\d{1,30}", code)))
    for sign, bound in re.findall(r"(?<![<>=-])([<>]=?) ?(\d{1,12})\b", code):
        values.add(int(bound) + (-1 if sign in ("<", ">=") else 1))
    squeezed = code.replace("_", "").casefold()
    for status in HTTPStatus:
        name = status.name.replace("_", "").casefold()
        if re.search(rf"(?:status|codes?|http)(?:\.|::)?{name}", squeezed):
            values.add(status.value)
    return [Quantity(str(value), 0, 0, value) for value in values]


def _noun_after(text: str, at: int) -> str:
    found = re.match(r"\)?[ -]([a-z]{3,})", text[at : at + 40])
    return stem(found[1]) if found else ""


def _knows(evidence: Evidence, name: str) -> bool:
    """A product or a party may be named anywhere in a file of code, or throughout a document."""
    wanted = _squeezed(name).removesuffix("s")
    if name.casefold() in _EVERYDAY_NAMES or wanted in _squeezed(evidence.text):
        return True
    if name in _TIME_ZONES and re.search(_TIME_ZONES[name], evidence.text):
        return True
    initials = "".join(re.findall(r"\b[A-Z]", evidence.text))
    if name in initials or stem(name.casefold()) in evidence.terms:
        return True
    for part in () if re.search(r"\d", name) else evidence.parts:
        having = [
            wanted in _squeezed(text) for text in evidence.sources.pages(part.excerpt).values()
        ]
        if having and (having[0] or sum(having) >= _THROUGHOUT * len(having)):
            return True
    return False


def _squeezed(text: str) -> str:
    return re.sub(r"[-_ ]", "", text).casefold()  # so that SHA-256 has SHA256
