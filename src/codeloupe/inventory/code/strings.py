"""The texts and lists that expressions come to, as far as the source says."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, TypeAlias

from codeloupe.inventory.code import names, syntax
from codeloupe.languages.dialect import Shape

if TYPE_CHECKING:
    from codeloupe.inventory.code.nodes import Code

Pieces: TypeAlias = "tuple[str | Code, ...]"

_MAX_PIECES = 400
_MAX_ITEMS = 5000
_QUOTED = re.compile(r"""([\w@$]*)#*("{3}|'{3}|["'`])(.*)\2#*""", re.DOTALL)
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[sdvr]")
_BRACE_FIELD = re.compile(r"\{(\w*)(?:[:!][^{}]*)?\}")
_KOTLIN_NAME = re.compile(r"(?<!\\)\$([A-Za-z_]\w*)")
_LIST_MAKERS = ("arrayOf", "listOf", "setOf", "asList", "List.of", "Set.of", "Arrays.asList")
_NUMBERS = frozenset({"integer", "number", "int_literal", "decimal_integer_literal"})
_SAME_TEXT = ("freeze", "squish", "to_s", "to_string", "to_owned", "as_str", "into")
_PLAIN_TEXT = ("string_content", "escape_sequence")
_TRIMS = {"rstrip": str.rstrip, "lstrip": str.lstrip, "strip": str.strip}


def pieces(code: Code) -> Pieces:
    call = _call_behind(code)
    function = call.definition().resolve()
    if function.is_function and function.returns:
        found: Pieces | None = _result(function, call)
        found = found if found and any(isinstance(piece, str) for piece in found) else None
    else:
        found = _pieces(code.resolve())
    return (code,) if found is None or len(found) > _MAX_PIECES else found


def _call_behind(code: Code) -> Code:
    value = code if code.is_call else code.definition().value
    return value if value.is_call else code.absent


def _result(function: Code, call: Code) -> Pieces:
    """The text that a function of the source returns, with the arguments of a call in it."""
    found: list[str | Code] = []
    for piece in function.returns[-1].pieces():
        parameter = function.absent if isinstance(piece, str) else piece.resolve()
        if parameter.is_parameter and parameter.enclosing_function == function:
            found += (parameter.passed_by(call) or parameter.value).pieces() or [piece]
        else:
            found.append(piece)
    return tuple(found)


def _is_known(found: Pieces) -> bool:
    return bool(found) and isinstance(found[0], str)


def _pieces(code: Code) -> Pieces | None:
    operator = code.child("operator").text
    if code.is_string:
        return _kotlin_literal(code) if code.file.language == "kotlin" else _literal(code)
    if code.type in _NUMBERS:
        return (code.text,)
    if code.type in syntax.CONCATENATIONS and operator in ("+", "."):
        return _sum(code)
    if operator == "%" and (layout := code.child("left").string()) is not None:
        given = code.child("right")
        return _formatted(layout, _PERCENT_FIELD, given.items or [given], given.keywords)
    if code.form.shape is Shape.EITHER and operator in ("or", "||", "??"):
        first, second = code.child("left").pieces(), code.child("right").pieces()
        return first if _is_known(first) else second
    return _called(code) if code.is_call else None


def _sum(code: Code) -> Pieces:
    terms = []
    while code.type in syntax.CONCATENATIONS and code.child("operator").text in ("+", "."):
        terms.append(code.child("right"))
        code = code.child("left")
    return tuple(piece for term in [code, *reversed(terms)] for piece in term.pieces())


def _called(call: Code) -> Pieces | None:
    if call.name == "nameof":
        return (call.argument(0).name,)
    if call.name in ("trimIndent", "trimMargin", "stripIndent"):
        return call.receiver.pieces()
    if call.name in _SAME_TEXT and not call.arguments:
        return call.receiver.pieces()
    if call.type == "macro_invocation" and call.name == "format":
        return _rust_format(call)
    own = call.receiver.string()
    if call.name in ("format", "formatted") and own is not None:
        field = _BRACE_FIELD if call.name == "format" else _PERCENT_FIELD
        return _formatted(own, field, call.arguments, call.keywords)
    if call.name in _TRIMS and own is not None:
        return (_TRIMS[call.name](own, call.argument(0).string()),)
    if call.name in ("Sprintf", "sprintf", "format") and (layout := call.argument(0).string()):
        return _formatted(layout, _PERCENT_FIELD, call.arguments[1:], {})
    is_conversion = call.name == "String" and call.file.dialect.family == "javascript"
    if (is_conversion or call.name == "dedent" or call.callee.text == "str") and call.arguments:
        return call.argument(0).pieces()
    if call.name in ("getenv", "Field") or call.callee.text.endswith("environ.get"):
        default = call.argument(0 if call.name == "Field" else 1, "default")
        return default.pieces() or None
    if "config" in call.callee.text[:20] or call.callee.text.startswith("env"):
        default = call.argument(1, "default") if call.name == "str" else call.keyword("default")
        return default.pieces() or None
    return None


