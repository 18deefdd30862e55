"""A secret's name, then its value: assignments, fields, comparisons, directives and defaults."""

import re
from collections.abc import Iterator
from functools import cached_property

from codeloupe.text.masking.names import Kind, kind_of, secret_names, words
from codeloupe.text.masking.values import (
    REACH,
    Span,
    Value,
    is_secret,
    line_after,
    line_before,
    literals,
    looks_generated,
    looks_like_password,
    read_value,
)

_TYPE = r"(?::[ ]?[&\w][\w .|&'?\[\]<>]{0,40}?|[ ](?:As[ ])?(?:[Ss]tring|\[\]byte)|\[\d{0,4}\])"
_OPERATOR = re.compile(
    rf"""(?:["'`\]*)]{{0,3}}+|[ ]\([\w ]{{1,30}}\)|[ ]\{{[ ]get;[\w ;]{{0,20}}\}})
    (?:{_TYPE}(?=[ ]?=[^=]))?[ \t]{{0,40}}+
    (?P<operator>[!=]==?|=>|<-(?=[ ])|(?:[:?]|\|\||\?\?)?=|:(?!:|//)|：)
    (?:\*\*(?=[ ])|[ ]!!str)?[ \t]{{0,40}}+
    (?:\\?\r?\n[ \t]{{0,80}}+(?=["'][^"'\n]{{1,400}}+["'][^:]))?""",
    re.VERBOSE,
)
_SPACE = re.compile(r"""[ \t]{1,40}+(?=\S)|["'],[ ]?(?=["'])""")
# What stands between a look-up and its default.
_OTHERWISE = (
    r"(?:\bor\b|(?<=\) ):|\|\|=?|\?\?=?|\?:|\belse\b|\bdefault[ ]?[=:(]|\|[ ]?default|\)[ ]?\{"
    r"|\.(?:unwrap_or|unwrap_or_else|orElse|getOrElse|ifEmpty|ifBlank)[ ]?[({](?:\|_?\|)?)"
    r"\s{0,80}+(?:String::from\()?"
)
_DEFAULT = re.compile(
    rf"""["'\])]{{0,3}}+(?:\.ok\(\))?\s{{0,80}}+(?:{_OTHERWISE}|\{{[ ]?)(?=b?["'`])"""
)
_ENDS_IN_DEFAULT = re.compile(
    rf"""(?:{_OTHERWISE}|(?i:env|get|fetch|config|property)\w{{0,12}}\(\s{{0,80}}+["'][^"']{{1,80}}+["'],"""
    r"\s{0,80}+|(?:\b(?:Secret\w{0,6}|String|Some|byte|Buffer\.from)|::from)\()b?\Z"
)
_BYTES = re.compile(
    r"[\w :=&;\[\]]{1,40}?[{\[]\s{0,80}+((?:0x[\da-fA-F]{2},\s{0,80}+){7,4000}+0x[\da-fA-F]{2})"
)
_INTERPOLATED = re.compile(r"\$\{([\w.-]{1,120}+)(?::?[-=]|:(?![?+]))([^}\n]{1,400}+)\}")
_CODE = re.compile(
    r"[&*!@(\[{]*+[A-Za-z_$][\w$]*+(?:(?:[?!]?\.|->|::)[A-Za-z_$#][\w$]*+)*+[?!]?(?P<call>[(\[<{].*)?"
)
_LINE_START = re.compile(
    r"""[ \t#]*(?:[-*] (?:\*\*)?|export |(?i:env|arg|set|setx|setenv) )?["']?"""
)
_LINE_END = re.compile(r"""["']?\s*(?:\\|[#|].*)?""")
_EARLIER_FIELD = re.compile(r"(?:[;?&] ?|\w=[\w.:/-]++ )\Z")
_SECOND_OF_TWO = re.compile(r""", (?=["'][^"'\n]{1,200}+["'];?\r?$)""", re.MULTILINE)
_NOT_A_VALUE = re.compile(r"(?<![\w=])(?<![:=] )[A-Za-z_]\w*")
_TYPE_NAME = re.compile(r"[A-Z]\w*(?:Str|String|Bytes|Types?|Key|Token|Ref|Source|Config|Callback)")


