"""The definitions and modules that a request names."""

import re
from collections.abc import Iterator, Sequence

from codeloupe.evidence import Symbol
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Clue
from codeloupe.planning.locating.paths import Paths
from codeloupe.planning.locating.request import Part, Request
from codeloupe.text.tokens import pieces, word_terms

_SEPARATOR = r"\.|::|#|->|\\(?=[A-Z])"
_NAME = re.compile(rf"(?<![\w/])[^\W\d]\w*(?:(?:{_SEPARATOR})[^\W\d]\w*){{0,12}}")
_URL = re.compile(r"https?://\S+")
# Pasted code names whatever it needs to run, most of which is not at fault.
_WORTH = {Part.TITLE: 1.0, Part.PROSE: 1.0, Part.CODE: 0.25}
_MODULE = 0.7
_MOST_NAMES = 300
_MOST_NAMESAKES = 12


def name_clues(request: Request, code: Codebase, paths: Paths) -> Iterator[Clue]:
    """A name counts for more the rarer it is, and is shared among the files that define it."""
    for parts, worth in _names(request).items():
        for at, bare in enumerate(parts):
            symbols, is_exact = _definitions(parts[: at + 1], code, paths)
            files = {symbol.path for symbol in symbols}
            rarity = 1 if is_exact else max(map(code.rarity, word_terms(bare)[-1:]), default=0)
            for symbol in symbols:
                reason = f"it defines {symbol.qualified}, which the request names"
                yield Clue(code.numbers[symbol.path], worth * rarity / len(files), reason, symbol)
        yield from _module_clues(parts, worth, paths)


def _names(request: Request) -> dict[tuple[str, ...], float]:
    """What is written like code, each with the worth of the best part that it occurs in."""
    found: dict[tuple[str, ...], float] = {}
    for part, worth in _WORTH.items():
        text = _URL.sub(" ", request.text(part))
        for match in _NAME.finditer(text):
            parts = tuple(re.split(_SEPARATOR, match[0]))
            is_marked = text.startswith(("(", "`"), match.end()) or text.endswith(
                (".", "`", "@"), 0, match.start()
            )
            is_compound = "_" in match[0] or parts[1:] or pieces(match[0])[1:]
            if (is_marked or is_compound) and len(match[0]) > 1 and len(found) < _MOST_NAMES:
                found.setdefault(parts, worth)
    return found


def _module_clues(parts: Sequence[str], worth: float, paths: Paths) -> list[Clue]:
    for end in range(len(parts), 1, -1):
        if files := paths.of_module(parts[:end]):
            module = ".".join(parts[:end])
            reason = f"the request names its module, {module}"
            return [Clue(f, worth * _MODULE / len(files), reason, address=module) for f in files]
    return []


def _definitions(parts: Sequence[str], code: Codebase, paths: Paths) -> tuple[list[Symbol], bool]:
    """What the last part means, and whether the part before it is its owner."""
    *before, bare = parts
    if before and (members := _members(before[-1], bare, code)):
        return members, True
    files = code.implementation_among(code.files_defining(bare))
    if before and files:
        closeness = {file: paths.closeness(before, file) for file in files}
        files = [file for file in files if closeness[file] == max(closeness.values())]
    return _named(bare, files, code), False


def _members(owner: str, member: str, code: Codebase) -> list[Symbol]:
    """A type's own member, or else the nearest that it inherits."""
    if not code.files_defining(member):
        return []
    if own := _owned(owner, member, code):
        return own
    # In any case, since a variable is often named after its type.
    for type_ in _named_like(owner, code.implementation_among(code.files_defining(owner)), code):
        for base in sorted(code.graph.inheritance_tree(type_.id).bases, key=lambda b: b.depth):
            if inherited := code.symbol(f"{base.id}.{member}"):
                return [inherited]
    return []


def _owned(owner: str, member: str, code: Codebase) -> list[Symbol]:
    ending = f".{owner}.{member}".casefold()
    files = code.implementation_among(code.files_defining(ending[1:]))
    return [s for s in _named(member, files, code) if f".{s.qualified}".casefold().endswith(ending)]


def _named(name: str, files: Sequence[int], code: Codebase) -> list[Symbol]:
    found = _named_like(name, files, code)
    return [symbol for symbol in found if symbol.name == name] or found


def _named_like(name: str, files: Sequence[int], code: Codebase) -> list[Symbol]:
    if len(files) > _MOST_NAMESAKES:
        return []
    return [s for file in files for s in code.symbols(file) if s.name.casefold() == name.casefold()]
