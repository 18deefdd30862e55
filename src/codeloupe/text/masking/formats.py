"""Secrets that are known by their own shape: issued keys, private keys and parts of addresses."""

import base64
import binascii
import functools
import re
from collections.abc import Iterator

from codeloupe.text.masking.names import Kind
from codeloupe.text.masking.values import (
    Span,
    is_secret,
    is_unmistakable,
    line_before,
    looks_generated,
    looks_random,
)

# The detectors of detect-secrets that need no context. The other modules here cover the rest.
_DETECTORS = {
    "ArtifactoryDetector",
    "AWSKeyDetector",
    "DiscordBotTokenDetector",
    "GitHubTokenDetector",
    "JwtTokenDetector",
    "MailchimpDetector",
    "NpmDetector",
    "SendGridDetector",
    "SlackDetector",
    "SquareOAuthDetector",
    "StripeDetector",
    "TwilioKeyDetector",
}
# Prefixes that it lacks, and password hashes.
_ISSUED = re.compile(
    r"\b(?:AIza|github_pat_|gh[pousr]_|gl(?:pat|rt|dt|sa)[-_]|gsk_|hf_|pypi-|sk-|[rs]k_(?:live|test)_"
    r"|whsec_|xox[a-z]-|xapp-|shp(?:at|ss|ca)_|do[por]_v1_|dapi|hv[sb]\.|ya29\.|GOCSPX-|key-|PMAK-"
    r"|AGE-SECRET-KEY-|SG\.|\d{8,10}:AA)(?=[\w.-]{0,40}?\d)(?=[\w.-]{0,40}?[A-Za-z\d]{12})[\w.-]{19,}\w"
)
_PASSWORD_HASH = re.compile(r"\$(?:2[abxy]|[156y]|apr1|argon2id?)\$[\w./$=,+]{20,}")
_LONG_WORD = re.compile(r"[\w.+/=:-]{20,2000}")
_BASE64 = re.compile(r"(?<![\w+/\\-])[\w+/-]{20,}+={0,2}", re.ASCII)
_ONE_CASE_KEY = re.compile(
    r"(?P<prefix>[A-Za-z]{2,10}[-_](?:\w{1,4}[-_])?|)(?P<body>[a-z\d]{24,}+|[A-Z\d]{24,}+)[\w-]*+"
)
_DIGEST = re.compile(
    r"(?:sha\d*|md5|h1|hash|digest|checksum|integrity|fingerprint|commit|etag|base64,|public_?key"
    r"|ssh-\w+|(?<![a-z])id|(?-i:Id))\W{0,6}\Z",
    re.IGNORECASE,
)
_KEY_BLOCK = re.compile(
    r"PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,20000}+(?:-----END)?", re.DOTALL
)
_KEY_LINE = re.compile(
    r"""(?:^|(?<=[\s"'])|(?<=\\n))[A-Za-z\d+/]{4,}+={0,2}(?=["'\r\n]|\\[rn]| ?-----END|\Z)"""
)
_QUOTED_WORD = re.compile(r"""["']([^\s"'\\]{10,64}+)(?=["'])""")
_ADDRESS = re.compile(r"""://([^\s"'`<>\\]{1,2000}+)""")
_USER_INFO = re.compile(
    r"(?P<user>[^:/@]*+(?:@[^:/@]++(?=:\D))?)(?::(?!\d+(?:[/?]|$))(?P<password>[^?]+|[^@]+))?@"
)
_WEBHOOK = re.compile(r"hook|/trigger|/notify|/ping|/integration|/bot\d", re.IGNORECASE)
_SEGMENT = re.compile(r"(?<=/)[\w:-]{8,}")
_QUERY_VALUE = re.compile(r"[?&](?!id=|ref=|rev|v=)(\w{1,40}+)=([A-Fa-f\d]{24,}+)(?![\w-])")
_PGPASS_LINE = re.compile(
    r"(?<![\w.:-])[\w.*-]{1,200}+:\d{4,5}(?::[A-Za-z_*][\w-]{0,62}+){2}:([^\s\"':\\]++)"
)
_DATA_SOURCE = re.compile(
    r"""(?<!\w)\w{1,60}+:([^\s"'@]{1,200}+)@(?:tcp|unix)\(|:(?:thin|oci):\w{1,60}+/([^\s@]{1,200}+)@"""
)
_SCHEME = re.compile(
    r"""(?P<header>(?i:authorization)\W{1,6})?\b(?:[Bb]earer|Basic|[Tt]oken|Bot|Api-?Key|SSWS) """
    r"(?P<value>[\w.~+/-]{6,}+=*)"
)


