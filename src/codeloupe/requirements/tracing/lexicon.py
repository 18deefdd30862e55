"""What is known about words: which ones code tends to spell out, and what else it calls them."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

from codeloupe.search.query import STOP_WORDS
from codeloupe.storage.terms import stem

NAMING_FILE = Path(__file__).with_name("naming.txt")
USUAL_NAMING = 0.3
"""For a word that `naming.txt` does not list, which is most often a word of the user's trade."""

_FOREIGN = frozenset(
    """al alla alle agli ai che con da dal dalla dei degli del della delle dell di gli il la le lo
    nel nella non ogni questo se si sono stato stata su sul sulla un una uno viene deve sistema
    als auf aus bei das dem den der des die ein eine einem einen einer eines er es fur im ist kann
    mit muss nach nicht oder sich sie sind soll und vom von werden wird zu zum zur
    au aux avec ce dans de doit du est et les ou par pas pour que qui sont sur une systeme
    debe el en las los para por sus y com deve dos em os um uma""".split()  # noqa: SIM905
)
"""The small words of Italian, German, French, Spanish and Portuguese."""
_LEAST_FOREIGN = 0.1

FILLER = STOP_WORDS.union(_FOREIGN) | frozenset(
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

# A specification's word, then what programmers write for it. Each line is one group. The last
# lines are for code and requirements that are not in the same language.
_SYNONYMS = """
delete remove erase purge discard drop destroy clear strip
create add new insert register
change modify edit update alter amend
show display print render view echo
save store persist keep write remember retain
read load parse
get obtain fetch retrieve
find search lookup locate
check validate verify
refuse reject deny forbid abort invalid
send deliver transmit dispatch emit publish post
answer respond response reply
choose select pick choice
start begin launch
stop halt terminate kill abort
cancel abandon abort
replace override substitute
combine merge join
convert transform coerce cast
serialise serialize dump marshal encode
execute run invoke
generate produce build make
collect gather capture
allocate assign claim
ask prompt
propose suggest
notify notice notification alert
warn warning
repeat retry
wait delay sleep pause
reuse cache
expire expiry expiration ttl lifetime
error failure fail exception fault crash panic
folder directory dir
customise customize custom
setting configuration configure configurable config option preference
option flag switch
duplicate identical
ancestor parent
environment env environ
address url uri addr
caller client
visitor user
password passwd pwd passphrase
credential auth
authenticate authentication auth login signin logon
authorise authorize authorisation authorization permission auth
administrator admin
certificate cert
signature sign signer hmac
encrypt encryption cipher aes fernet decrypt
hash digest checksum
compress compression gzip zlib deflate
mask redact
random rand shuffle
tls ssl https
database db sql
email mail smtp
phone telephone
message msg
language lang
maximum max limit cap
minimum min
size length len
number count num
duration elapsed latency
timestamp time date
identifier id uuid
argument arg
parameter param
command cmd cli
terminal console tty cli
application app
temporary temp tmp
documentation doc
attribute attr
reference ref
function func callback
callback hook listener
severity level
entry record item element
verb method
route endpoint
binary byte
text string str
image picture photo img
piece chunk
development debug troubleshooting
obsolete deprecated
parallel concurrent thread
previous prev
regex regexp pattern
mime mimetype contenttype
delete eliminate elimina cancella loschen loeschen supprimer eliminar borrar
insert inserisci inserimento aggiungi anlegen ajouter agregar insertar
update modifica aggiorna andern aendern bearbeiten modificar editar
view visualizza anzeigen afficher mostrar
search cerca ricerca suchen rechercher buscar
save salva speichern enregistrer guardar
list elenco lista
"""
# Mechanisms, which nobody builds without naming them. After a colon come other words for one.
_MECHANISMS = """
encrypt encryption decrypt: cipher aes fernet rsa kms
signature: sign signer hmac
hash checksum fingerprint: digest sha md5 crc bcrypt
revoke revocation: crl ocsp
mask redact anonymise pseudonymise obfuscate: scrub censor
sanitise: escape purify
throttle quota: ratelimit limiter
compress compression decompress: gzip zlib deflate zip brotli
cache: memoize lru
expire expiry: expiration ttl maxage deadline
retry: attempt backoff
backoff: retry delay
rotate: rollover
archive: zip tar
backup: dump snapshot
migrate migration: upgrade
deploy: helm terraform kubernetes
rollback undo: revert
replicate replica failover: fallback standby
synchronise: sync
deduplicate: dedup dedupe duplicate unique
paginate pagination: page offset cursor
schedule: cron timer periodic
queue: deque enqueue pending
translate: translation gettext ngettext lang
notify: notification notifier alert
subscribe unsubscribe: subscription subscriber listener
approve approval: review
authenticate: auth login credential
password: passwd pwd credential
certificate: cert tls ssl
database: db sql sqlite
email: mail smtp
random: rand shuffle randbelow randint urandom
sort: order
metric histogram telemetry: stats
chart: plot graph
invoice: bill
encode: encoder escape quote serialize
minify: uglify
parallel: thread concurrent pool worker
audit; consent; captcha; biometric; lockout; impersonate; vault; keychain; keyring; sandbox
firewall; antivirus; malware; virus; watermark; nonce; salt; bearer; preflight; allowlist
blacklist; whitelist; cookie; proxy; webhook; websocket; socket; push; poll; heartbeat; multipart
multiplex; idempotency; idempotent; transaction; shard; partition; cluster; snapshot; checkpoint
resume; watch; reload; batch; pool; lock; mutex; semaphore; priority; jitter; debounce
redirect; prefetch; offline; plugin; dashboard; thumbnail; barcode; clipboard
spreadsheet; wizard; bookmark; autocomplete; fuzzy; preview; drag; sitemap; seed
geocode; refund; payment; discount; tax; currency; reminder; escalate; timeout
wildcard: glob fnmatch
regex: regexp
timezone: tz zone
"""
_PHRASES = {
    "rate limit": "throttle",
    "roll back": "rollback",
    "roll over": "rotate",
    "back up": "backup",
    "sign in": "login",
    "log in": "login",
    "log on": "login",
    "sign out": "logout",
    "log out": "logout",
    "sign up": "register",
    "e mail": "email",
    "time limit": "timeout",
    "time out": "timeout",
    "time zone": "timezone",
    "media type": "mime",
    "character set": "charset",
    "regular expression": "regex",
    "unique identifier": "uuid",
    "command line": "cli",
    "operating system": "platform",
    "plug in": "plugin",
}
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
_ENDINGS = "a e i o as es os s en er n are ere ire ar ir ato ata ito ado ido ung azione imento"
_ENDING = re.compile(rf"(?<=\w{{4}})(?:{_ENDINGS.replace(' ', '|')})$")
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
    return word.lower() in FILLER and not (word.isupper() and word.lower() in _FOREIGN)


def is_foreign(words: Sequence[str]) -> bool:
    small = sum(word.lower() in _FOREIGN and not word.isupper() for word in words)
    return small > max(1, _LEAST_FOREIGN * len(words))


def inflections(word: str) -> tuple[str, frozenset[str]]:
    """The root of a foreign word, and the stems that the English stemmer makes of its forms."""
    root = _ENDING.sub("", word)
    return root, frozenset(stem(root + ending) for ending in ("", *_ENDINGS.split()))


def is_narration(stems: frozenset[str]) -> bool:
    return not stems.isdisjoint(_narration())


def synonyms(stems: frozenset[str]) -> frozenset[str]:
    return frozenset().union(*(_groups().get(one, ()) for one in stems)) - stems


def mechanism(stems: frozenset[str]) -> frozenset[str]:
    """Every stem by which code may name this mechanism. None, for any other word."""
    return frozenset().union(*(_mechanisms().get(one, ()) for one in stems))


def is_a_mechanisms_name(stems: frozenset[str]) -> bool:
    """Whether it is one way to build a mechanism, as Brotli is to compress."""
    return any(not stems.isdisjoint(forms) for forms in _mechanisms().values())


def is_common(stems: frozenset[str]) -> bool:
    return not stems.isdisjoint(_naming())


def as_one_word(before: str, first: str, second: str) -> str | None:
    """The one word that code has for these two, such as `login` for "signs in"."""
    if (before, first) == ("the", "log"):  # "written to the log in order"
        return None
    return _phrases().get((stem(first), stem(second)))


def naming(stems: frozenset[str]) -> float:
    """How often code that is described with this word also has it in a name or a string."""
    table = _naming()
    return max((table[one] for one in stems if one in table), default=USUAL_NAMING)


@functools.cache
def _narration() -> frozenset[str]:
    return frozenset(map(stem, _NARRATION.split()))


@functools.cache
def _groups() -> dict[str, set[str]]:
    groups: dict[str, set[str]] = {}
    for line in _SYNONYMS.split("\n"):
        stems = set(map(stem, line.split()))
        for one in stems:
            groups.setdefault(one, set()).update(stems)
    return groups


@functools.cache
def _mechanisms() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for group in re.split(r"[;\n]", _MECHANISMS):
        forms = frozenset().union(*map(spellings, group.replace(":", "").split()))
        found |= {one: forms for word in group.partition(":")[0].split() for one in spellings(word)}
    return found


@functools.cache
def _phrases() -> dict[tuple[str, ...], str]:
    return {tuple(map(stem, phrase.split())): word for phrase, word in _PHRASES.items()}


@functools.cache
def _naming() -> dict[str, float]:
    lines = NAMING_FILE.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {one: float(share) for share, *stems in rows for one in stems}
