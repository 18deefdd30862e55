"""Finding the one place that a block means, and changing only the lines that it changes.

The model saw the file with its secrets masked, so blocks are matched against that view.
"""

import difflib
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from codeloupe.llm.untrusted import with_turn_marks, without_turn_marks
from codeloupe.planning.editing.blocks import Block, RefusedError
from codeloupe.planning.editing.textfile import Line, TextFile
from codeloupe.text.masking import MASK, masked
from codeloupe.text.wording import some_of

_LINES_COMPARED = 5000
_LISTED = 5
_ELLIPSIS = re.compile(r"\s*(?:\.{3}|…)\s*")
_COMMENT = r"(?:^\s*(?:--|\*|;)|(?:^|\s)(?:#|//|/\*|<!--|\{/\*))"
_PLACEHOLDER = re.compile(
    rf"^\s*\[lines \d+-\d+ not shown|{_COMMENT}\s*[(\[]?(?:\.{{3}}|…)\W*$"
    rf"|(?:{_COMMENT}|^\s*[(\[]?(?:\.{{3}}|…))\W*(?:(?:the|keep|all) )?(?:"
    r"(?:rest|remainder) of (?:the |this )?(?:\w+ )?(?:code|file|function|method|class|module|"
    r"implementation|body|tests?|imports)"
    r"|(?:existing|previous|original|remaining|other|same|unchanged|your|more) "
    r"(?:code|methods|functions|imports|implementation|logic|tests|fields|content)"
    r"|(?:code|implementation|logic) (?:goes here|here|omitted)|unchanged|same as before"
    r")(?:\W+(?:here|goes here|omitted|unchanged|as before|as is|remains?|stays?|the same|is))*\W*$"
    r"|omitted for brevity",
    re.IGNORECASE,
)


class _Place(NamedTuple):
    start: int
    end: int
    new: Sequence[str]


_Finder = Callable[[Sequence[str], Sequence[str], Sequence[str]], list[_Place]]


def as_seen(file: TextFile) -> list[str]:
    """Its lines as a prompt has them. The whole is masked at once, as a key may span many."""
    return masked(without_turn_marks(file.text)).split("\n")[:-1]


def apply_block(file: TextFile, block: Block) -> TextFile:
    seen = as_seen(file)
    start, end, new = _only_place(seen, block)
    old = seen[start:end]
    _refuse_placeholders(file.path, old, new)
    hidden = [(v, line.text) for v, line in zip(seen, file.lines, strict=True) if v != line.text]
    lines: list[Line] = []
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            lines += file.lines[start + old_start : start + old_end]
        else:
            lines += [_restored(text, file, hidden, old) for text in new[new_start:new_end]]
    return file.with_lines([*file.lines[:start], *lines, *file.lines[end:]])


def _only_place(seen: Sequence[str], block: Block) -> _Place:
    finders: tuple[_Finder, ...] = (_exact, _reindented, _within_lines)
    readings = block.readings()
    for old, new in readings:
        if not "".join(old).strip():
            return _Place(len(seen), len(seen), new)
        for finder in finders:
            if len(places := finder(seen, old, new)) == 1:
                _refuse_half_a_search(seen, block, len(old), places[0])
                return places[0]
            if places:
                numbers = some_of([str(place.start + 1) for place in places], _LISTED)
                raise RefusedError(
                    f"A SEARCH text matches {len(places)} places in {block.path} (lines "
                    f"{numbers}). Add neighbouring lines until it matches one."
                )
    raise RefusedError(_not_found(block.path, seen, readings[-1][0]))


def _refuse_half_a_search(seen: Sequence[str], block: Block, divider: int, place: _Place) -> None:
    """A row of equals signs that the file has too underlines a heading, and divides nothing."""
    is_underline = [line.strip() for line in seen[place.end : place.end + 1]] == [
        block.lines[divider].strip()
    ]
    if is_underline and (later := [at for at in block.dividers if at > divider]):
        raise RefusedError(_not_found(block.path, seen, block.lines[: later[0]]))


def _exact(seen: Sequence[str], old: Sequence[str], new: Sequence[str]) -> list[_Place]:
    return [_Place(start, start + len(old), new) for start in _starts(seen, old)]


