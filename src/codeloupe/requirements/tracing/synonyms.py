"""What else code calls a specification's words."""

import functools
import re

from codeloupe.requirements.tracing.lexicon import spellings
from codeloupe.text.tokens import stem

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


def synonyms(stems: frozenset[str]) -> frozenset[str]:
    return frozenset().union(*(_groups().get(one, ()) for one in stems)) - stems


def mechanism(stems: frozenset[str]) -> frozenset[str]:
    """Every stem by which code may name this mechanism. None, for any other word."""
    return frozenset().union(*(_mechanisms().get(one, ()) for one in stems))


def implements_a_mechanism(stems: frozenset[str]) -> bool:
    """Whether it is one way to build a mechanism, as Brotli is to compress."""
    return any(not stems.isdisjoint(forms) for forms in _mechanisms().values())


def as_one_word(before: str, first: str, second: str) -> str | None:
    """The one word that code has for these two, such as `login` for "signs in"."""
    if (before, first) == ("the", "log"):  # "written to the log in order"
        return None
    return _phrases().get((stem(first), stem(second)))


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
