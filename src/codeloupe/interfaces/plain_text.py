"""Results as short plain text with citations, for the command line and the MCP server."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from codeloupe.app.checks import presentation
from codeloupe.app.graph import Certainty, Impact, Reached
from codeloupe.app.ingestion import Source
from codeloupe.app.inventories import rows
from codeloupe.codemap.model import Arrow, Layer, MapNode, Narration, Overview, Workflow
from codeloupe.evidence import Excerpt, Place, Symbol
from codeloupe.graph.model import WIRED, qualified_name
from codeloupe.history.model import Commit, CommitSearch, History, NameChange
from codeloupe.inventory.model import Context, Inventory, Item, Kind
from codeloupe.planning.locating.model import Location
from codeloupe.requirements.model import Requirement
from codeloupe.requirements.reviews.model import Entry, Label, Matrix, count_labels, row_label
from codeloupe.requirements.tracing.model import TraceRow
from codeloupe.text.markdown import one_line
from codeloupe.text.wording import counted, some_of
from codeloupe.tools.flows.model import Flow, Start, Step, StepKind
from codeloupe.verification.model import Verdict, Verification

if TYPE_CHECKING:
    from codeloupe.answering.model import Conversation
    from codeloupe.app.files import Hit
    from codeloupe.planning.model import PlanSummary
    from codeloupe.requirements.versions.model import Comparison

NO_HITS = "Nothing matches. Try other words, or ingest a source first."
NO_COMMITS = "No commit matches. Try other words, or the exact name."
NO_ITEMS = "Nothing of that kind was found."
NO_STARTS = "No endpoint, command, job, main or button was found. Name a definition."
NO_SOURCES = "There are no sources. Add one with: codeloupe ingest FOLDER"

_WIDEST_LINE = 200
_LONGEST_MESSAGE = 400
_NAMED = 4
_DOUBT = {Certainty.SURE: "", Certainty.POSSIBLE: " (possible)", Certainty.GUESS: " (guess)"}


def numbered(excerpt: Excerpt, most: int, widest: int = _WIDEST_LINE) -> str:
    lines = excerpt.text.split("\n")
    shown = [
        f"{number:>5}  {line[:widest]}{'…' if line[widest:] else ''}".rstrip()
        for number, line in enumerate(lines[:most], excerpt.start_line)
    ]
    rest = [f"       … to line {excerpt.end_line}"] if lines[most:] else []
    return _lines(*shown, *rest)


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
    return _lines(heading, *(f"    {detail}" for detail in details if detail))


@dataclass(frozen=True)
class TextRenderer:
    cite: Callable[[Place], str] = lambda place: place.label
    most: int | None = None
    """The length past which a list is cut, and says so."""

    def sources(self, sources: Sequence[Source]) -> str:
        return _lines(
            *(
                f"{s.name}: {s.state}, {counted(s.files, 'file')}, "
                f"{counted(s.symbols, 'symbol')} ({s.kind}: {s.origin})"
                for s in sources
            )
        )

    def hits(self, hits: Sequence[Hit], lines: int) -> str:
        return "\n\n".join(
            f"{self.cite(hit)}  ({hit.source}, score {hit.score:.2f})\n{numbered(hit, lines)}"
            for hit in hits
        )

    def symbols(self, symbols: Sequence[Symbol]) -> str:
        return self._listed(
            f"{self.cite(s)} {s.kind} {s.qualified}: {s.signature[:_WIDEST_LINE]}" for s in symbols
        )

    def calls(self, symbol: Symbol, callers: Sequence[Reached], callees: Sequence[Reached]) -> str:
        return _lines(
            f"{symbol.id} at {self.cite(symbol)} ({symbol.source})",
            self._section("Called by", (self._reached(r, symbol.source) for r in callers))
            or "No caller was found.",
            self._section(
                "Calls",
                (f"{r.id} on line {r.call.line}{_DOUBT[r.certainty]}" for r in callees),
            )
            or "It calls nothing that the source defines.",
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
        return _lines(*sections)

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
        return _lines(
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

    def impact(self, impact: Impact, source: str) -> str:
        def section(title: str, found: Iterable[Reached]) -> str:
            return self._section(
                title, (f"{self._reached(r, source)}, depth {r.depth}" for r in found)
            )

        tests = set(impact.tests)
        ways_in = (
            f"{self._line(source, e.path, e.line)} {e.kind} {e.label}" for e in impact.entry_points
        )
        return _lines(
            f"Impact of {some_of(impact.symbols, _NAMED) or 'no definition'} ({source})",
            section("Callers", (r for r in impact.callers if r not in tests))
            or "No caller outside the tests was found.",
            section("Tests", impact.tests),
            self._section(
                "In other sources, by a request",
                (
                    f"{self._reached(r, name)} in {name}, depth {r.depth}"
                    for name, r in impact.remote
                ),
            ),
            section("Matched by name alone", impact.guesses),
            self._section("Subclasses", impact.subclasses),
            self._section("Overrides", impact.overrides),
            self._section("Entry points", ways_in),
            self._section("Not fully analysed", impact.incomplete),
            "There may be more: some calls could not be resolved." if impact.has_gaps else "",
            *impact.notices,
            f"This stops at depth {impact.depth}. Callers beyond it: {impact.further:,}."
            if impact.further
            else "",
        )

    def history(self, history: History, most: int) -> str:
        where = f" at {self.cite(history.symbol)}" if history.symbol else ""
        heading = f"{history.subject}{where}: {authors_line(history)}" if history.commits else ""
        listed = replace(self, most=most)._listed(map(_commit, history.commits))
        return _lines(heading, listed, *history.notices)

    def commits(self, found: CommitSearch) -> str:
        return _lines(*(_commit(hit.commit, hit.names) for hit in found.hits), *found.notices)

    def overview(self, overview: Overview) -> str:
        return _lines(
            overview.headline + self._cited(overview.headline_evidence[:1]),
            overview.architecture + self._cited(overview.architecture_evidence[:3]),
            self._narration(overview.narration),
            self._section("Components", map(self._node, overview.components)),
            self._section("Dependencies", map(self._arrow, overview.business_flow)),
            self._section("Workflows", map(self._workflow, overview.key_workflows)),
            self._section(
                "Commands",
                (f"{c.purpose}: {c.command}{self._cited([c.evidence])}" for c in overview.commands),
            ),
        )

    def layer(self, layer: Layer) -> str:
        code = layer.code
        return _lines(
            " > ".join([layer.source, *layer.trail]),
            self._narration(layer.narration),
            self._section("Parts", map(self._node, layer.nodes)),
            self._section("Dependencies", map(self._arrow, layer.flow)),
            f"{self.cite(code)}\n{numbered(code, self.most or code.end_line)}" if code else "",
        )

    def locations(self, locations: Sequence[Location]) -> str:
        return _lines(
            *(
                _lines(
                    f"{found.path} ({found.source}): {found.reason}",
                    *(f"  {self.cite(s)} {s.qualified}" for s in found.symbols),
                )
                for found in locations
            )
        )

    def requirements(self, requirements: Sequence[Requirement]) -> str:
        return self._listed(
            f"{r.id} ({r.level}) {r.statement}{self._cited(r.places)}" for r in requirements
        )

    def trace(self, rows: Sequence[TraceRow]) -> str:
        counts = count_labels(map(row_label, rows))
        return _lines(self._listed(map(self._row, rows)), _label_totals(counts))

    def matrix(self, matrix: Matrix) -> str:
        orphans = counted(len(matrix.orphans), "review")
        return _lines(
            self._listed(map(self.matrix_entry, matrix.entries)),
            _label_totals(matrix.label_counts),
            f"{orphans} of removed requirements: see the app." if matrix.orphans else "",
        )

    def matrix_entry(self, entry: Entry) -> str:
        requirement = entry.requirement
        links = (
            f"  {self.cite(link.place) if link.place else '(gone)'} {link.symbol}"
            + (f" ({link.choice})" if link.choice else "")
            for link in entry.links
        )
        return _lines(
            f"{entry.label} ({entry.basis}): {requirement.id} {requirement.statement}"
            + self._cited(requirement.places[:1]),
            *(f"  {change}" for change in entry.changes),
            entry.note and f"  Note: {entry.note}",
            *links,
        )

    def comparison(self, comparison: Comparison) -> str:
        def quoted(requirement: Requirement) -> str:
            return f"{requirement.id} {requirement.statement}{self._cited(requirement.places[:1])}"

        added, removed, changed = comparison.added, comparison.removed, comparison.changed
        changes = (
            _lines(
                quoted(change.new),
                f"    before: {quoted(change.old)}",
                f"    {'; '.join(change.notes)}" if change.notes else "",
            )
            for change in changed
        )
        return _lines(
            self._section("Changed", changes),
            self._section("Added", map(quoted, added)),
            self._section("Removed", map(quoted, removed)),
            f"{len(changed):,} changed, {len(added):,} added, {len(removed):,} removed, "
            f"{comparison.unchanged:,} unchanged.",
        )

    def conversations(self, conversations: Sequence[Conversation]) -> str:
        return self._listed(f"{one.id}: {' '.join(one.title.split())}" for one in conversations)

    def plans(self, plans: Sequence[PlanSummary]) -> str:
        return self._listed(f"{p.id} ({p.source}, {p.status}): {p.title}" for p in plans)

    def verification(self, verification: Verification) -> str:
        sentences = verification.sentences
        verdicts = [sentence.verdict for sentence in sentences]
        counts = ", ".join(f"{verdicts.count(verdict):,} {verdict}" for verdict in Verdict)
        return _lines(
            *(
                f"{s.verdict}: {' '.join(s.text.split())}\n  {s.reason}{self._cited(s.citations)}"
                + (f"\n  {checker}" if (checker := presentation.describe_checker(s)) else "")
                for s in sentences
            ),
            f"{counted(len(sentences), 'sentence')}: {counts}. "
            f"Confidence {verification.confidence:.2f}.",
            f"Unconfirmed means that {presentation.UNCONFIRMED}."
            * (Verdict.UNCONFIRMED in verdicts),
            *verification.notices,
        )

    def _row(self, row: TraceRow) -> str:
        said = f"{row.requirement.id} {row.text}" if row.requirement else row.text
        return _lines(
            f"{row_label(row)}: {one_line(said)}"
            + self._cited(row.requirement.places[:1] if row.requirement else ()),
            f"  {row.reason}" + (f" (judged by {row.judged_by})" if row.judged_by else ""),
            *(f"  {self.cite(link)} {qualified_name(link.symbol)}" for link in row.evidence),
        )

    def _node(self, node: MapNode) -> str:
        starts = [f"{s.name} {self.cite(s)}" for s in node.landmarks[:2]]
        size = counted(len(node.files), "file") if node.files else node.type
        return _lines(
            f"{node.name} (id {node.id}, {size}): {node.objective}"
            + self._cited(node.semantics.evidence[:1]),
            f"    start at {', '.join(starts)}" if starts else "",
        )

    def _arrow(self, arrow: Arrow) -> str:
        return f"{arrow.source} -> {arrow.target}: {arrow.label}{self._cited(arrow.evidence[:1])}"

    def _workflow(self, workflow: Workflow) -> str:
        chain = " -> ".join(step.name + "?" * step.possible for step in workflow.steps)
        return f"{workflow.name}: {chain}{self._cited([s.evidence for s in workflow.steps[:1]])}"

    def _narration(self, narration: Narration | None) -> str:
        if narration is None:
            return ""
        said = (s.text + self._cited(s.citations) for s in narration.sentences)
        written = f"{narration.model} wrote the descriptions. Their meaning is unconfirmed."
        return _lines(*said, narration.notice or written)

    def _reached(self, reached: Reached, source: str) -> str:
        where = self._line(source, reached.call.path, reached.call.line)
        how, name = reached.call.how, reached.call.name
        wiring = f" ({how}: {name})" if how in WIRED else ""
        return f"{where} {qualified_name(reached.id)}{wiring}{_DOUBT[reached.certainty]}"

    def _line(self, source: str, path: str, line: int) -> str:
        return self.cite(Place(source=source, path=path, start_line=line, end_line=line))

    def _cited(self, places: Iterable[Place]) -> str:
        return "".join(f" [{self.cite(place)}]" for place in places)

    def _section(self, title: str, items: Iterable[str]) -> str:
        return (listed := self._listed(items, "  ")) and f"{title}:\n{listed}"

    def _listed(self, items: Iterable[str], indent: str = "") -> str:
        every = list(items)
        kept = every[: self.most]
        rest = [f"and {len(every) - len(kept):,} more"] if len(kept) < len(every) else []
        return _lines(*(indent + item for item in (*kept, *rest)))


def _label_totals(counts: Mapping[Label, int]) -> str:
    listed = ", ".join(f"{count:,} {label}" for label, count in counts.items())
    has_leads = Label.RELATED in counts or Label.WEAKLY_RELATED in counts
    return _lines(
        listed and f"{counted(sum(counts.values()), 'requirement')}: {listed}.",
        "Related code is a lead from matching words. Read it to see whether it meets the "
        "requirement." * has_leads,
    )


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
