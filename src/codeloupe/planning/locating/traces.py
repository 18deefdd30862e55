"""Stack traces, in the forms that common runtimes print."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_PATH = r"(?P<path>[^\s\"'()]+\.\w{1,6})"
_SPACED_PATH = r"(?P<path>[^\"'()]+?\.\w{1,6})"
_LINE = r"(?P<line>\d{1,9})"
_POSITION = rf"(?:\?\S*?)?:{_LINE}(?::\d+)?"
_LONGEST_LINE = 500  # no frame is longer, and the patterns stay quick
_LARGEST_GAP = 40  # lines between two frames of one trace: some runtimes show the source

_INNERMOST_LAST = (
    # Python, IPython 8, earlier IPython, pytest
    rf'File "(?P<path>[^"]+)", line {_LINE}(?:,? in (?P<function>\S+))?.*',
    rf"File {_SPACED_PATH}:{_LINE}(?:, in (?P<function>[\w.<>]+).*)?",
    r"(?P<path>\S+\.pyx?) in (?P<function>[\w.<>]+)(?:\(.*)?",
    rf"(?P<path>\S+\.pyx?):{_LINE}:(?: in (?P<function>\S+)| \w+)?",
)
_INNERMOST_FIRST = (
    # The JVM, .NET, V8 and Rust, Firefox and Safari
    rf"at (?:\S*/)?(?P<function>[\w$.<>-]+) ?"
    rf"\((?P<path>[\w$]+\.(?:java|kt|scala|groovy)):{_LINE}\).*",
    rf"at (?P<function>[\w.`<>+|\[\],$]+)\(.*?\)(?: in {_SPACED_PATH}:line {_LINE})?",
    rf"at (?:async |new )?(?P<function>\S+)(?: \[as \S+\])? \({_SPACED_PATH}{_POSITION}\).*",
    rf"at (?:async )?{_SPACED_PATH}{_POSITION}(?: {{)?",
    rf"(?P<function>[\w$.<>/*]*)@{_PATH}{_POSITION}",
    # Go, a Rust panic, Ruby, PHP, then gdb and the sanitisers
    rf"(?P<path>\S+\.go):{_LINE}(?: \+0x\w+.*| \(0x\w+\))?",
    rf"thread .* panicked at (?:'.*', )?{_PATH}{_POSITION}:?",
    rf"(?:from )?{_PATH}:{_LINE}:in [`'](?:.* in )?(?P<function>[^']+)'.*",
    rf"#\d+ {_SPACED_PATH}\({_LINE}\):.*",
    rf"#\d+ +(?:0x\w+ in )?(?P<function>[\w:~]+).*? {_PATH}{_POSITION}",
)
_FORMS = [
    (re.compile(pattern), is_last)
    for patterns, is_last in ((_INNERMOST_LAST, True), (_INNERMOST_FIRST, False))
    for pattern in patterns
]
_MARGIN = re.compile(r"(?:[\s>|│]|E\s)*")
# Go and Rust print the function on the line above its place.
_FUNCTION_ABOVE = re.compile(
    r"\d+: +(?:0x\w+ - )?(?P<rust>\S.*?)(?:::h[\da-f]{16})?|(?P<go>\S+\.\S+?)\([^()]*\)"
)
_NEW_TRACE = re.compile(r"Traceback \(most|^\s*(?:Caused by:|goroutine \d+|Exception in thread)")
_GENERATED = re.compile(r"<?(?:anonymous|locals|lambda|closure|func\d+|MoveNext|[bdg]__\w+|\d+)>?")


@dataclass(frozen=True)
class Frame:
    path: str
    """As the other machine printed it. Empty where the runtime gives only the function."""
    line: int | None
    names: tuple[str, ...]
    """The function's qualified name, such as package, class and method."""


@dataclass(frozen=True)
class Trace:
    frames: tuple[Frame, ...]
    """Innermost first."""
    lines: range
    """Where it lies among the request's lines."""


def traces_in(lines: Sequence[str]) -> Iterator[Trace]:
    found: list[tuple[int, Frame]] = []
    reverse = False
    for number, line in enumerate(lines):
        if found and (_NEW_TRACE.search(line) or number - found[-1][0] > _LARGEST_GAP):
            yield _trace(found, reverse)
            found = []
        if read := _frame(_bare(line), _bare(lines[number - 1]) if number else ""):
            frame, reverse = read
            found.append((number, frame))
    if found:
        yield _trace(found, reverse)


def _trace(found: Sequence[tuple[int, Frame]], innermost_last: bool) -> Trace:
    frames = tuple(frame for _, frame in found)
    return Trace(frames[::-1] if innermost_last else frames, range(found[0][0], found[-1][0] + 1))


def _bare(line: str) -> str:
    """A line without the marks of a quotation or of a test runner."""
    return _MARGIN.sub("", line[:_LONGEST_LINE], count=1).rstrip()


def _frame(line: str, above: str) -> tuple[Frame, bool] | None:
    for pattern, innermost_last in _FORMS:
        if match := pattern.fullmatch(line):
            parts = match.groupdict()
            function = parts.get("function") or ""
            if "function" not in parts and (named := _FUNCTION_ABOVE.fullmatch(above)):
                function = named["rust"] or named["go"].rpartition("/")[2]
            names = tuple(n for n in re.findall(r"\w+", function) if not _GENERATED.fullmatch(n))
            number = int(parts["line"]) if parts.get("line") else None
            return Frame(parts["path"] or "", number, names), innermost_last
    return None