def _reindented(seen: Sequence[str], old: Sequence[str], new: Sequence[str]) -> list[_Place]:
    """The same lines but for trailing spaces, and an indentation that is off by a constant."""
    first = next(at for at, line in enumerate(old) if line.strip())
    places = []
    for start in _starts([line.strip() for line in seen], [line.strip() for line in old]):
        real = seen[start : start + len(old)]
        move = _mover(_indent(old[first]), _indent(real[first]))
        if [move(line).rstrip() for line in old] == [line.rstrip() for line in real]:
            as_in_file = dict(zip(old, real, strict=True))
            moved = [as_in_file.get(line) or move(line) for line in new]
            places.append(_Place(start, start + len(old), moved))
    return places


def _mover(written: str, real: str) -> Callable[[str], str]:
    if real.endswith(written):
        return lambda line: line and real.removesuffix(written) + line
    return lambda line: line.removeprefix(written.removesuffix(real))


def _within_lines(seen: Sequence[str], old: Sequence[str], new: Sequence[str]) -> list[_Place]:
    """Text that begins or ends in the middle of a line, but not in the middle of a word."""
    text, places = "\n".join(seen), []
    wanted = "\n".join(old)
    edges = [r"\b" if re.match(r"\w", edge) else "" for edge in (wanted[0], wanted[-1])]
    for found in re.finditer(rf"(?=({edges[0]}{re.escape(wanted)}{edges[1]}))", text):
        start, end = found.span(1)
        before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
        first = text.count("\n", 0, start)
        places.append(
            _Place(first, first + len(old), (before + "\n".join(new) + after).split("\n"))
        )
        if len(places) > _LISTED:
            break
    return places


def _starts(lines: Sequence[str], wanted: Sequence[str]) -> list[int]:
    sought = list(wanted)
    return [
        at
        for at, line in enumerate(lines)
        if line == sought[0] and list(lines[at : at + len(sought)]) == sought
    ]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _not_found(path: str, seen: Sequence[str], old: Sequence[str]) -> str:
    if not seen:
        return f"{path} is new or empty, so leave SEARCH empty."
    known = dict.fromkeys(line.strip() for line in seen)
    advice = "Copy whole lines from the file exactly."
    stray = next((line.strip() for line in old if line.strip() and line.strip() not in known), "")
    if not stray:
        return (
            f"The lines of a SEARCH text are not together, or not so indented, in {path}. {advice}"
        )
    near = difflib.get_close_matches(stray, list(known)[:_LINES_COMPARED], 1)
    hint = f"The nearest is: {near[0][:200]}\n" if near else ""
    return f"{path} has no line: {stray[:200]}\n{hint}{advice}"


def _refuse_placeholders(path: str, old: Sequence[str], new: Sequence[str]) -> None:
    had, has = {line.strip() for line in old}, {line.strip() for line in new}
    for line in new:
        # A bare ellipsis is real code in a stub, unless it takes the place of something.
        stands_in = _ELLIPSIS.fullmatch(line) and had - has - {"", "pass"}
        if line.strip() not in had and (stands_in or _PLACEHOLDER.search(line)):
            raise RefusedError(
                f"An edit of {path} has a placeholder for omitted code: {line.strip()[:200]}\n"
                "Write the code out, or use smaller blocks that leave it alone."
            )


def _restored(
    text: str, file: TextFile, hidden: Sequence[tuple[str, str]], old: Sequence[str]
) -> Line:
    """Give a new line back what the prompt hid. `hidden` has such lines as seen and as they are."""
    meant = {real.strip() for view, real in hidden if view.strip() == text.strip() != ""}
    if len(meant) == 1:  # it was only moved or indented
        return Line(_indent(text) + meant.pop())
    has_secrets = any(view.count(MASK) > real.count(MASK) for view, real in hidden)
    # A file may spell the mask itself. Away from those lines, it was copied from another file.
    if MASK not in text or (not has_secrets and any(MASK in line for line in old)):
        return Line(with_turn_marks(text, file.text) if hidden else text)
    raise RefusedError(
        f"An edit of {file.path} would write {MASK}, which stands for a hidden secret. Leave "
        "such lines exactly as they are, and do not copy them."
    )
