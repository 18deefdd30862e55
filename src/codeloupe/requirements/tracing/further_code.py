"""Code beyond a row's candidates: the constants and helpers they use, and what a judge looks up."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from codeloupe.evidence import Excerpt
from codeloupe.graph.model import bare_name, path_of, symbol_id
from codeloupe.languages import LANGUAGES
from codeloupe.reading.filetypes import file_type
from codeloupe.requirements.reviews.fingerprints.fingerprint import Fingerprints
from codeloupe.requirements.tracing.code_index import CodeFile, CodeIndex, ids_in
from codeloupe.requirements.tracing.matcher import CodeMatcher
from codeloupe.requirements.tracing.model import Link, TraceRow
from codeloupe.requirements.tracing.overlap import found_in, share
from codeloupe.requirements.tracing.query import parse_query
from codeloupe.text.comments import strip_comments
from codeloupe.text.quantities import numbers_in_code
from codeloupe.text.wording import counted
from codeloupe.tools.actions import Tool, ToolResult
from codeloupe.tools.resources import Resources
from codeloupe.tools.source_tools import SourceTools

_CANDIDATES_FOLLOWED = 5
_DEPENDENCIES_READ = 40
_LONGEST_VALUE = 3  # lines
_LONG = 20  # lines
_MOST_VALUES = 8
_MOST_HELPERS = 3
_HITS = 3


class FurtherCode:
    def __init__(self, resources: Resources, matcher: CodeMatcher) -> None:
        self._resources = resources
        self._matcher = matcher
        self._fingerprints = functools.cache(lambda name: Fingerprints(resources.graphs.of(name)))

    def used_by(self, lead: TraceRow) -> list[Link]:
        """What the best candidates read and call. Those with the requirement's words are kept."""
        terms, followed = parse_query(lead.text).terms, lead.candidates[:_CANDIDATES_FOLLOWED]
        used = dict.fromkeys(link for one in followed for link in self._dependencies(one))
        new = [link for link in used if not any(_shows(one, link) for one in lead.candidates)]
        new.sort(key=lambda link: -share(terms, found_in(terms, ids_in(link.text))))
        values = [link for link in new if link.end_line - link.start_line < _LONGEST_VALUE]
        helpers = [link for link in new if link not in values]
        # A constant's name need have no word of the requirement, and its value is what is asked.
        values.sort(key=lambda link: not _is_constant(link))
        return [*values[:_MOST_VALUES], *helpers[:_MOST_HELPERS]]

    def tools(self) -> tuple[Tool, ...]:
        """They show only the implementation, since nothing else can be evidence."""
        records = list(map(self._resources.store.catalog.get, self._matcher.members))
        general = {tool.name: tool for tool in SourceTools(self._resources, records).basic()}
        return (
            replace(general["search_code"], run=self._search),
            *(self._with_links(general[name]) for name in ("view_file_snippet", "list_calls")),
        )

    def relocated(self, link: Link) -> Link | None:
        """Where the same lines are in their file now. None if they have changed."""
        file = self._file(link.source, link.path)
        if file is None or (first := file.find(link)) is None:
            return None
        return replace(link, start_line=first, end_line=first + link.end_line - link.start_line)

    def _dependencies(self, user: Link) -> Iterator[Link]:
        fingerprints = self._fingerprints(user.source)
        fingerprint = fingerprints.of(user.symbol)
        for symbol in list(fingerprint.dependencies if fingerprint else ())[:_DEPENDENCIES_READ]:
            if (file := self._file(user.source, path_of(symbol))) is None:
                continue
            lines, owner = fingerprints.lines_of(symbol), symbol
            if lines is None and file.language not in LANGUAGES:  # a key in a settings file
                lines, owner = file.line_with(bare_name(symbol)), symbol_id(file.path)
            if lines:
                yield Link(**vars(fingerprints.code.read(file.path, *lines, None)), symbol=owner)

    def _search(self, words: str) -> ToolResult:
        links = self._matcher.search(words)[:_HITS]
        return ToolResult(f"Found {counted(len(links), 'passage')}.", links)

    def _with_links(self, tool: Tool) -> Tool:
        def run(argument: str) -> ToolResult:
            found = tool.run(argument)
            links = tuple(filter(None, map(self._link, found.excerpts)))
            note = " Tests and documents are not shown." * (len(links) < len(found.excerpts))
            return ToolResult(found.text + note, links)

        return replace(tool, run=run)

    def _link(self, place: Excerpt) -> Link | None:
        """Its symbol is the definition that shares most of its lines, for their joint length."""
        if (file := self._file(place.source, place.path)) is None:
            return None
        shares = {
            one.id: (min(one.end_line, place.end_line) - max(one.start_line, place.start_line) + 1)
            / (max(one.end_line, place.end_line) - min(one.start_line, place.start_line) + 1)
            for one in file.symbols
            if one.overlaps(place)
        }
        symbol = max(shares, key=shares.__getitem__, default=symbol_id(place.path))
        return Link(**vars(place), symbol=symbol)

    def _file(self, source: str, path: str) -> CodeFile | None:
        member = self._matcher.members.get(source)
        if member is None or not CodeIndex.of(member).has_file(path):
            return None
        return CodeIndex.of(member).file_at(member.generation, path)


def _shows(candidate: Link, link: Link) -> bool:
    """A value in a long class is shown again, since the class may be cut before it."""
    is_value_in_long = (
        link.text.count("\n") < _LONGEST_VALUE and candidate.text.count("\n") >= _LONG
    )
    return candidate.contains(link) and not (is_value_in_long and _is_constant(link))


def _is_constant(value: Link) -> bool:
    return bare_name(value.symbol).isupper() or bool(numbers_in_code(value.text) - {0, 1})


def without_comments(place: Excerpt) -> str:
    return strip_comments(place.text, file_type(place.path).name)
