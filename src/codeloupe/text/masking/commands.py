"""Secrets that a command or an SQL statement takes by position or by a one-letter option."""

import re
from collections.abc import Iterator

from codeloupe.text.masking.names import Kind
from codeloupe.text.masking.values import Span, Value, is_secret, read_value

# The rest of one command, over continued lines.
_THEN = r"\b(?:\\\r?\n|[^\n|;&]){0,300}?"
_OPTION = r"""[\s"']-"""
_GAP = r"""(?:[ =]|["'],[ ]?)"""
_WORD = r"[ ]+[^\s-]\S{0,100}+"
# Each pattern ends where the secret starts.
_BEFORE_SECRET = [
    rf"\b(?:mysql\w{{0,8}}|mariadb(?:-\w{{1,8}})?|7za?|rar|unrar){_THEN}{_OPTION}p(?=\S)",
    r"\b(?:sshpass|mongo(?:sh|dump|restore|export|import)?|login|cqlsh|cypher-shell|influx"
    rf"|xfreerdp|psexec|PSEXEC|useradd|usermod){_THEN}{_OPTION}p{_GAP}?",
    rf"\b(?:sqlcmd|bcp|osql|isql|zip|unzip|mosquitto_[ps]ub|ipmitool){_THEN}{_OPTION}P{_GAP}?",
    rf"\b(?:redis|valkey)-cli{_THEN}{_OPTION}a{_GAP}",
    rf"\bldap[a-z]{{3,6}}{_THEN}{_OPTION}w{_GAP}",
    rf"\bopenssl{_THEN}{_OPTION}k{_GAP}",
    r" -pass(?:in|out|word)? pass:",
    rf"\bsnmp[a-z]{{3,8}}{_THEN}{_OPTION}[cAX]{_GAP}",
    rf"\bsigntool{_THEN} /p ",
    rf"\bgh secret set{_THEN}{_OPTION}(?:b|-body){_GAP}",
    rf"\bhtpasswd(?: -\w{{1,6}})? -\w{{0,4}}b\w{{0,4}}(?:{_WORD}){{1,2}} ",
    rf"\b(?:rabbitmqctl (?:add_user|change_password)|net user){_WORD} ",
    r"\bvault login ",
    r"\bConvertTo-SecureString (?:-String )?",
    r"\b(?:echo|printf)(?: -n)? (?=[^\n|]{1,200}+\|[^\n|]{0,200}?"
    r"(?:--password-stdin|--with-token|sudo -S|passwd --stdin|secret create))",
    r"\bIDENTIFIED\s{1,40}(?:WITH \S{1,40} )?(?:BY|AS)\s{1,40}(?:PASSWORD |VALUES )?",
    r"""(?i:\b(?:user|grant|role)\b[^;]{1,200}?\sidentified (?:with \S{1,40} )?by )"""
    r"""(?=["']|\S{1,100};)""",
    r"(?i:\b(?:USER|ROLE|LOGIN)\b[^;]{1,200}?\sPASSWORD\s{1,40})(?=E?')",
    r"(?i:\bSET PASSWORD FOR \S{1,100} ?= ?)(?=')",
    r"\bmachine \S{1,100}\s{1,20}login \S{1,100}\s{1,20}password ",
]
# Each pattern's group is the secret, which shares a word with the user's name.
_WITH_USER = [
    rf"""\b(?:curl|http|wget|lftp){_THEN}{_OPTION}(?:[ua]|-user|-auth|-proxy-user){_GAP}?["']?"""
    r"""[^\s:"']{0,100}+:([^\s"']{1,200}+)""",
    r"""\b(?:echo|printf) ["']?[\w$.{}-]{1,60}+:([^\s"'|]{1,200}+)["']?"""
    r" ?\| ?(?:sudo )?chpasswd",
    rf"""\b(?:sqlplus|expdp|impdp|sqlldr|rman){_THEN}[ "']\w{{1,60}}+/([^\s@"'/]{{1,200}}+)""",
    rf"""\b(?:smbclient|rpcclient){_THEN}{_OPTION}U ?["']?[^\s%]{{1,100}}+%([^\s"']{{1,200}}+)""",
]
_PATTERNS = [re.compile(pattern) for pattern in (*_BEFORE_SECRET, *_WITH_USER)]


def find(text: str) -> Iterator[Span]:
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            if pattern.groups:
                value: Value | None = Value(match[1], match.start(1), False, match.end(1))
            else:
                value = read_value(text, match.end())
            if value and value.text[:1] not in "-, " and is_secret(value.text, Kind.PASSWORD):
                yield value.span