def find(text: str) -> Iterator[Span]:
    yield from _issued_keys(text)
    yield from _random_strings(text)
    yield from _private_keys(text)
    yield from _in_addresses(text)
    yield from (word.span(1) for word in _QUOTED_WORD.finditer(text) if is_unmistakable(word[1]))
    for match in _SCHEME.finditer(text):
        value = match["value"]
        is_sure = match["header"] and is_secret(value, Kind.TOKEN)
        if is_sure or looks_generated(value) or is_encoded_text(value):
            yield match.span("value")


def is_encoded_text(value: str) -> bool:
    """Whether it is Base64 for printable text, as in a Kubernetes Secret or a Basic header."""
    try:
        decoded = base64.b64decode(value, validate=True).removesuffix(b"\n")
    except (binascii.Error, ValueError):
        return False
    is_long = len(decoded) >= 9 or (len(decoded) >= 4 and value.endswith("="))
    return is_long and decoded.isascii() and decoded.decode().isprintable()


@functools.cache
def _issued_patterns() -> list[re.Pattern[str]]:
    """Only the patterns are taken, so the library never asks a vendor to verify a key."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import RegexBasedDetector

    detectors = [
        detector()
        for detector in get_mapping_from_secret_type_to_class().values()
        if detector.__name__ in _DETECTORS
    ]
    found = (p for d in detectors if isinstance(d, RegexBasedDetector) for p in d.denylist)
    return [_ISSUED, *found]


def _issued_keys(text: str) -> Iterator[Span]:
    # Word by word, since some of the library's patterns are quadratic in a long line.
    for word in _LONG_WORD.finditer(text):
        if word[0].isalpha() or "hooks.slack.com" in word[0]:
            continue
        for pattern in _issued_patterns():
            for key in pattern.finditer(word[0]):
                if not word[0][: key.start()][-1:].isalnum():
                    yield word.start() + key.start(), word.start() + key.end()
    yield from (match.span() for match in _PASSWORD_HASH.finditer(text))


def _random_strings(text: str) -> Iterator[Span]:
    for match in _BASE64.finditer(text):
        word, start = match[0], match.start()
        before = line_before(text, start)[-40:]
        if word.startswith(("0x", "sha1-", "sha256-", "sha384-", "sha512-")) or _DIGEST.search(
            before
        ):
            continue
        if word.startswith("//") or before.endswith("."):  # a path: judge each segment
            parts = re.finditer(r"[^/]{24,}", word)
            yield from ((start + p.start(), start + p.end()) for p in parts if looks_random(p[0]))
        elif looks_random(word) or _is_one_case_key(word):
            yield match.span()


def _is_one_case_key(word: str) -> bool:
    """Hexadecimal needs a vendor's prefix, since alone it is more often a commit or a checksum."""
    if not (key := _ONE_CASE_KEY.fullmatch(word)):
        return False
    prefix, body = key["prefix"], key["body"]
    if _DIGEST.search(prefix.rstrip("_")) or not looks_generated(body):
        return False
    is_hexadecimal = not body.lower().strip("0123456789abcdef")
    return bool(prefix) if is_hexadecimal else len(re.findall(r"\d+", body)) >= 4


def _private_keys(text: str) -> Iterator[Span]:
    for block in _KEY_BLOCK.finditer(text):
        is_key = False
        for line in _KEY_LINE.finditer(text, block.start(), block.end()):
            is_full = len(line[0]) >= 24
            if is_full or is_key:  # the last line is short
                yield line.span()
            is_key = is_full


def _in_addresses(text: str) -> Iterator[Span]:
    for address in _ADDRESS.finditer(text):
        start, end = address.span(1)
        if info := _USER_INFO.match(text, start, end):
            password = info["password"]
            if password and is_secret(password, Kind.PASSWORD):
                yield info.span("password")
            if len(info["user"]) >= 12 and looks_generated(info["user"]):
                yield info.span("user")
        is_webhook = _WEBHOOK.search(line_before(text, start)[-60:] + address[1])
        is_key = looks_generated if is_webhook else is_unmistakable
        yield from (
            part.span() for part in _SEGMENT.finditer(text, start + 1, end) if is_key(part[0])
        )
    for value in _QUERY_VALUE.finditer(text):  # services name their key as they please
        if not _DIGEST.search(value[1]):
            yield value.span(2)
    for line in _PGPASS_LINE.finditer(text):
        if is_secret(line[1], Kind.PASSWORD):
            yield line.span(1)
    for source in _DATA_SOURCE.finditer(text):
        group = source.lastindex or 0
        if is_secret(source[group], Kind.PASSWORD):
            yield source.span(group)
