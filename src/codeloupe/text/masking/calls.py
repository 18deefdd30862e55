"""Secrets that are arguments of a call."""

import re
from collections.abc import Iterator

from codeloupe.text.masking.names import Kind, kind_of, words
from codeloupe.text.masking.values import (
    REACH,
    Span,
    Value,
    is_mixed_case_password,
    is_secret,
    looks_generated,
    looks_like_password,
    read_value,
)

_CALL = re.compile(r"(?<![\w.])([\w.]{1,120}+)(?:<\w{1,20}>|!|[ ]?[=:][ ]?)?\(")
_TOKEN = re.compile(r"""[][(){},]|(?<!\\)["'`]""")
_LOOK_UP = re.compile(
    r"get|env|fetch|set|put|config|define|add|propert|default|header|setting|flag"
)
_SIGN_IN = re.compile(
    r"(?:log_?[io]n|sign_?in|auth|authenticat(?:e|ion|or)(?:_token)?|credentials?|get_connection"
    r"|mysqli?(?:_p?connect)?|pdo|bind(?:_s)?|data_source|basic)$"
)
_TAKES_KEYS = re.compile(
    r"connect|client|auth|cred|login|sign|hmac|crypt|cipher|jwt|fernet|key|secret|token|passw|hash"
    r"|session|api|init|encode|decode|verify|equals|compare|open|pool|user|ftp|redis|sql|sequelize"
)
_TAKES_THE_SECRET = {"set", "with", "check", "hash", "verify", "make", "use"}
_DEFAULT_KEYWORD = re.compile(r"\s{0,80}+(?:default\w{0,6}[ ]?[=:][ ]?)?")
_EQUALS = re.compile(r"""(?<!\\)"([^"\n]{1,200}+)"\.[eE]quals\(([\w.]{1,120}+)""")
_CONSTANT_KEY = re.compile(
    r"""\.(?:put|set|get)\w{0,12}\((?:\w{1,60}+\.)?([A-Z_]{4,80}+), ?(?=["'])"""
)
_PAIR = re.compile(r"""["']([\w.:-]{2,120}+)["'][ ]?(?:,|->|to)[ ]?(?=["'])""")


def find(text: str) -> Iterator[Span]:
    for call in _CALL.finditer(text):
        if any(arguments := _arguments(text, call.end())):
            yield from (value.span for value in _secrets(call[1], arguments))
    for comparison in _EQUALS.finditer(text):
        if is_secret(comparison[1], kind_of(comparison[2]), comparison[2]):
            yield comparison.span(1)
    for entry in _CONSTANT_KEY.finditer(text):
        value = read_value(text, entry.end())
        if value and is_secret(value.text, kind_of(entry[1]), entry[1]):
            yield value.span
    for pair in _PAIR.finditer(text):
        kind, value = kind_of(pair[1]), read_value(text, pair.end())
        if kind and value and is_secret(value.text, Kind.KEY):
            yield value.span


def _secrets(callee: str, arguments: list[Value | None]) -> Iterator[Value]:
    owner, _, method = callee.rpartition(".")
    parts = words(method) or [""]
    first, second = [*arguments, None][:2]
    # os.getenv("DB_PASSWORD", "x")
    if first and second and _LOOK_UP.search(callee.lower()) and " " not in first.text:
        kind = kind_of(first.text[-120:])
        if is_secret(second.text, kind, first.text) and " " not in second.text:
            yield second
    # setPassword("x") and password.equals("x")
    kind = kind_of(owner) if method.lower() == "equals" else kind_of(method)
    takes_it = parts[0] in _TAKES_THE_SECRET or len(parts) == 1 or kind_of(parts[0]) > Kind.KEY
    if first and takes_it and method != "getpass" and is_secret(first.text, kind, method):
        yield first
    # login("user", "x")
    if _SIGN_IN.search("_".join(parts)):
        yield from _after_the_user(arguments)
    yield from _unnamed(callee, arguments)


def _unnamed(callee: str, arguments: list[Value | None]) -> Iterator[Value]:
    """Literals that look like secrets, given to a constructor or to a function that takes one."""
    method = callee.rpartition(".")[2]
    takes_keys = _TAKES_KEYS.search(callee.lower())
    is_constructor = method[:1].isupper() and not method.isupper()
    if takes_keys:
        for value in filter(None, arguments[1:]):
            if value.text.isalnum() and is_mixed_case_password(value.text):
                yield value
    if takes_keys or (is_constructor and len(arguments) <= 5):
        for value in filter(None, arguments):
            is_key = len(value.text) >= 10 or not is_constructor
            if is_key and is_secret(value.text, Kind.KEY) and not _is_data(value.text):
                yield value


def _after_the_user(arguments: list[Value | None]) -> Iterator[Value]:
    """The password is second, or third after an address."""
    usual_place = min(len(arguments), 3) - 1
    for place, value in enumerate(arguments[1:], 1):
        if value and " " not in value.text and is_secret(value.text, Kind.PASSWORD):
            is_likely = arguments[place - 1] or place == 2 or looks_like_password(value.text)
            if (place == usual_place and is_likely) or looks_generated(value.text):
                yield value


def _is_data(value: str) -> bool:
    """A host, a date, an address or a pattern."""
    return bool(
        re.search(r"\.[a-z]{2,}\b|\d:\d|^[a-z]{1,4}:|[\\{\[]|:.*@|^[\da-f]{8}-[\da-f]{4}-", value)
    )


def _arguments(text: str, start: int) -> list[Value | None]:
    """Each argument that starts with a string literal, and None for any other."""
    starts, depth, at, end = [start], 0, start, start + REACH
    while depth >= 0 and len(starts) < 8 and (token := _TOKEN.search(text, at, end)):
        at = token.end()
        if token[0] in "\"'`":
            at = value.after if (value := read_value(text, token.start())) else at
        elif token[0] == "," and depth == 0:
            starts.append(at)
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth > 4:
            break
    return [_literal_at(text, at) for at in starts]


def _literal_at(text: str, at: int) -> Value | None:
    space = _DEFAULT_KEYWORD.match(text, at)
    value = read_value(text, space.end() if space else at)
    return value if value and value.quoted else None
