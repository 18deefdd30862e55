"""From a reply to the new bytes of a step's files. Nothing is written here."""

import difflib
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from codeloupe.llm.untrusted import invisible_in
from codeloupe.planning.editing.blocks import Edits, RefusedError, read_edits
from codeloupe.planning.editing.matching import apply_block
from codeloupe.planning.editing.outline import Outline, Outliner
from codeloupe.planning.editing.textfile import TextFile
from codeloupe.planning.editing.weakened_tests import weakened_test_warnings
from codeloupe.planning.model import Step
from codeloupe.text.wording import some_of
from codeloupe.tools.symbols import FUNCTION_KINDS

Files = Mapping[str, TextFile | None]
"""None where a file does not exist."""

_LISTED = 8


@dataclass(frozen=True)
class Proposal:
    contents: dict[str, bytes | None]
    """Only what changes. None deletes a file."""
    diff: str
    warnings: tuple[str, ...]


def propose_edits(reply: str, step: Step, before: Files, outliner: Outliner) -> Proposal:
    """Raises RefusedError unless every edit is safe."""
    edits = read_edits(reply, step.files)
    after = _apply_edits(edits, step, before)
    changed = [path for path in step.files if after[path] != before[path]]
    if (edits.blocks or edits.deletions) and not changed:
        raise RefusedError("The edits change nothing.")
    old = {path: outliner(path, _text(before[path])) for path in changed}
    new = {path: outliner(path, _text(after[path])) for path in changed}
    gained = {name for path in changed for name in _names(new[path]) - _names(old[path])}
    warnings: list[str] = []
    for path in changed:
        _check_syntax(path, old[path], new[path], _text(after[path]))
        removed = _outermost(set(_names(old[path])) - set(_names(new[path])) - gained)
        _check_removals(path, removed, step)
        _check_duplicates(path, old[path], new[path])
        kept = after[path]
        warnings += weakened_test_warnings(
            path, _text(before[path]), kept.text if kept else None, removed
        )
        warnings += _uncertain_characters(before[path], kept)
        if kept and invisible_in(kept.text) < invisible_in(_text(before[path])):
            warnings.append(f"{path}: it drops an invisible character, which the model never saw.")
    contents = {path: file.encoded() if (file := after[path]) else None for path in changed}
    diff = "".join(_diff(path, before[path], after[path]) for path in changed)
    return Proposal(contents, diff, tuple(warnings))


def _apply_edits(edits: Edits, step: Step, before: Files) -> Files:
    files = dict(before)
    for block in edits.blocks:
        path = _in_step(block.path, step)
        files[path] = apply_block(files[path] or TextFile(path), block)
    for named in edits.deletions:
        if (path := _in_step(named, step)) not in step.removes:
            raise RefusedError(f"The step does not plan to delete {path}. Keep it.")
        files[path] = None
    return files


def _in_step(named: str, step: Step) -> str:
    if named in step.files:
        return named
    if len(meant := [path for path in step.files if path.endswith(f"/{named}")]) == 1:
        return meant[0]
    raise RefusedError(f"{named} is outside this step. Edit only: {', '.join(step.files)}.")


def _text(file: TextFile | None) -> str:
    return file.text if file else ""


def _check_syntax(path: str, old: Outline, new: Outline, text: str) -> None:
    if new.complaint and not old.complaint:
        raise RefusedError(f"{path} would no longer parse: {new.complaint}.")
    is_strictly_fine = not new.complaint and path.endswith((".py", ".pyi"))
    if len(new.broken_lines) > len(old.broken_lines) and not is_strictly_fine:
        number = min(set(new.broken_lines) - set(old.broken_lines), default=new.broken_lines[0])
        line = "".join(text.split("\n")[number - 1 : number]).strip()[:200]
        raise RefusedError(f"{path} would no longer parse, near line {number}: {line}")


def _uncertain_characters(before: TextFile | None, after: TextFile | None) -> list[str]:
    """Older encodings are told apart by guessing, which only matters for a new character."""
    if not (before and after) or after.encoding.startswith("utf"):
        return []
    if not (new := sorted(c for c in set(after.text) - set(before.text) if not c.isascii())):
        return []
    listed = some_of(new, _LISTED)
    return [f"{after.path}: it was taken for {after.encoding}. Check that {listed} came out right."]


def _names(outline: Outline) -> Counter[str]:
    """What other code can refer to, so not what a function defines for itself."""
    inner = tuple(f"{d.qualified}." for d in outline.definitions if d.kind in FUNCTION_KINDS)
    return Counter(d.qualified for d in outline.definitions if not d.qualified.startswith(inner))


def _outermost(names: set[str]) -> list[str]:
    return sorted(name for name in names if name.rpartition(".")[0] not in names)


def _check_removals(path: str, removed: list[str], step: Step) -> None:
    planned = [name.rpartition("::")[2].removesuffix("()") for name in step.removes]
    unplanned = [name for name in removed if not any(f".{p}." in f".{name}." for p in planned)]
    if unplanned and path not in step.removes:
        raise RefusedError(
            f"The edits remove {some_of(unplanned, _LISTED)} from {path}, which the step did not "
            "plan. Keep every existing definition."
        )


def _check_duplicates(path: str, old: Outline, new: Outline) -> None:
    """A second definition silently replaces the first, which is a removal by other means."""
    if not re.search(r"\.(?:py|rb|[cm]?jsx?|sh)$", path):
        return  # elsewhere it is an overload, or the compiler objects
    had, has = _names(old), _names(new)
    for name in has - had:
        twins = [d for d in new.definitions if d.qualified == name]
        signatures = Counter(d.signature for d in twins if d.kind in (*FUNCTION_KINDS, "class"))
        if had[name] and name != "_" and max(signatures.values(), default=0) > 1:
            raise RefusedError(
                f"The edits define {name} a second time in {path}. Change the one that is there."
            )


def _diff(path: str, before: TextFile | None, after: TextFile | None) -> str:
    old, new = ([f"{line.text}\n" for line in f.lines] if f else [] for f in (before, after))
    names = (f"a/{path}" if before else "/dev/null", f"b/{path}" if after else "/dev/null")
    return "".join(difflib.unified_diff(old, new, *names)) or "--- {}\n+++ {}\n".format(*names)
