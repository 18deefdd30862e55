"""Rules that each value in a claim belongs to the thing that the claim assigns it to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.text.markdown import code_span
from codeloupe.text.quantities import Quantity, find_quantities
from codeloupe.text.tokens import pieces, stem
from codeloupe.verification.claims import CONSTANTS, NAME, VALUE, Claim, Kind, Mention
from codeloupe.verification.evidence import Evidence, Problem, quote_text
from codeloupe.verification.rules.mentions import has_quantity, implied_by_code
from codeloupe.verification.vocabulary import CONDITION, topic_terms

_LINK = (
    r"(?:is|are|both|all|defaults?|defaulting|to|set|of|by|the|an?|has|have|string|value|left|as|"
    r"equals?|starts?|at|initially|initiali[sz]ed|fixed|option|setting|parameter|argument|flag|"
    r"constant|attribute|property|field|turned|switched|named|[:=–(])"
)
_SWITCH = r"true|false|on|off|enabled|disabled"
_NAMES = rf"{NAME}(?:(?:,|,? and) {NAME}){{0,5}}"
_GIVEN = re.compile(
    rf"(?P<names>{_NAMES})(?: of {NAME})?(?P<link>(?: ?{_LINK}){{1,7}}) ?"
    rf"(?P<value>{VALUE}|(?:{_SWITCH})\b(?! (?:the|an?|each|every|[@#])))"
)
_SWITCHED = re.compile(
    rf"\b(?P<value>enables|disables|turns on|turns off) (?:the )?(?P<names>{_NAMES})"
)
_SWITCHED_BY_DEFAULT = re.compile(
    rf"(?:^|, | and | but )(?P<what>(?:[a-z]+ ){{1,4}}?)(?:is|are) (?:turned |switched )?"
    rf"(?P<value>{_SWITCH}) by default"
)
_SWITCH_WORDS = topic_terms("enable allow")
_OFF = ("false", "off", "disabled", "disables", "turns off")
_CLAUSE_EDGE = re.compile(r"[,;] | (?:and|but|while|whereas|or|with) ")
# `name = v`, `name: Type = v`, `name Type = v`, `"name": v`, `d["name"] = v` and `set("name", v)`
_BOUND = re.compile(
    r"""(?<![\w$])(?:\$?(?P<name>[A-Za-z_]\w{0,80}+)|(?<=\(["'])(?P<key>[\w .-]{1,60})(?=["'],))"""
    r"""(?=(?(key)["'],|(?:["']\]?)?(?:\??: ?[\w.|&<>\[\], ']{1,60}? =(?!=)"""
    r"""|(?: [\w.]{1,20})? *+(?::=|=>|=(?!=))| *+:(?!:))) *+(?P<value>[^\n]{1,200}))"""
)
_STRING = r"""[bru]?(?P<quote>["'`])(?P<string>(?:\\.|(?!(?P=quote))[^\\\n])*+)(?P=quote)"""
_STRINGS = re.compile(_STRING)
_VALUE_END = re.compile(rf"{_STRING}|[(\[{{]|[)\]}}]|[,;]")
_PURE = re.compile(rf"{_STRING}|-?\d[\w.]*|(?i:{'|'.join(CONSTANTS)})")
_AMOUNT = re.compile(
    r"(?:[\w.:]{1,40}\((?:\w{1,20}=)?)?\d[\d_ *<]*\)?"
)  # `seconds(30)`, `8 * 1024`
_FALLS_BACK = re.compile(r"(?:\|\||\?\?|\?:| or| else| :) -?\d[\w.]*$")  # `limit || 10`
_KEYWORDS = frozenset({"const", "let", "var", "val", "static", "final", "mut", "if", "else"})
_BY_DEFAULT = re.compile(
    r"default|unless (?:another|a different|told|overrid|you|one)|out of the box"
)


@dataclass(frozen=True)
class Binding:
    """A name in code, and what is assigned to it."""

    name: str
    value: str

    @property
    def is_literal(self) -> bool:
        return bool(_PURE.fullmatch(self.value))

    def holds(self, claimed: Mention) -> bool:
        if claimed.kind is Kind.CONSTANT:
            return CONSTANTS[claimed.text.casefold()] in self._constants
        if claimed.quantity:
            implied = implied_by_code(self.value) if not self.is_literal else []
            return any(map(claimed.quantity.agrees_with, (*find_quantities(self.value), *implied)))
        strings = [found["string"].casefold() for found in _STRINGS.finditer(self.value)]
        wanted = claimed.text.casefold()
        return wanted in strings or (not self.is_literal and wanted in self.value.casefold())

    def rivals(self, claimed: Mention) -> bool:
        """Whether it gives a value that could stand where the claimed one does."""
        if claimed.kind is Kind.CONSTANT:
            is_switch = CONSTANTS[claimed.text.casefold()] != "null"
            return self.is_literal or (is_switch and bool(self._constants - {"null"}))
        if claimed.quantity:
            return self.is_literal or bool(
                _AMOUNT.fullmatch(self.value) or _FALLS_BACK.search(self.value)
            )
        if claimed.kind is Kind.EXPRESSION:
            return bool(_STRINGS.fullmatch(self.value))
        return self.is_literal

    @property
    def _constants(self) -> set[str]:
        return {CONSTANTS[w] for w in re.findall(r"\w+", self.value.casefold()) if w in CONSTANTS}

    def __str__(self) -> str:
        return f"{code_span(self.name)} is {code_span(self.value)}"


def wrong_value(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim that gives a name another value than the code assigns to it."""
    bindings = list(_bindings(evidence.code))
    for name, value in _given(claim):
        own = [
            b for b in bindings if b.name.casefold() in (name.last.casefold(), name.text.casefold())
        ]
        rivals = [binding for binding in own if binding.rivals(value)]
        # `x=None` mostly stands for a default that the body fills in.
        is_filled_in = all(CONSTANTS.get(b.value.casefold()) == "null" for b in rivals) and len(
            own
        ) > len(rivals)
        if rivals and not is_filled_in and not any(binding.holds(value) for binding in own):
            return Problem(f"in the cited code {rivals[0]}, not {value}")
    for clause, value in _valued_clauses(claim):
        if rival := _described(clause, value, bindings, bool(_BY_DEFAULT.search(claim.shape))):
            return Problem(f"in the cited code {rival}, not {value}")
    return _wrong_switch(claim, bindings)


def _wrong_switch(claim: Claim, bindings: list[Binding]) -> Problem | None:
    """Compare a setting in words, as in "logging is on by default", with its constant."""
    for found in _SWITCHED_BY_DEFAULT.finditer(claim.shape):
        said = topic_terms(found["what"])
        named = [
            binding
            for binding in bindings
            if said and topic_terms(" ".join(pieces(binding.name))) - _SWITCH_WORDS == said
        ]
        wrong = "true" if found["value"] in _OFF else "false"
        values = {binding.value.casefold() for binding in named} & {"true", "false"}
        if values == {wrong} and not CONDITION.search(claim.shape):
            rival = next(binding for binding in named if binding.value.casefold() == wrong)
            return Problem(f"in the cited code {rival}")
    return None


def misplaced_quantity(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim whose number or date the document gives to something else."""
    sentences = [s for part in evidence.parts if not part.is_code for s in part.prose]
    stating = [(s, topic_terms(s), found) for s in sentences if (found := find_quantities(s))]
    for clause, value in _valued_clauses(claim):
        if not (claimed := value.quantity) or (claimed.is_spelled and not claimed.unit):
            continue
        about = topic_terms(clause)
        holders = [about & own for _, own, found in stating if any(map(claimed.agrees_with, found))]
        if not holders and has_quantity(evidence, claimed, claim):
            continue
        for sentence, own, found in stating:
            shared = about & own
            alike = [q for q in found if _dimension(q) == _dimension(claimed)]
            is_closer = all(
                held < shared and (len(shared - held) > 1 or (held and shared == about))
                for held in holders
            )
            if alike and is_closer and len(shared) >= max(2, len(about) / 2):
                said = quote_text(sentence, alike[0].text)
                return Problem(f"the cited text says {said}, not {value}")
    return None


def _dimension(quantity: Quantity) -> tuple[bool, bool]:
    return bool(quantity.days), bool(quantity.unit)


def _given(claim: Claim) -> Iterator[tuple[Mention, Mention]]:
    for found in (*_GIVEN.finditer(claim.shape), *_SWITCHED.finditer(claim.shape)):
        before = re.split("[,;] ", claim.shape[: found.start()])[-1]
        if CONDITION.search(before) or re.search(r"\b(?:not|setting|passing|pass|set)\b", before):
            continue
        names = [name for name in claim.within(found["names"]) if name.kind is Kind.NAME]
        if found.re is _GIVEN and not re.search(r"\b(?:are|both|all|default)\b", found["link"]):
            names = names[-1:]
        switch = Mention(Kind.CONSTANT, "false" if found["value"] in _OFF else "true")
        value = next(iter(claim.within(found["value"])), switch)
        yield from ((name, value) for name in names)


def _valued_clauses(claim: Claim) -> Iterator[tuple[str, Mention]]:
    """Each clause that has one value, without that value."""
    for clause in _CLAUSE_EDGE.split(claim.shape):
        values = [token for token in re.findall(VALUE, clause) if claim.spelled(token) != "one"]
        if len(values) == 1 and not CONDITION.search(clause.partition(values[0])[0]):
            yield claim.spelled(clause.replace(values[0], "")), claim.within(values[0])[0]


def _described(
    clause: str, value: Mention, bindings: list[Binding], is_default: bool
) -> Binding | None:
    """The binding whose name the clause says in words, if it does not have the value."""
    is_number = value.quantity and not value.quantity.is_spelled
    if not is_number and value.kind is not Kind.STRING:
        return None
    said = {stem(piece) for word in re.findall(r"\w+", clause) for piece in pieces(word)}

    def fit(binding: Binding) -> float:
        own = {stem(piece) for word in binding.name.split() for piece in pieces(word)} - {"default"}
        return len(own & said) if own <= said else len(own & said) - 0.5

    holders = [fit(binding) for binding in bindings if binding.holds(value)]
    rivals = [
        binding
        for binding in bindings
        if binding.is_literal
        and not binding.holds(value)
        and binding.value.casefold() not in CONSTANTS
        and bool(is_number) != bool(_STRINGS.fullmatch(binding.value))
    ]
    best = max(rivals, key=fit, default=None)
    if best is None or not (holders or is_default):
        return None
    return best if fit(best) >= max(1 if is_default else 2, max(holders, default=0) + 0.5) else None


def _bindings(code: str) -> Iterator[Binding]:
    for found in _BOUND.finditer(code):
        if found["name"] not in _KEYWORDS:
            yield Binding(found["name"] or found["key"], _first_value(found["value"]))


def _first_value(text: str) -> str:
    depth = 0
    for token in _VALUE_END.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth < 0 or (depth == 0 and token[0] in ",;"):
            return text[: token.start()].strip()
    return text.strip()
