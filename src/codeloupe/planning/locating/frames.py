"""The frames of a request's stack traces that lie in this source."""

from collections.abc import Iterator

from codeloupe.evidence import Symbol
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Clue
from codeloupe.planning.locating.paths import Paths
from codeloupe.planning.locating.request import Request
from codeloupe.planning.locating.traces import Frame

_MOST_FRAMES = 60  # of one trace, after repeats are dropped
_MOST_NAMESAKES = 3


def frame_clues(request: Request, code: Codebase, paths: Paths) -> Iterator[Clue]:
    """The nearer a file is to where the error was raised, the more it counts."""
    for trace in request.traces:
        depths: dict[int, int] = {}
        for frame in list(dict.fromkeys(trace.frames))[:_MOST_FRAMES]:
            files = _files(frame, code, paths)
            for file in files if len(files) <= _MOST_NAMESAKES else ():
                is_innermost = not depths
                depth = depths.setdefault(file, len(depths))
                symbol = _symbol(frame, file, code)
                where = f"{symbol.qualified} here" if symbol else "this file"
                verb = "ends in" if is_innermost else "passes through"
                strength = 1 / (1 + depth) ** 0.5 / len(files)
                yield Clue(file, strength, f"the stack trace {verb} {where}", symbol)


def _files(frame: Frame, code: Codebase, paths: Paths) -> list[int]:
    function = frame.names[-1] if frame.names else ""
    if not frame.path:
        owned = ".".join(frame.names[-2:])
        return code.implementation_among(code.files_defining(owned)) if frame.names[1:] else []
    files = paths.meant_by(frame.path, function)
    if "/" in frame.path or "\\" in frame.path or len(frame.names) < 3:
        return files
    # The JVM prints a bare file name, so the package tells our `Utils.java` from a library's.
    package = [name for name in frame.names[:-2] if name.islower()]
    return [file for file in files if _is_in_package(package, file, code)]


def _is_in_package(package: list[str], file: int, code: Codebase) -> bool:
    declared = f"package {'.'.join(package)}"
    return not package or declared in code.generation.text(code.files[file])


def _symbol(frame: Frame, file: int, code: Codebase) -> Symbol | None:
    """The function's name counts before the line, which may be another version's."""
    named = [symbol for symbol in code.symbols(file) if symbol.name in frame.names[-1:]]
    if not named:
        return code.symbol_at(file, frame.line) if frame.line else None
    line = frame.line or 0
    return min(
        named,
        key=lambda s: (
            not set(frame.names).issuperset(s.qualified.split(".")),
            max(s.start_line - line, line - s.end_line, 0),
        ),
    )
