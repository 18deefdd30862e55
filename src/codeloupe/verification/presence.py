"""Whether the names, strings, numbers and dates of a sentence are in its evidence."""

import re
from collections.abc import Iterator

from codeloupe.graph.model import bare_name, symbol_id
from codeloupe.text.markdown import code_span
from codeloupe.text.tokens import fold, stem
from codeloupe.verification.claims import CONSTANTS, Claim, Kind, Mention
from codeloupe.verification.evidence import Ground, Grounds, Problem
from codeloupe.verification.quantities import Quantity, implied_by_code, quantities

# SHA256, RSA, and a capitalised word in mid-sentence, such as Redis or April.
_PROPER_NAME = re.compile(
    r"\b(?:[A-Za-z]++\d\w*|[A-Z]++-\d+|[A-Z]{3,}+(?=s?\b)|(?<=[a-z,\d] )[A-Z][a-z]{2,})"
)
_EVERYDAY_NAMES = frozenset(
    """api array bool boolean cli dict float html http https int javascript json list new object
    pdf php python rfp rfq rust self sql str string this tuple typescript uri url
    java ruby node prototype""".split()  # noqa: SIM905
) | frozenset(CONSTANTS)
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


def absent(claim: Claim, grounds: Grounds) -> Problem | None:
    missing = [str(mention) for mention in claim.mentions if not _has(grounds, mention, claim)]
    missing += [
        code_span(name) for name in _PROPER_NAME.findall(claim.plain) if not _knows(grounds, name)
    ]
    if not missing:
        return None
    listed = ", ".join(list(dict.fromkeys(missing))[:_LISTED])
    return Problem(f"the cited text does not have {listed}", contradicts=False)


def running(text: str) -> str:
    """Only the words, so that a phrase is found whatever its case, quotes and line breaks."""
    return " ".join(["", *re.findall(r"\w+", fold(text).casefold()), ""])


def _has(grounds: Grounds, mention: Mention, claim: Claim) -> bool:
    match mention.kind:
        case Kind.NAME:
            may_be_a_product = not mention.is_marked and not _ERROR.search(mention.text)
            return _has_name(grounds, mention) or (
                may_be_a_product and _knows(grounds, mention.text)
            )
        case Kind.FILE:
            return _has_file(grounds, mention)
        case Kind.EXPRESSION:
            return _has_expression(grounds, mention, claim)
        case Kind.STRING if all(part.is_code for part in grounds.parts):
            return _has_literal(grounds, mention.text, claim)
        case Kind.STRING | Kind.WORDING:
            return _has_wording(grounds.text, mention.text)
        case Kind.QUANTITY if mention.quantity:
            return has_quantity(grounds, mention.quantity, claim)
        case _:
            return True  # a comparison is true or false without spelling either


def _has_file(grounds: Grounds, file: Mention) -> bool:
    name, text = file.text.rpartition("/")[2].casefold(), grounds.text.casefold()
    module, _, extension = map(re.escape, name.rpartition("."))
    imported = rf"(?:import|from|require|use|include)\b.{{0,80}}\b{module}\b"
    # `reply.json` looks like a file, and is a method.
    is_member = re.search(rf"\.{extension}\b(?![\"'`])", grounds.code) or any(
        symbol.name == file.last for symbol in grounds.symbols
    )
    return name in text or bool(is_member or re.search(imported, text))


def _has_literal(grounds: Grounds, string: str, claim: Claim) -> bool:
    """A one-word string must be a whole literal, since such a word is in many a message."""
    literals = [found[0] for found in _LITERAL.finditer(grounds.text)]
    if not literals:
        return _has_wording(grounds.text, string)
    if string.isalnum() and not _PARTLY.search(claim.shape):
        spelled = (re.sub(r"\\.|[$#]?\{\w*\}|%\w", " ", literal) for literal in literals)
        return running(string) in map(running, spelled) or any(
            running(string) in running(sentence) for sentence in grounds.prose
        )
    return _has_wording("\n".join([*literals, *grounds.prose]), string)


def _has_name(grounds: Grounds, name: Mention) -> bool:
    *owners, last = (part.casefold() for part in name.parts)
    if last not in grounds.words and last not in _EVERYDAY_NAMES:
        return last in _linked_names(grounds)
    return all(
        owner in grounds.words or owner in _EVERYDAY_NAMES or grounds.sources.spells(owner)
        for owner in owners
    )


