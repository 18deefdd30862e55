"""A check that each value in a claim is the one that the code assigns to that name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.text.markdown import code_span
from codeloupe.text.quantities import find_quantities, quantities_in_code
from codeloupe.text.tokens import pieces, stem
from codeloupe.verification.checks.quantities import claimed_quantities
from codeloupe.verification.claims import CONSTANTS, NAME, VALUE, Claim, Kind, Mention
from codeloupe.verification.evidence import Evidence, Problem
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
_SUPPOSED = re.compile(r"\b(?:not|setting|passing|pass|set|given|using)\b|^(?:with|for) ")
_ONLY_A_VALUE = re.compile(
    rf"(?:the )?({NAME})(?: constant)? (?:is|is set to|equals|=|defaults to) ({VALUE})\.?"
)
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
            in_code = quantities_in_code(f"{self.name} = {self.value}")
            spelled = (q for q in find_quantities(self.value) if q.dimension or not in_code)
            return any(map(claimed.quantity.agrees_with, (*in_code, *spelled)))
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
        is_default = bool(_BY_DEFAULT.search(claim.shape))
        if value in claim.asserted and (rival := _described(clause, value, bindings, is_default)):
            return Problem(f"in the cited code {rival}, not {value}")
    return _wrong_amount(claim, evidence, bindings) or _wrong_switch(claim, bindings)


def is_stated_value(claim: Claim, evidence: Evidence) -> bool:
    """Whether it only gives a name the one literal that the cited code gives it."""
    if not (found := _ONLY_A_VALUE.fullmatch(claim.shape)):
        return False
    name, value = claim.within(found[1] + found[2])
    own = [binding for binding in _bindings(evidence.code) if binding.name == name.text]
    if len(own) != 1 or not own[0].is_literal:
        return False
    return own[0].value.strip("\"'`").replace("_", "") == re.sub("[,_]", "", value.text)


def _wrong_amount(claim: Claim, evidence: Evidence, bindings: list[Binding]) -> Problem | None:
    """Compare "eight digits" with the one constant that is named for digits."""
    for mention, claimed in claimed_quantities(claim):
        named = [b for b in bindings if b.value.isdigit() and b.name.isupper()]
        named = [b for b in named if stem("".join(pieces(b.name)[-1:])) in claimed.nouns]
        in_code = quantities_in_code(evidence.code)
        if len(named) == 1 and not any(map(claimed.quantity.agrees_with, in_code)):
            return Problem(f"in the cited code {named[0]}, not {mention}")
    return None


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


def _given(claim: Claim) -> Iterator[tuple[Mention, Mention]]:
    for found in (*_GIVEN.finditer(claim.shape), *_SWITCHED.finditer(claim.shape)):
        before = re.split("[,;] ", claim.shape[: found.start()])[-1]
        if CONDITION.search(before) or _SUPPOSED.search(before):
            continue
        names = [name for name in claim.within(found["names"]) if name.kind is Kind.NAME]
        if found.re is _GIVEN and not re.search(r"\b(?:are|both|all|default)\b", found["link"]):
            names = names[-1:]
        switch = Mention(Kind.CONSTANT, "false" if found["value"] in _OFF else "true")
        value = next(iter(claim.within(found["value"])), switch)
        if value is switch or value in claim.asserted:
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
