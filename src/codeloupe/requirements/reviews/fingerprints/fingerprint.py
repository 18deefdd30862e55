"""A symbol's fingerprint: digests of its code, of the values that it reads and of its callees."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence

from codeloupe.errors import NotFoundError
from codeloupe.graph.model import MODULE_NAME, bare_name, path_of, qualified_name, symbol_id
from codeloupe.requirements.reviews.fingerprints.model import Fingerprint, Version
from codeloupe.requirements.reviews.fingerprints.names import Use
from codeloupe.requirements.reviews.fingerprints.parsed_file import Definition, Level, ParsedFile
from codeloupe.requirements.reviews.fingerprints.resolver import Resolver
from codeloupe.requirements.reviews.fingerprints.settings_files import (
    STRUCTURED,
    Setting,
    SettingsFiles,
    read_settings,
)
from codeloupe.requirements.reviews.fingerprints.tokens import Span, lexed_tokens
from codeloupe.tools.graphs import SourceGraph

_MOST_DEPENDENCIES = 400
_NUMBER_OR_SWITCH = re.compile(r"(?i)-?[\d.]{1,12}[a-z]{0,3}|true|false")


class Fingerprints:
    """Results are cached on the generation. An instance is not, since it would keep that open."""

    def __init__(self, graph: SourceGraph) -> None:
        self.code, self._calls = graph.generation, graph.calls
        self._resolver = Resolver(graph.generation, graph.calls)
        self._settings = SettingsFiles(graph.generation)
        self._known: dict[str, Fingerprint | None] = self.code.derive("fingerprints", dict)

    @property
    def revision(self) -> str:
        """It depends on the files' bytes alone, so reading them again does not change it."""
        files = self.code.files
        return self.code.derive("revision", lambda: _digest(f"{f.path} {f.digest}" for f in files))

    def of(self, symbol: str) -> Fingerprint | None:
        """None if the symbol is gone."""
        if symbol not in self._known:
            own = self.own(symbol)
            found = Fingerprint(self.revision, own, self._dependencies(symbol)) if own else None
            self._known[symbol] = found
        return self._known[symbol]

    def own(self, symbol: str) -> Version | None:
        """The symbol's code without what it depends on."""
        if definitions := self._definitions(symbol):
            return self._described(definitions)
        try:
            file = self.code.file(path_of(symbol))
        except NotFoundError:
            return None
        if qualified_name(symbol) == MODULE_NAME:
            return Version(_digest(_file_tokens(self.code.text(file), file.type.name)))
        places = [one for one in self.code.symbols(file) if one.id == symbol]
        texts = [self.code.read(s.path, s.start_line, s.end_line, s.page).text for s in places]
        return Version(_digest(lexed_tokens("\n".join(texts), file.type.name))) if texts else None

    def lines_of(self, symbol: str) -> tuple[int, int] | None:
        """The first and last line of a dependency's first definition. A setting has none."""
        definitions = self._definitions(symbol)
        if not definitions or definitions[0].path.endswith(".ipynb"):
            return None
        source = self.code.text(self.code.file(definitions[0].path)).encode()
        start, end = definitions[0].spans[0]
        return source.count(b"\n", 0, start) + 1, source.count(b"\n", 0, end - 1) + 1

    def moved_to(self, symbol: str, then: Fingerprint) -> str:
        """Its id now: another only if it is gone, and one other file has the very same code."""
        if then.revision == self.revision or self.of(symbol):
            return symbol
        if qualified_name(symbol) == MODULE_NAME:
            name = path_of(symbol).rpartition("/")[2]
            paths = [file.path for file in self.code.files if f"/{file.path}".endswith(f"/{name}")]
        else:
            paths = self._resolver.defining(bare_name(symbol))
        ids = (symbol_id(path, qualified_name(symbol)) for path in paths)
        same = [id for id in ids if self.own(id) == then.own]
        return same[0] if len(same) == 1 else symbol

    def _definitions(self, symbol: str) -> list[Definition]:
        try:
            file = self._resolver.file(path_of(symbol))
        except NotFoundError:
            return []
        if file and qualified_name(symbol) == MODULE_NAME:
            return [] if file.path.endswith(".ipynb") else [file.whole]
        return file.named(qualified_name(symbol)) if file else []

    def _dependencies(self, symbol: str) -> dict[str, Version]:
        """Values are followed to their end, and calls for one step."""
        own = self._definitions(symbol)
        inner = [inner for one in own for inner in self._file_of(one).within(one)]
        callers = dict.fromkeys([symbol, *(one.id for one in inner)])
        callees = [found.id for caller in callers for found in self._calls.callees(caller)]
        waiting = [(one, True) for one in own]
        waiting += [(d, False) for id in callees for d in self._definitions(id) if not d.is_type]
        found: dict[str, Version] = {}
        seen = {(one.id, one.scope.span) for one, _ in waiting}
        for definition, follows_calls in waiting:  # which grows
            if not _is_within(definition, own) and definition.id not in found:
                namesakes = self._file_of(definition).named(definition.qualified)
                found[definition.id] = self._described(namesakes)
            for used in self._used_by(definition, found):
                is_wanted = follows_calls if used.is_function else not used.is_type
                key = (used.id, used.scope.span)
                if is_wanted and key not in seen and len(seen) < _MOST_DEPENDENCIES:
                    seen.add(key)
                    waiting.append((used, follows_calls and not used.is_function))
        return found

    def _used_by(self, user: Definition, found: dict[str, Version]) -> Iterator[Definition]:
        """Settings and other packages' names go straight into `found`: they lead no further."""
        file = self._file_of(user)
        uses = file.uses(user)
        words = {use.name for use in uses}
        for use in {(*use[:2], *use[3:], file.scope_at(use.at).span): use for use in uses}.values():
            definitions = self._resolver.resolve(file, use)
            for one in definitions:
                is_its_local = one.scope.level is Level.FUNCTION and _is_within(one, [user])
                if one.has_value and not is_its_local:
                    yield one
            for setting in self._settings_read(use, words):
                is_shown = _NUMBER_OR_SWITCH.fullmatch(setting.value)
                value = Version(_digest([setting.value]), setting.value if is_shown else "")
                found[symbol_id(setting.path, ".".join(setting.key))] = value
            is_type = not (use.is_called or use.is_qualifier or use.name.isupper())
            imported = None if use.qualifier or is_type else file.imports.get(use.name)
            if imported and not definitions and self._resolver.is_external(file, imported):
                origin = re.findall(r"\w+", f"{imported.module} {imported.original}")
                found[symbol_id(file.path, use.name)] = Version(_digest(origin), ".".join(origin))

    def _settings_read(self, use: Use, words: set[str]) -> list[Setting]:
        if use.is_string:
            return self._settings.read_by_string(use.name, words)
        if use.qualifier and not use.is_called:
            return self._settings.read_as_attribute(use.name, use.qualifier)
        return []

    def _described(self, definitions: Sequence[Definition]) -> Version:
        tokens = (token for one in definitions for token in self._file_of(one).tokens(one))
        return Version(_digest(tokens), definitions[0].value if len(definitions) == 1 else "")

    def _file_of(self, definition: Definition) -> ParsedFile:
        file = self._resolver.file(definition.path)
        assert file
        return file


def _is_within(definition: Definition, others: Sequence[Definition]) -> bool:
    spans: list[Span] = [
        span for one in others if one.path == definition.path for span in one.spans
    ]
    return all(any(outer.holds(span) for outer in spans) for span in definition.spans)


def _file_tokens(text: str, language: str) -> list[str]:
    values = read_settings(text, language) if language in STRUCTURED else None
    return lexed_tokens(text, language) if values is None else list(map(repr, values.items()))


def _digest(tokens: Iterable[str]) -> str:
    return hashlib.sha256("\x1f".join(tokens).encode(errors="replace")).hexdigest()[:16]
