"""Symbols, inventories, flows and commits as plain text, for a terminal, an agent or a model."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from codeloupe.evidence import Excerpt, Place, Symbol
from codeloupe.history.model import Commit, CommitSearch, History, NameChange
from codeloupe.inventory import rows
from codeloupe.inventory.model import Context, Inventory, Item, Kind
from codeloupe.text.wording import counted, some_of
from codeloupe.tools.flows.model import Flow, Start, Step, StepKind

NO_COMMITS = "No commit matches. Try other words, or the exact name."
NO_ITEMS = "Nothing of that kind was found."
NO_STARTS = "No endpoint, command, job, main or button was found. Name a definition."

_WIDEST_LINE = 200
_LONGEST_MESSAGE = 400
_NAMED = 4


def numbered(excerpt: Excerpt, most: int, widest: int = _WIDEST_LINE) -> str:
    lines = excerpt.text.split("\n")
    shown = [
        f"{number:>5}  {line[:widest]}{'…' if line[widest:] else ''}".rstrip()
        for number, line in enumerate(lines[:most], excerpt.start_line)
    ]
    rest = [f"       … to line {excerpt.end_line}"] if lines[most:] else []
    return joined(*shown, *rest)


def authors_line(history: History) -> str:
    authors = [f"{author.name} ({author.commits:,})" for author in history.authors]
    return f"{counted(len(history.commits), 'commit')}, by {some_of(authors, _NAMED)}"


def renames(commit: Commit) -> list[str]:
    return [f"{file.old_path} became {file.path}" for file in commit.files if file.old_path]


def name_change(change: NameChange) -> str:
    return f"{change.event} {change.name} in {some_of(change.paths, _NAMED)}"


def _commit(commit: Commit, names: Sequence[NameChange] = ()) -> str:
    body = textwrap.shorten(commit.body, _LONGEST_MESSAGE, placeholder=" …")
    details = [body, *(f"({fact})" for fact in (*renames(commit), *map(name_change, names)))]
    heading = f"{commit.label} {commit.day} {commit.author}: {commit.subject[:_WIDEST_LINE]}"
    return joined(heading, *(f"    {detail}" for detail in details if detail))


def joined(*lines: str) -> str:
    return "\n".join(filter(None, lines))


@dataclass(frozen=True)
class Listings:
    cite: Callable[[Place], str] = lambda place: place.label
    most: int | None = None
    """The length past which a list is cut, and says so."""

    def symbols(self, symbols: Sequence[Symbol]) -> str:
        return self._listed(
            f"{self.cite(s)} {s.kind} {s.qualified}: {s.signature[:_WIDEST_LINE]}" for s in symbols
        )

    def inventory(self, inventory: Inventory) -> str:
        sections = []
        for kind in Kind:
            listed = inventory.of_kind(kind)
            title = f"{rows.title(kind)} ({len(listed):,})"
            sections += [
                self._section(title, map(self._item, listed)),
                self._section(
                    f"The list of {rows.title(kind).lower()} may not be whole",
                    map(rows.reason, listed.gaps),
                ),
            ]
        return joined(*sections)

    def _item(self, item: Item) -> str:
        facts = [f"{title.lower()}: {text}" for title, text in rows.details(item).items() if text]
        facts = [textwrap.shorten(fact, _WIDEST_LINE, placeholder=" …") for fact in facts]
        context = "" if item.context is Context.APPLICATION else f" ({item.context})"
        return f"{item.name}{context} [{self.cite(item)}] {'; '.join(facts)}".rstrip()

    def starts(self, starts: Sequence[Start]) -> str:
        return self._listed(f"{each.kind} {each.name} [{self.cite(each)}]" for each in starts)

    def flow(self, flow: Flow) -> str:
        """A flow has its own limit, so it is not cut again."""
        start = flow.start
        return joined(
            f"{start.name} [{self.cite(start)}] ({start.source})",
            *(self._step(step, start.source) for step in flow.steps),
            "" if flow.steps else "It calls nothing that a flow shows.",
            *(f"Not whole: {gap}" for gap in flow.gaps),
        )

    def _step(self, step: Step, source: str) -> str:
        kind = "" if step.kind is StepKind.CALL else f"{step.kind}: "
        what = " -> ".join(filter(None, (step.call, step.reaches)))
        where = self.cite(step) + (f" in {step.source}" if step.source != source else "")
        return f"{'  ' * (step.depth + 1)}{kind}{what}{' (possible)' * step.possible} [{where}]"

    def history(self, history: History, most: int) -> str:
        where = f" at {self.cite(history.symbol)}" if history.symbol else ""
        heading = f"{history.subject}{where}: {authors_line(history)}" if history.commits else ""
        listed = replace(self, most=most)._listed(map(_commit, history.commits))
        return joined(heading, listed, *history.notices)

    def commits(self, found: CommitSearch) -> str:
        return joined(*(_commit(hit.commit, hit.names) for hit in found.hits), *found.notices)

    def _section(self, title: str, items: Iterable[str]) -> str:
        return (listed := self._listed(items, "  ")) and f"{title}:\n{listed}"

    def _listed(self, items: Iterable[str], indent: str = "") -> str:
        every = list(items)
        kept = every[: self.most]
        rest = [f"and {len(every) - len(kept):,} more"] if len(kept) < len(every) else []
        return joined(*(indent + item for item in (*kept, *rest)))