def _rust_format(call: Code) -> Pieces | None:
    """A field such as `{base}` names a variable."""
    layout = call.argument(0).template()
    fields = filter(str.isidentifier, _BRACE_FIELD.findall(layout))
    named = {name: found for name in fields if (found := names.look_up(call, name))}
    return _formatted(layout, _BRACE_FIELD, call.arguments[1:], named)


def _literal(code: Code) -> Pieces:
    if code.type == "concatenated_string":
        return tuple(piece for part in code.children for piece in part.pieces())
    if code.type in ("heredoc_body", "nowdoc_body"):
        return _heredoc(code)
    quoted = _QUOTED.fullmatch(code.text)
    if not (quoted and code.node):
        return (code.text.strip(":"),)
    is_raw = "r" in quoted[1].lower() or code.type.startswith(("raw", "verbatim"))
    at = code.node.start_byte + len(code.text[: quoted.start(3)].encode())
    end = code.node.end_byte - len(code.text[quoted.end(3) :].encode())

    def written(start: int, stop: int) -> str:
        text = code.file.source[start:stop].decode(errors="replace")
        if "f" in quoted[1].lower() or "$" in quoted[1]:
            text = text.replace("{{", "{").replace("}}", "}")
        return text if is_raw else _ESCAPE.sub(lambda e: syntax.ESCAPES.get(e[0], e[0]), text)

    found: list[str | Code] = []
    for part in code.children:
        if part.node and part.type in syntax.INTERPOLATIONS:
            inner = (c for c in part.children if c.type != "interpolation_brace")
            found += [written(at, part.node.start_byte), *next(inner, part).pieces()]
            at = part.node.end_byte
        elif part.node and code.type == "encapsed_string" and part.type not in _PLAIN_TEXT:
            braces = int(code.file.source[part.node.start_byte - 1] == ord("{"))
            found += [written(at, part.node.start_byte - braces), *part.pieces()]
            at = part.node.end_byte + braces
    return (*(piece for piece in [*found, written(at, end)] if piece != ""),) or ("",)


def _heredoc(code: Code) -> Pieces:
    found: list[str | Code] = []
    for part in code.children:
        if part.type in (*_PLAIN_TEXT, "heredoc_content", "nowdoc_string"):
            found.append(part.text if code.file.language == "ruby" else f"{part.text}\n")
        elif part.type != "heredoc_end":
            found.append(part)
    return tuple(found)


def _kotlin_literal(code: Code) -> Pieces:
    """The grammar leaves `$name` in the text."""
    found: list[str | Code] = []
    for piece in _literal(code):
        if not isinstance(piece, str):
            found.append(piece)
            continue
        for position, part in enumerate(_KOTLIN_NAME.split(piece)):
            if position % 2 == 0:
                found.append(part.replace("\\$", "$"))
            else:
                found += names.look_up(code, part).pieces() or (code,)
    return tuple(piece for piece in found if piece != "") or ("",)


def _formatted(
    layout: str, field: re.Pattern[str], given: list[Code], named: dict[str, Code]
) -> Pieces | None:
    found: list[str | Code] = []
    at, by_position = 0, {str(position): code for position, code in enumerate(given)}
    for position, match in enumerate(field.finditer(layout)):
        value = (by_position | named).get(match[1] or str(position))
        if value is None:
            return None
        found += [layout[at : match.start()], *value.pieces()]
        at = match.end()
    return tuple(piece for piece in [*found, layout[at:]] if piece != "")


def items(code: Code) -> list[Code]:
    value = code.resolve()
    adds_lists = value.file.dialect.family not in ("jvm", "csharp")
    if adds_lists and value.type in syntax.CONCATENATIONS and value.child("operator").text == "+":
        sides = (value.child("left"), value.child("right"))
        return [item for side in sides for item in side.items or [side]][:_MAX_ITEMS]
    if value.is_call and ".".join(filter(None, (value.receiver.name, value.name))) in _LIST_MAKERS:
        return value.arguments
    found: list[Code] = []
    for part in value.children if value.is_list and value.form.first is None else ():
        found += part.child(0).items or [part.child(0)] if part.type in syntax.SPREADS else [part]
    return found[:_MAX_ITEMS]


def contents(assignment: Code, before: Code | None) -> list[Code]:
    found = [assignment.value] if assignment.value else []
    end = before.start_line if before and before.file is assignment.file else None
    for mention in assignment.file.mentions(assignment.name) if assignment else ():
        is_between = mention.line >= assignment.end_line and (end is None or mention.line < end)
        if not (is_between and mention.definition() == assignment):
            continue
        if mention.parent.child("operator").text == "+=":
            found.append(mention.parent.child("right"))
        elif mention.chained.name in ("append", "extend", "insert", "push"):
            found.append(mention.chained.argument(-1))
    return found