def _linked_names(grounds: Grounds) -> set[str]:
    """A constructor, an alias or a base type may be reached without being spelled."""
    return {name.casefold() for part in grounds.parts for name in _links_of(part, grounds)}


def _links_of(part: Ground, grounds: Grounds) -> Iterator[str]:
    if part.is_code and part.file_lines:
        excerpt, graph = part.excerpt, grounds.sources.graph(part.excerpt.source)
        for symbol in part.symbols:
            yield from (bare_name(base.id) for base in graph.inheritance_tree(symbol.id).bases)
        for caller in (*(symbol.id for symbol in part.symbols), symbol_id(excerpt.path)):
            for reached in graph.callees(caller):
                lines = (call.line for call in graph.calls_between(caller, reached.id))
                if any(excerpt.start_line <= line <= excerpt.end_line for line in lines):
                    yield bare_name(reached.id)


def _has_expression(grounds: Grounds, expression: Mention, claim: Claim) -> bool:
    if re.fullmatch(r"[\w./+-]+", expression.text):  # a header, a flag or a media type
        spelled = running(expression.text)
        joined = spelled.replace(" ", "")
        return spelled in running(grounds.text.replace("_", " ")) or (
            spelled in running(grounds.text) or joined in grounds.words
        )
    if status := _HTTP_STATUS.fullmatch(expression.text):
        return has_quantity(grounds, quantities(status[1])[0], claim)
    placeholders = re.sub(r"<\w+>|\{\w+\}", "", expression.text)
    said = {word.casefold() for word in re.findall(r"\w\w+|\d", placeholders)}
    return said <= grounds.words | _EVERYDAY_NAMES


def _has_wording(text: str, wording: str) -> bool:
    if not re.search(r"\w", wording):
        return wording.strip() in text
    pieces = re.split(r"\.\.\.|…|<\w+>", wording)
    texts = (running(text), running(re.sub(r"\\[nrt]", " ", text)))
    return all(any(running(piece) in text for text in texts) for piece in pieces if piece.strip())


def has_quantity(grounds: Grounds, claimed: Quantity, claim: Claim) -> bool:
    stated = quantities(grounds.text)
    if any(claimed.agrees_with(quantity) for quantity in stated):
        return True
    if claimed.is_spelled and not claimed.unit:
        # It mostly counts what the evidence lists, so only another count of the same refutes it.
        noun = _noun_after(claim.text, claim.text.find(claimed.text) + len(claimed.text))
        rivals = (q for q in stated if _noun_after(grounds.text, q.end) == noun)
        return not (claimed.value > 1 and noun and (any(rivals) or noun in _NEVER_LISTED))
    in_another_unit = any(q.value == claimed.value and q.unit for q in stated) and claimed.unit
    if claimed.days or in_another_unit:
        return False
    if (
        claimed.value == 1
        and claimed.unit
        and re.search(rf"\b(?:an?|per) {claimed.unit}", grounds.text)
    ):
        return True
    in_words = " ".join(re.findall(r"(?<=[A-Za-z.-])\d+", grounds.text))
    return any(
        map(claimed.agrees_with, implied_by_code(grounds.text if grounds.is_code else in_words))
    )


def _noun_after(text: str, at: int) -> str:
    found = re.match(r"\)?[ -]([a-z]{3,})", text[at : at + 40])
    return stem(found[1]) if found else ""


def _knows(grounds: Grounds, name: str) -> bool:
    """A product or a party may be named anywhere in a file of code, or throughout a document."""
    wanted = _squeezed(name).removesuffix("s")
    if name.casefold() in _EVERYDAY_NAMES or wanted in _squeezed(grounds.text):
        return True
    if name in _TIME_ZONES and re.search(_TIME_ZONES[name], grounds.text):
        return True
    initials = "".join(re.findall(r"\b[A-Z]", grounds.text))
    if name in initials or stem(name.casefold()) in grounds.terms:
        return True
    for part in () if re.search(r"\d", name) else grounds.parts:
        having = [
            wanted in _squeezed(text) for text in grounds.sources.pages(part.excerpt).values()
        ]
        if having and (having[0] or sum(having) >= _THROUGHOUT * len(having)):
            return True
    return False


def _squeezed(text: str) -> str:
    return re.sub(r"[-_ ]", "", text).casefold()  # so that SHA-256 has SHA256
