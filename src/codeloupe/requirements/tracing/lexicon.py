"""What is known about a word: its spellings, and whether code tends to spell it out."""

import functools
import re
from pathlib import Path

from codeloupe.requirements.tracing.foreign import SMALL_WORDS
from codeloupe.text.tokens import STOP_WORDS, stem

NAMING_FILE = Path(__file__).with_name("naming.txt")
_USUAL_NAMING = 0.3
"""For a word that `naming.txt` does not list, which is most often a word of the user's trade."""

FILLER = STOP_WORDS.union(SMALL_WORDS) | frozenset(
    """ability able above according across actor actors after again against all allow allows already
    also always among another anyone appropriate automatically based because before being below
    between both cannot capability capable case certain condition conditions described description
    developer developers each either enable ensure entry etc even every exit flow flows following
    framework further give given has however including instead least less let library may might
    more most need needs neither never no nor not offer once one only other others over own
    participating per platform possible postcondition postconditions precondition preconditions
    product provide provides quality rather required requirement requirements same several software
    solution still subflow subflows support supports system therefore through tool toolkit under
    unless until upon use used uses using via whatever whenever whereas whoever within without
    yet""".split()  # noqa: SIM905
)
"""The words of specifications as such."""

# How a use case tells of any dialogue between a person and a system.
_NARRATION = """
activate access alternative archive ask button cancel choose click confirm confirmation data display
enter event feature fill form function functionality information initialized initiated main name
notify operation press screen select show step sub submit successful user verify
utente clicca pulsante mostra visualizza seleziona sceglie compila conferma dati schermata
benutzer anwender nutzer klickt wahlt zeigt bestatigt formular daten eingabe
utilisateur clique bouton affiche choisit saisit confirme formulaire donnees
usuario pulsa boton muestra selecciona introduce confirma formulario datos clica exibe dados
"""

EVERYDAY_ACRONYMS = frozenset("api apis url urls http id ids ui ip it os ok us".split())  # noqa: SIM905

_BRITISH = (
    (re.compile(r"(?<=\w{3})([iy])s(?=(?:e|es|ed|er|ing|able|ation|ations)$)"), r"\1z"),
    (re.compile(r"(?<=\w{3})our(?=(?:s|ed|ing|ite|ites)?$)"), "or"),
    (re.compile(r"(?<=\w{3})ogue(?=s?$)"), "og"),
    (re.compile(r"(?<=\w{3})ence(?=s?$)"), "ense"),
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in """shown:show sent:send kept:keep found:find written:write chosen:choose built:build
    held:hold hidden:hide taken:take made:make drawn:draw thrown:throw paid:pay sold:sell bought:buy
    lost:lose begun:begin frozen:freeze forgotten:forget withdrawn:withdraw overridden:override
    overwritten:overwrite bound:bind caught:catch children:child indices:index""".split()  # noqa: SIM905
)
_ABLE = re.compile(r"(?<=\w{3})[ai]ble$")


def spellings(word: str) -> frozenset[str]:
    """The stems of a lower-case word: as it is, in its plain form and in American spelling."""
    forms = {word, _IRREGULAR.get(word, word)}
    forms |= {pattern.sub(american, word) for pattern, american in _BRITISH}
    if (verb := _ABLE.sub("", word)) != word:
        forms |= {verb, f"{verb}e", f"{verb}ed"}
    return frozenset(map(stem, forms))


def is_filler(word: str) -> bool:
    """In capitals, a small foreign word is an acronym, such as AI or MIT."""
    return word.lower() in FILLER and not (word.isupper() and word.lower() in SMALL_WORDS)


def is_narration(stems: frozenset[str]) -> bool:
    return not stems.isdisjoint(_narration())


def is_common(stems: frozenset[str]) -> bool:
    return not stems.isdisjoint(_naming())


def naming(stems: frozenset[str]) -> float:
    """How often code that is described with this word also has it in a name or a string."""
    table = _naming()
    return max((table[one] for one in stems if one in table), default=_USUAL_NAMING)


@functools.cache
def _narration() -> frozenset[str]:
    return frozenset(map(stem, _NARRATION.split()))


@functools.cache
def _naming() -> dict[str, float]:
    lines = NAMING_FILE.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {one: float(share) for share, *stems in rows for one in stems}
