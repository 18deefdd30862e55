"""Hide the C preprocessor from the parser, which derails on macros and on forked statements.

Only the parser's copy changes. Passages still hold every line as it was written.
"""

import re
from dataclasses import dataclass

from codeloupe.languages.grammar import blanked

_INCLUDE_GUARD = re.compile(
    rb"#[ \t]*ifndef[ \t]+(\w+)\s+(#[ \t]*define[ \t]+\1(?:(?<=_H) 1)?)[ \t]*$", re.MULTILINE
)
_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)(?:\\\n|.)*", re.MULTILINE)
_NEVER = re.compile(rb"#\s*if\s+0\b\s*(?:$|/)")
_NOT_STRUCTURE = re.compile(
    rb"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'\\?.'|^[ \t]*\#(?:\\\n|.)*""", re.MULTILINE
)

_MACRO = rb"_*[A-Z][A-Z0-9]*_[A-Z0-9_]+\b(?:\((?:[^()\n]|\([^()\n]*\))*\))?"
_MACRO_LINE = re.compile(
    rb"(?<![\\,(=]\n)^([ \t]*)(%s(?: +%s)*:?)(?=[ \t]*(?://.*)?\n(?!\s*[{),;]))" % (_MACRO, _MACRO),
    re.MULTILINE,
)
_SPECIFIER = rb"(?:constexpr|explicit|extern|friend|inline|static|virtual)\b"
_BASIC_TYPE = rb"(?:auto|bool|char|double|float|int|long|unsigned|void)\b"
# Each pattern captures what stands before a macro, and then the macro.
_MACROS_IN_A_LINE = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        # class EXPORT_API Name {
        rb"\b(class |struct )(%s)(?= +(?!final\b)\w+\s*(?:final\b|[:{]))" % _MACRO,
        # static FORCE_INLINE void
        rb"^([ \t]*(?:%s +)*)(%s)(?= +(?:%s|%s))" % (_SPECIFIER, _MACRO, _SPECIFIER, _BASIC_TYPE),
        # size() const NO_THROW {
        rb"(\)(?: const)? +|namespace \w+ +)(%s)(?=\s*\{)" % _MACRO,
        # MY_TRY {
        rb"^([ \t]+(?:\} *)?)((?=\w*(?:TRY|CATCH)\b)%s)(?=\s*(?://.*\s*)?\{)" % _MACRO,
    )
]


@dataclass
class _Conditional:
    branch_start: int
    is_dead: bool
    """The branch stands under `#if 0`."""
    has_branch: bool = False
    takes_more: bool = True


def preprocessed(source: bytes) -> bytes:
    source = _without_conditionals(source)
    # As a comment, a macro above a function still joins it to its documentation.
    source = _MACRO_LINE.sub(lambda found: found[1] + b"//".ljust(len(found[2])), source)
    for pattern in _MACROS_IN_A_LINE:
        source = pattern.sub(lambda found: found[1] + blanked(found[2]), source)
    return source


def _without_conditionals(source: bytes) -> bytes:
    """Keep the first branch of each `#if`, and the others too if all hold whole statements."""
    result = bytearray(source)

    def blank(start: int, end: int) -> None:
        result[start:end] = blanked(result[start:end])

    if guard := _INCLUDE_GUARD.search(source):
        blank(*guard.span(2))
    around: list[_Conditional] = []
    for directive in _CONDITIONAL.finditer(source):
        blank(*directive.span())
        if directive[1] == b"if":
            around.append(_Conditional(directive.end(), bool(_NEVER.search(directive[0]))))
        elif around:
            is_last = directive[1] == b"endif"
            current = around.pop() if is_last else around[-1]
            if not _keeps(current, result[current.branch_start : directive.start()], is_last):
                blank(current.branch_start, directive.start())
            current.branch_start, current.is_dead = directive.end(), False
    return bytes(result)


def _keeps(conditional: _Conditional, branch: bytearray, is_last: bool) -> bool:
    if conditional.is_dead:
        return False
    if conditional.has_branch:
        return conditional.takes_more and _is_whole(branch)
    conditional.has_branch = True
    conditional.takes_more = not is_last and _is_whole(branch)
    return True


def _is_whole(branch: bytearray) -> bool:
    code = _NOT_STRUCTURE.sub(b"", branch).strip()
    return not code or (code.endswith((b";", b"}")) and code.count(b"{") == code.count(b"}"))
