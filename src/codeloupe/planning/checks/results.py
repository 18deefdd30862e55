"""Reads the failures in a check's output, and tells new failures from those before the edit."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from codeloupe.planning.checks.process import CommandResult
from codeloupe.planning.model import Change, CheckResult, CheckStatus
from codeloupe.reading.text import with_line_feeds
from codeloupe.text.masking import MASK, masked

_SHOWN_HEAD, _SHOWN_TAIL = 4000, 16_000
_LONGEST_FAILURE = 200
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# How pytest, unittest, Go, Cargo, Jest, Vitest, TAP and Gradle name a failing test.
_FAILING_TEST = re.compile(
    r"^(?:(?:FAILED|ERROR) (\S+?\.py\b.*?)(?: - .*)?|(?:FAIL|ERROR): (\w+ \(.+)"
    r"|[ \t]*--- FAIL: (\S+).*|(FAIL\t\S+ \[.+)|test (\S+) \.\.\. FAILED|[ \t]*● (.+ › .+)"
    r"|[ \t]*FAIL +(.+ > .+)|[ \t]*not ok \d+ (.+)|(?=.*FAILED$)(.+ > .+) FAILED)$",
    re.MULTILINE,
)
_COMPLAINT = re.compile(
    r"^[A-Z]{1,5}\d{3,4}\b|^\s*(?:--> )?\S+\.\w+[:(]\d+"
    r"|(?i:error|\bfail|\bpanic|\bwould reformat|\bwarning\b|not found|no module|[✕✖✗])"
)
_VARIES = re.compile(r"0x[0-9a-f]+|\d+(?:\.\d+)?")
_NO_SUCH_PROGRAM = (126, 127, 9009)  # as sh and cmd say it
_NOT_STARTED = re.compile(
    r"\A.*No module named.*\Z|errors? during collection|ImportError while loading conftest"
    r"|is not recognized as an internal"
)
_TALLY = re.compile(r"\b\d+ (?:error|fail|warning|passed|problem)", re.IGNORECASE)


def check_result(
    command: str, finished: CommandResult, copy: Path, keys: Sequence[str]
) -> CheckResult:
    text = with_line_feeds(_COLOUR.sub("", finished.output))
    for separator in "/\\":
        text = text.replace(f"{copy}{separator}", "")
    for key in keys:
        text = text.replace(key, MASK)
    text = masked(text).strip()
    passed = finished.exit_code == 0
    failures = () if passed else _failures(text)
    if len(text) > _SHOWN_HEAD + _SHOWN_TAIL:
        text = f"{text[:_SHOWN_HEAD]}\n[output left out]\n{text[-_SHOWN_TAIL:]}"
    return CheckResult(
        command=command,
        status=CheckStatus.PASSED if passed else CheckStatus.FAILED,
        exit_code=finished.exit_code,
        output=text,
        seconds=round(finished.seconds, 1),
        failures=failures,
    )


def compare_with_earlier(now: CheckResult, earlier: Iterable[CheckResult]) -> CheckResult:
    """Excuse a failure only if the same command ended the same way, with nothing new in it."""
    for before in earlier:
        same_end = (before.command, before.exit_code) == (now.command, now.exit_code)
        if same_end and now.status is CheckStatus.FAILED and not new_failures(now, before):
            return replace(now, status=CheckStatus.FAILED_BEFORE)
    return now


def new_failures(now: CheckResult, before: CheckResult) -> list[str]:
    return list(Counter(now.failures) - Counter(before.failures))


def failed(results: Iterable[CheckResult]) -> list[CheckResult]:
    return [result for result in results if result.status is CheckStatus.FAILED]


def tested_nothing(result: CheckResult) -> bool:
    """Whether it timed out, or lacked a program or a package to start with."""
    if result.status is CheckStatus.PASSED:
        return False
    return result.exit_code in (None, *_NO_SUCH_PROGRAM) or bool(_NOT_STARTED.search(result.output))


def caveat_about(change: Change) -> str:
    """Why a finished change is not known to work. Empty if every check ran and passed."""
    if not change.diff:
        return "The model changed nothing."
    if not change.checks:
        return "No check was run, so this change is untested."
    if idle := [f"“{check.command}”" for check in change.checks if tested_nothing(check)]:
        return (
            f"{', '.join(idle)} did not run to its end, even before any edit, so it has not tested "
            "this change. Its output below says why."
        )
    if any(check.status is not CheckStatus.PASSED for check in change.checks):
        return "Nothing new fails, but some checks still fail as they did before any edit."
    return ""


def _failures(output: str) -> tuple[str, ...]:
    if tests := ["".join(groups) for groups in _FAILING_TEST.findall(output)]:
        return tuple(test[:_LONGEST_FAILURE] for test in tests)
    # Line numbers move with every edit, and times and tallies with every run.
    lines = (line[:_LONGEST_FAILURE] for line in output.split("\n"))
    complaints = (line for line in lines if _COMPLAINT.search(line) and not _TALLY.search(line))
    return tuple(_VARIES.sub("N", " ".join(line.split())) for line in complaints)