def find(text: str) -> Iterator[Span]:
    return _Assignments(text).find()


class _Assignments:
    def __init__(self, text: str) -> None:
        self._text = text

    def find(self) -> Iterator[Span]:
        text = self._text
        for name, kind in secret_names(text):
            if text.endswith("${", 0, name.start()):
                continue
            if array := _BYTES.match(text, name.end()):
                yield array.span(1)
            elif default := _DEFAULT.match(text, name.end()):
                yield from self._literal(default.end(), kind, name[0])
            elif operator := _OPERATOR.match(text, name.end()):
                yield from self._assigned(name, kind, operator)
            elif space := _SPACE.match(text, name.end()):
                yield from self._argument(name, kind, space)
        for variable in _INTERPOLATED.finditer(text):
            outer = line_before(text, variable.start()).rstrip("\"' =:")[-120:].rpartition(" ")[2]
            if is_secret(variable[2], max(kind_of(variable[1]), kind_of(outer)), "password"):
                yield variable.span(2)

    def _literal(self, at: int, kind: Kind, name: str) -> Iterator[Span]:
        if (value := read_value(self._text, at)) and is_secret(value.text, kind, name):
            yield value.span

    def _assigned(self, name: re.Match[str], kind: Kind, operator: re.Match[str]) -> Iterator[Span]:
        value = read_value(self._text, operator.end())
        if value is None or self._closes_a_string(value, operator.end()):
            return
        if value.quoted:
            before = line_before(self._text, name.start())
            is_branch = operator["operator"] == ":" and "? " in before  # a ? token : "none"
            if is_secret(value.text, Kind.KEY if is_branch else kind, name[0]):
                yield value.span
            if "{{" in value.text:  # a template, which may have a default
                yield from self._in_expression(value.start, kind, name[0])
            elif second := _SECOND_OF_TWO.match(self._text, value.after):
                yield from self._literal(second.end(), Kind.KEY, name[0])
        elif span := self._unquoted(name, kind, operator, value):
            yield span
        elif _CODE.match(value.text) or value.text[0] in "[({":
            yield from self._in_expression(value.start, kind, name[0])

    def _closes_a_string(self, value: Value, at: int) -> bool:
        """As in `input("Password: ")`."""
        is_inside = line_before(self._text, at).count(self._text[at]) % 2 == 1
        return value.quoted and is_inside and value.text[:1] in " ,)+;.]}%<>"

    def _unquoted(
        self, name: re.Match[str], kind: Kind, operator: re.Match[str], value: Value
    ) -> Span | None:
        """Configuration files leave a secret bare, where code would have a variable."""
        before, after = line_before(self._text, name.start()), line_after(self._text, value.after)
        starts_line, ends_line = _LINE_START.fullmatch(before), _LINE_END.fullmatch(after)
        is_tight = operator[0] == "="
        in_connection_string = is_tight and bool(_EARLIER_FIELD.search(before[-80:]))
        is_variable_in_yaml = operator[0] == ": " and name[0].isupper() and value.text.islower()
        is_setting = in_connection_string or (
            bool(is_variable_in_yaml and ends_line and "." not in value.text)
            or (is_tight and name[0].startswith("-"))
            or (is_tight and not after.startswith((",", ")")) and name[0].isupper())
            or bool(is_tight and starts_line and ends_line and not before.isspace())
        )
        if "phrase" in name[0].lower() and starts_line and re.fullmatch(r"(?: [a-z]+){2,}", after):
            return None if "phrase" in after else (value.start, value.after + len(after))
        if not is_secret(value.text, kind, "" if is_setting else name[0]):
            return None
        code = _CODE.fullmatch(value.text)
        if code and code["call"]:
            is_cut = code["call"][-1] not in "([{)]}>" and ends_line and not after.strip()
            return value.span if is_cut and is_setting else None
        if is_setting or (not code and looks_like_password(value.text)):
            return value.span
        is_alone = bool(ends_line and (starts_line or operator[0] == ": "))
        if looks_like_password(value.text):
            is_data = is_alone and not self._is_variable(value.text)
            return value.span if is_data or self._is_unlike_variable(value.text) else None
        is_word = not code or self._is_word(value.text, kind, operator["operator"])
        return value.span if is_alone and is_word and self._takes_words(name, operator) else None

    def _is_word(self, word: str, kind: Kind, operator: str) -> bool:
        """Even `two_words` is data if nothing else in the text is called that."""
        if not self._is_variable(word):
            return True
        if "." in word or word in self._identifiers or _TYPE_NAME.fullmatch(word):
            return False
        is_plausible = word[0].islower() or kind is Kind.PASSWORD
        return is_plausible and (operator == ":" or not kind_of(word))

    def _takes_words(self, name: re.Match[str], operator: re.Match[str]) -> bool:
        """Whether a plain word is data here, as in YAML or an INI file."""
        before = line_before(self._text, name.start())
        if operator["operator"] == ":":
            return not before.lstrip().startswith(("if ", "elif ", "while ", "for ", "case "))
        return operator["operator"] == "=" and not before

    def _is_variable(self, word: str) -> bool:
        if looks_generated(word):
            return False
        is_compound = len(words(word)) > 1 and not looks_like_password(word)
        return is_compound or "." in word or (word in self._identifiers and bool(kind_of(word)))

    def _is_unlike_variable(self, word: str) -> bool:
        is_numbered = re.fullmatch(r"[A-Za-z_.]+\d", word) and kind_of(word)
        return not is_numbered and (looks_generated(word) or ("_" not in word and "." not in word))

    @cached_property
    def _identifiers(self) -> set[str]:
        return set(_NOT_A_VALUE.findall(self._text))

    def _in_expression(self, start: int, kind: Kind, name: str) -> Iterator[Span]:
        """A default or a wrapped literal is the value. Any other literal may be a mere name."""
        for literal in literals(self._text, start, _expression_end(self._text, start)):
            is_value = _ENDS_IN_DEFAULT.search(self._text[start : literal.start - 1][-120:])
            if is_secret(literal.text, kind if is_value else Kind.KEY, name):
                yield literal.span

    def _argument(self, name: re.Match[str], kind: Kind, space: re.Match[str]) -> Iterator[Span]:
        """`--password x`, `PASSWORD 'x'` or `requirepass x`."""
        value = read_value(self._text, space.end())
        if value is None or self._closes_a_string(value, space.end()) or value.text[:1] == "-":
            return
        if not space[0].isspace() and not (name[0].startswith("-") and value.text.strip()):
            return
        before, after = line_before(self._text, name.start()), line_after(self._text, value.after)
        is_plain_word = name[0].isalpha() and not name[0].endswith(("pass", "pw", "auth"))
        is_directive = _LINE_START.fullmatch(before) and not after.strip("; ")
        if name[0].startswith("-"):
            is_prose = not value.quoted and re.match(r" [a-z]+\b(?![./=:-])", after)
            is_value = not (is_prose or value.text.isupper() or value.text in ("option", "flag"))
        elif value.quoted:
            is_value = name[0].isupper() or bool(is_directive) or before.endswith("with ")
        else:
            is_value = bool(is_directive) and (not is_plain_word or before.startswith("ENV"))
            is_value = is_value and not after and not self._is_variable(value.text)
        if is_value or ((value.quoted or is_directive) and looks_like_password(value.text)):
            yield from self._literal(space.end(), kind, name[0])
        elif name[0].startswith("-") or name[0].isupper() or (kind is Kind.PASSWORD and not after):
            yield from self._literal(space.end(), Kind.KEY, name[0])


def _expression_end(text: str, start: int) -> int:
    depth = 0
    for mark in re.finditer(r""""[^"\n]*"|'[^'\n]*'|[][(){},;\n]""", text[start : start + REACH]):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0 or (depth == 0 and mark[0] in ",;\n"):
            return start + mark.start()
    return start + REACH
