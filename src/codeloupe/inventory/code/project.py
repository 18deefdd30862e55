"""The files of a source. One is parsed only when a framework looks into its tree."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from typing import Any, TypeVar

from tree_sitter import Node, Parser

from codeloupe.graph.model import Call, Links, bare_name, symbol_id
from codeloupe.graph.resolution.evaluator import ExpressionEvaluator
from codeloupe.graph.resolution.names import is_namespace
from codeloupe.graph.resolution.values import CompilationUnit, Entity
from codeloupe.inventory.code import names, syntax
from codeloupe.inventory.code.nodes import Code, unwrapped
from codeloupe.inventory.code.once import once
from codeloupe.languages import grammar_for
from codeloupe.languages.dialect import Visibility
from codeloupe.languages.facts import UNNAMED, VARIABLES, BindingKind, Declaration, Op
from codeloupe.languages.modules import specifiers
from codeloupe.reading.syntax.lines import Lines
from codeloupe.reading.test_paths import is_test_path

_Key = TypeVar("_Key", bound=Hashable)
_Result = TypeVar("_Result")
_MAX_DEPTH = 60
_STEPS_PER_CHECK = 1000
_WORD_BYTES = frozenset(b"_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")


class File:
    """A file of code that has facts in the call graph."""

    def __init__(self, project: "Project", unit: CompilationUnit, text: str) -> None:
        self.project = project
        self.unit = unit
        self.path = unit.path
        self.text = text
        self.language = unit.facts.language
        self.dialect = unit.dialect
        self.forms = syntax.forms_of(self.language)
        self.absent = Code(self, None)
        self._codes: dict[int, Code] = {}
        self._bindings: dict[str, list[tuple[Code, Code]]] = {}

    @once
    def is_test(self) -> bool:
        return is_test_path(self.path)

    @once
    def modules(self) -> frozenset[str]:
        """What it imports, as that is written. This needs no parsing."""
        facts = self.unit.facts
        if self.dialect.family in ("jvm", "csharp"):  # these import by a dotted name
            return frozenset(names.dotted(self, site.expression) for site in facts.imports)
        return frozenset(specifiers(facts))

    @once
    def called(self) -> frozenset[str]:
        """The names that it calls. This needs no parsing."""
        return frozenset(site.name for site in self.unit.facts.calls)

    @once
    def names(self) -> frozenset[str]:
        """The names and members that it uses, but no local variables. This needs no parsing."""
        return frozenset(expression.text for expression in self.unit.facts.expressions)

    @once
    def imports(self) -> dict[str, int]:
        """Each imported name's expression in the facts."""
        facts = self.unit.facts
        bound = {b.name: b.value for b in facts.bindings if b.kind == BindingKind.IMPORTED}
        named = {site.name: site.expression for site in facts.imports if site.name}
        # Python's `import os` inside a function has neither a name nor a binding.
        whole = (s.expression for s in facts.imports if self.language == "python" and not s.name)
        modules = {
            facts.expressions[n].text: n for n in whole if facts.expressions[n].op == Op.IMPORT
        }
        return modules | named | bound

    @once
    def _lines(self) -> Lines:
        return Lines(self.text)

    @once
    def source(self) -> bytes:
        return grammar_for(self.language, "").simplify(self._lines.source)

    @once
    def root(self) -> Code:
        # The call graph has parsed this text, so its depth needs no second check.
        parser = Parser(grammar_for(self.language, "").language)
        tree = parser.parse(self.source)
        if self.language == "kotlin" and (
            joined := _annotations_joined(tree.root_node, self.source)
        ):
            tree = parser.parse(joined)
        return self.code(tree.root_node)

    def code(self, node: Node | None) -> Code:
        if node is None:
            return self.absent
        found = self._codes.get(node.id)
        if found is None:
            inner = unwrapped(self, node)
            found = self._codes[node.id] = Code(self, node) if inner is node else self.code(inner)
        return found

    def text_of(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def line_at(self, byte: int) -> int:
        return self._lines.row_at(byte) + 1

    def calls(self, *names: str) -> Iterator[Code]:
        """The calls of functions, methods, constructors or annotations of some names."""
        return self.root.calls(*names) if self._has(names) else iter(())

    def mentions(self, *names: str) -> Iterator[Code]:
        """Each use of some names: `a.b` for `b`, and `a` for `a`."""
        return self.root.mentions(*names) if self._has(names) else iter(())

    def decorators(self, *names: str) -> Iterator[Code]:
        """The decorators, annotations or attributes of some names. See `Code.decorated`."""
        for mention in self.mentions(*names):
            is_called = mention.parent.is_call and mention.parent.callee == mention
            if (code := mention.parent if is_called else mention).decorated:
                yield code

    @once
    def classes(self) -> list[Code]:
        """Every class, the nested ones too."""
        declared = (d.name for d in self.unit.facts.declarations if d.kind not in _NOT_CLASSES)
        found = (mention.parent for mention in self.mentions(*declared))
        return list(dict.fromkeys(code for code in found if code.is_class))

    def strings(self, pattern: re.Pattern[bytes]) -> Iterator[Code]:
        """The string literals in which a pattern matches."""
        seen = self.absent
        for match in pattern.finditer(self.source):
            # A heredoc's opening is not a part of its text.
            start = match.end() - 1 if match[0].startswith(b"<<") else match.start()
            node = self.root.node and self.root.node.descendant_for_byte_range(start, match.end())
            code = self.code(node)
            code = code.parent if code.parent.is_string else code
            code = code.parent if code.parent.type == "concatenated_string" else code
            if code.is_string and code != seen:
                yield (seen := code)

    def _has(self, names: Collection[str]) -> bool:
        return any(name in self.text for name in names)

    def words(self, names: Collection[str], within: Node | None = None) -> Iterator[Node]:
        """The tokens that are one of some names. Searching the text is quicker than the tree."""
        if not names or not (node := within or self.root.node):
            return
        for start, end in _spans(self.source, names, node.start_byte, node.end_byte):
            token = node.descendant_for_byte_range(start, end)
            is_whole = token and (token.start_byte, token.end_byte) == (start, end)
            if token and is_whole and not token.type.endswith(("_content", "_fragment")):
                # A keyword that serves as a name, such as C#'s `group`, lies inside the name.
                outer = None if token.is_named else token.parent
                yield outer if outer and outer.type == "identifier" else token

    def bindings(self, name: str) -> list[tuple[Code, Code]]:
        if name not in self._bindings:
            self._bindings[name] = names.bindings(self, name) if name else []
        return self._bindings[name]

    @once
    def _declarations(self) -> dict[str, list[Declaration]]:
        by_name = defaultdict(list)
        for declaration in self.unit.facts.declarations:
            if declaration.kind not in UNNAMED and declaration.kind not in VARIABLES:
                by_name[declaration.name].append(declaration)
        return by_name

    @once
    def _variables(self) -> dict[tuple[str, int], str]:
        declarations = self.unit.facts.declarations
        return {(d.name, d.line): d.qualified for d in declarations if d.kind in VARIABLES}

    def symbol_at(self, code: Code) -> str:
        for outer in (code, *code.ancestors()):
            if outer is not code and (outer.is_function or outer.is_class):
                return outer.symbol
            if outer.is_function or outer.is_class or outer.target or outer.type == "pair":
                for declaration in self._declarations.get(outer.name, ()):
                    first = min(each.start_line for each in (outer, *outer.decorators))
                    if first <= declaration.line <= outer.line:
                        return symbol_id(self.path, declaration.qualified)
            # As in the call graph, `const a = wrap(() => {})` names the function inside.
            if code.is_function and (name := self._variables.get((outer.target.text, outer.line))):
                return symbol_id(self.path, name)
        return symbol_id(self.path)


_NOT_CLASSES = frozenset({"function", "method", "macro", "property", *VARIABLES, *UNNAMED})


def _spans(source: bytes, names: Collection[str], start: int, end: int) -> list[tuple[int, int]]:
    """Where some names stand as whole words. A pattern would take longer to compile than this."""
    found = []
    for name in {name.encode() for name in names if name}:
        at = source.find(name, start, end)
        while at >= 0:
            after = at + len(name)
            is_joined = at and source[at - 1] in _WORD_BYTES
            if not (is_joined or (after < len(source) and source[after] in _WORD_BYTES)):
                found.append((at, after))
            at = source.find(name, after, end)
    return sorted(found)


def _annotations_joined(root: Node, source: bytes) -> bytes | None:
    """Kotlin's grammar may take `@A("b")` on a line above a class for a statement.

    On one line it does not. No byte moves, so places stay right. None if nothing was misread.
    """
    joined = bytearray(source)
    for node in root.named_children:
        if node.type == "annotated_expression" and (after := node.next_named_sibling):
            while after.is_extra and after.next_named_sibling:
                after = after.next_named_sibling
            joined[node.end_byte : after.start_byte] = b" " * (after.start_byte - node.end_byte)
    return None if joined == source else bytes(joined)


class Project:
    def __init__(
        self, texts: Mapping[str, str], evaluator: ExpressionEvaluator, links: Links
    ) -> None:
        self.texts = texts
        """By path: the code, and the files that configure, build or deploy it."""
        self.evaluator = evaluator
        self.links = links
        units = evaluator.program.units
        self._files = {path: File(self, unit, texts.get(path, "")) for path, unit in units.items()}
        self.languages = frozenset(file.language for file in self._files.values())
        self._packages: dict[Code, Entity] = {}
        self._package_codes: dict[Entity, Code] = {}
        self._results: dict[tuple[object, Hashable], Any] = {}
        self._depth = 0
        self._steps = 0
        self.deadline = math.inf
        """The processor time at which evaluating code begins to raise an error."""

    def file(self, path: str) -> File:
        return self._files[path]

    def files(self, language: str = "", *mentioning: str) -> list[File]:
        """The files of a language or a family of them, whose text holds any of some strings."""
        files = self._by_language.get(language, [])
        holding = {file for word in mentioning for file in files if word in file.text}
        return [file for file in files if file in holding] if mentioning else list(files)

    @once
    def _by_language(self) -> dict[str, list[File]]:
        files = defaultdict(list)
        for file in self._files.values():
            for key in {"", file.language, file.dialect.family}:
                files[key].append(file)
        return files

    def importing(self, *packages: str) -> list[File]:
        """The files that import one of some packages, or a module in one."""
        inside = tuple(package + mark for package in packages for mark in "./")
        named = [m for m in self._importers if m in packages or m.startswith(inside)]
        paths = {path for module in named for path in self._importers[module]}
        return [self._files[path] for path in sorted(paths)]

    @once
    def _importers(self) -> dict[str, list[str]]:
        importers = defaultdict(list)
        for file in self._files.values():
            for module in file.modules:
                importers[module].append(file.path)
        return importers

    def parts(self, package: Entity) -> list[File]:
        """The files of a package that is a folder."""
        return self._folders.get(package, [])

    @once
    def _folders(self) -> dict[Entity | None, list[File]]:
        folders = defaultdict(list)
        for file in self._files.values():
            if file.dialect.visibility is Visibility.FOLDER:
                folders[file.unit.package].append(file)
        return folders

    def module(self, importer: File, specifier: str) -> Code:
        """The module that an import of some text in a file would give."""
        found = self.evaluator.modules.find(importer.unit, specifier)
        return self.code_of(found, importer) if found else importer.absent

    def module_of(self, code: Code) -> Entity | None:
        if code.node and code is code.file.root:
            return code.file.unit.module
        return self._packages.get(code)

    def code_of(self, entity: Entity, asker: File) -> Code:
        """The definition of a class, a function or a module of the call graph."""
        if entity.unit and entity is entity.unit.module:
            return self.file(entity.unit.path).root
        if is_namespace(entity):
            if entity not in self._package_codes:
                self._package_codes[entity] = package = _Package(asker, None)
                self._packages[package] = entity
            return self._package_codes[entity]
        if not entity.unit:
            return asker.absent
        found = [code for code, _ in self.file(entity.unit.path).bindings(entity.name)]
        return next((code for code in found if code.symbol == entity.id), asker.absent)

    def definition(self, symbol: str, asker: File) -> Code:
        """The code of a symbol id."""
        entity = self._entities.get(symbol)
        return self.code_of(entity, asker) if entity else asker.absent

    @once
    def _entities(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in self.evaluator.program.entities}

    @once
    def _calls_by_name(self) -> dict[str, list[Call]]:
        calls = defaultdict(list)
        for call in (*self.links.calls, *self.links.instantiations):
            calls[call.name].append(call)
        return calls

    def callee_of(self, code: Code) -> Code:
        """The function that the call graph has for a call or a reference."""
        named = self._calls_by_name.get(code.name)
        if not named:
            return code.absent
        # In `get(users::get)`, the reference on the same line is not what is called.
        is_called = code.is_call or (code.parent.is_call and code.parent.callee == code)
        wanted = (code.name, is_called)
        by_place: dict[tuple[str, int], str] = self.remembered(self._by_place, wanted, {})
        return self.definition(by_place.get((code.path, code.line), ""), code.file)

    def _by_place(self, wanted: tuple[str, bool]) -> dict[tuple[str, int], str]:
        name, is_called = wanted
        calls = reversed(self._calls_by_name[name])
        sure = (c for c in calls if (not is_called if c.how is c.how.REFERENCE else not c.possible))
        return {(call.path, call.line): call.callee for call in sure}

    def subclasses(self, base: Code) -> list[Code]:
        """The classes that extend a class, however indirectly."""
        symbols = [base.symbol]
        for symbol in symbols:
            symbols += (child for child in self._children.get(symbol, ()) if child not in symbols)
        return [found for each in symbols[1:] if (found := self.definition(each, base.file))]

    @once
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for child, base in self.links.inheritance:
            children[base].append(child)
        return children

    def calls_of(self, function: Code) -> list[Code]:
        """The calls of a function, wherever they are."""
        symbol = function.symbol
        is_argument = function.parent.parent.is_call and not function.name
        if is_argument and symbol == function.parent.symbol:
            return []  # the symbol is that of the function around it
        sites = [c for c in self._calls_by_name.get(bare_name(symbol), ()) if c.callee == symbol]
        lines = {(call.path, call.line) for call in sites}
        return [
            call
            for path in sorted({path for path, _ in lines})
            for call in self.file(path).calls(bare_name(symbol))
            if (path, call.line) in lines
        ]

    def shared(self, work: Callable[["Project"], _Result]) -> _Result:
        """`work(self)`, done once for all that ask."""
        if (work, self) not in self._results:
            self._results[work, self] = work(self)
        result: _Result = self._results[work, self]
        return result

    def remembered(self, work: Callable[[_Key], _Result], key: _Key, unknown: _Result) -> _Result:
        """`work(key)`, done once. It is `unknown` where it depends on itself or goes too deep."""
        self._steps += 1
        if self._steps % _STEPS_PER_CHECK == 0 and time.process_time() > self.deadline:
            raise TimeoutError
        if (work, key) not in self._results:
            if self._depth > _MAX_DEPTH:
                return unknown
            self._results[work, key] = unknown
            self._depth += 1
            try:
                self._results[work, key] = work(key)
            finally:
                self._depth -= 1
        result: _Result = self._results[work, key]
        return result


class _Package(Code):
    """A folder or a namespace, which has members and no syntax."""

    def __bool__(self) -> bool:
        return True
