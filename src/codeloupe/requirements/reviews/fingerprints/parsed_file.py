"""One source file's definitions and values, including those that the index does not list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from codeloupe.languages import grammar_for
from codeloupe.languages.grammar import text_of
from codeloupe.reading.syntax.definitions import CALLABLES, VALUES, Match, outline_of
from codeloupe.reading.syntax.trivia import Trivia
from codeloupe.requirements.reviews.fingerprints.names import (
    SELF,
    Imported,
    Use,
    bound_by,
    imported_by,
    uses_in,
)
from codeloupe.requirements.reviews.fingerprints.tokens import Span, nodes_in, tree_tokens

DEFAULT_EXPORT = "default"

# Node types, across all the grammars.
_DECLARATIONS = frozenset(
    {
        *("variable_declarator", "init_declarator", "public_field_definition", "field_definition"),
        *("property_declaration", "val_definition", "var_definition", "class_parameter"),
        *("const_spec", "var_spec", "short_var_declaration", "let_declaration", "const_item"),
        *("static_item", "const_element", "property_element", "property_promotion_parameter"),
        *("enumerator", "enum_constant", "enum_member_declaration", "enum_assignment"),
        *("enum_variant", "enum_entry", "enum_case", "preproc_def", "field_declaration"),
    }
)
_ASSIGNMENTS = frozenset(
    {
        *("assignment", "augmented_assignment", "operator_assignment", "variable_assignment"),
        *("assignment_expression", "augmented_assignment_expression", "field_initializer"),
    }
)
_PARAMETER_LISTS = frozenset(
    {
        *("parameters", "formal_parameters", "parameter_list", "method_parameters"),
        *("lambda_parameters", "function_value_parameters", "block_parameters"),
    }
)
_CLOSURES = frozenset(
    {
        *("lambda", "lambda_expression", "lambda_literal", "arrow_function", "func_literal"),
        *("function_expression", "anonymous_function", "closure_expression"),
    }
)
_IMPORTS = frozenset(
    {
        *("import_statement", "import_from_statement", "import_declaration", "import_spec"),
        *("import", "use_declaration", "using_directive", "namespace_use_declaration"),
    }
)
_WITH_TYPE = frozenset(
    {"field_declaration", "constant_declaration", "variable_declaration", "declaration"}
)
_ENTRIES = frozenset({"pair", "array_element_initializer"})
_NUMBERED = frozenset({"const_spec", "enumerator", "enum_member_declaration"})
_CONSTRUCTORS = frozenset(
    {"__init__", "__post_init__", "constructor", "initialize", "__construct", "init", "new"}
)

_ASSIGNMENT_DECLARES = frozenset({"python", "ruby", "php"})
_NEEDS_A_RECEIVER = frozenset({"python", "javascript", "typescript", "tsx", "php", "rust", "go"})
_GIVES_A_VALUE = re.compile(rb"[={]|@[\w.]+\(")
_PLAIN_VALUE = re.compile(r"[\w\s.,+*/<()-]{1,40}")


class Level(Enum):
    FILE = auto()
    CLASS = auto()
    FUNCTION = auto()


class Scope(NamedTuple):
    level: Level
    qualified: str
    span: Span
    outer: "Scope | None" = None

    @property
    def name(self) -> str:
        return self.qualified.rpartition(".")[2]


@dataclass(eq=False)
class Definition:
    """A name in a scope, with all the code that defines it or gives it a value."""

    path: str
    name: str
    qualified: str
    scope: Scope
    kind: str
    spans: list[Span] = field(default_factory=list)
    has_value: bool = False
    """A field or a parameter that is only declared has none."""
    is_set_by_constructor: bool = False
    value: str = ""
    """Its value as written, if that is short and has no string, which might be a secret."""

    @property
    def id(self) -> str:
        return f"{self.path}::{self.qualified}"

    @property
    def is_function(self) -> bool:
        return self.kind in CALLABLES

    @property
    def is_type(self) -> bool:
        return not (self.is_function or self.kind in (*VALUES, "macro", "property"))


class _Context(NamedTuple):
    scope: Scope
    conditions: tuple[Span, ...] = ()
    in_value: bool = False
    in_export: bool = False


class ParsedFile:
    def __init__(self, path: str, text: str, language: str) -> None:
        self.path, self.language = path, language
        self.imports: dict[str, Imported] = {}
        self.by_name: dict[str, list[Definition]] = defaultdict(list)
        self._definitions: dict[tuple[str, Span], Definition] = {}
        self._not_local: set[tuple[str, Span]] = set()
        self._opened: dict[tuple[int, int], Match] = {}
        grammar, source = grammar_for(language, text), text.encode()
        simplified = grammar.simplify(source)
        # C is simplified to find its definitions, but its tokens are those that were written.
        self._root = grammar.parse(source).root_node
        root = self._root if simplified == source else grammar.parse(simplified).root_node
        outline = outline_of(grammar, QueryCursor(grammar.query).matches(root))
        self._trivia = Trivia(source, outline.comments, outline.decorators)
        self._scopes = [Scope(Level.FILE, "", Span(0, len(source)))]
        for match in outline.matches:
            if match.kind not in VALUES:
                self._opened.setdefault(Span(match.start, match.end), match)
        self._read(root)
        for match in outline.matches:
            self._add_if_missing(match, source.startswith(b"extern ", match.start))
        if root is not self._root:
            self._add_every_macro()

    @property
    def whole(self) -> Definition:
        top = self._scopes[0]
        return Definition(self.path, "", "", top, "module", [top.span])

    def named(self, qualified: str) -> list[Definition]:
        found = self.by_name.get(qualified.rpartition(".")[2], ())
        found = [one for one in found if one.qualified == qualified]
        return [one for one in found if one.scope.level is not Level.FUNCTION] or found

    def within(self, definition: Definition) -> list[Definition]:
        """The functions in a type or a file."""
        return [
            inner
            for inner in self._definitions.values()
            if inner.is_function
            and inner.scope.level is not Level.FUNCTION
            and not definition.is_function
            and any(span.holds(inner.spans[0]) for span in definition.spans)
        ]

    def tokens(self, definition: Definition) -> list[str]:
        """The functions of a type or a file come last and by name, so they can be reordered."""
        functions = self.within(definition) if definition.is_type else []
        omitted = [span for function in functions for span in function.spans]
        tokens = [
            token
            for span in definition.spans
            for token in tree_tokens(self._root, span, self.language, omitted)
        ]
        for function in sorted(functions, key=lambda one: one.qualified):
            tokens += [function.qualified, *self.tokens(function)]
        return tokens

    def uses(self, definition: Definition) -> list[Use]:
        return [use for span in definition.spans for use in uses_in(nodes_in(self._root, span))]

    def scope_at(self, at: int) -> Scope:
        return next(s for s in reversed(self._scopes) if s.span.start <= at <= s.span.end)

    def class_at(self, at: int) -> str:
        """The qualified name of the type that `self` means at a byte."""
        scope: Scope | None = self.scope_at(at)
        while scope and scope.level is not Level.CLASS:
            if scope.outer and scope.outer.level is Level.FILE:  # as in `void A::f() {}`
                return scope.qualified.rpartition(".")[0]
            scope = scope.outer
        return scope.qualified if scope else ""

    def visible(self, name: str, at: int) -> list[Definition]:
        """What a bare name means at a byte, if this file defines it."""
        innermost = self.scope_at(at)
        scope: Scope | None = innermost
        while scope:
            is_hidden = scope.level is Level.CLASS and self.language in _NEEDS_A_RECEIVER
            found = [one for one in self.by_name.get(name, ()) if one.scope.span == scope.span]
            if found and (scope is innermost or not is_hidden):
                return found
            scope = scope.outer
        return []

    def _read(self, root: Node) -> None:
        waiting = [(node, _Context(self._scopes[0])) for node in reversed(root.named_children)]
        while waiting:
            node, context = waiting.pop()
            if not self._read_import(node):
                context = self._visit(node, context)
                children = (child for child in node.named_children if child.child_count)
                waiting += [(child, context) for child in children][::-1]

    def _read_import(self, node: Node) -> bool:
        if node.type == "export_statement":
            is_import = node.child_by_field_name("source") is not None
        elif node.type == "variable_declarator" and (value := node.child_by_field_name("value")):
            is_import = (value.text or b"").startswith(b"require(")
        else:
            is_go_list = self.language == "go" and node.type == "import_declaration"
            is_import = node.type in _IMPORTS and not is_go_list
        if is_import:
            self.imports |= imported_by(node)
        return is_import

    def _visit(self, node: Node, context: _Context) -> _Context:
        """Record what a node defines, and return the context of its children."""
        kind, scope = node.type, context.scope
        if match := self._opened.pop(node.byte_range, None):
            return _Context(self._open(match, scope))
        if kind in _CLOSURES:
            self._scopes.append(Scope(Level.FUNCTION, scope.qualified, Span.of(node), scope))
            return _Context(self._scopes[-1])
        if scope.level is Level.FUNCTION and (kind in _PARAMETER_LISTS or kind == "parameter"):
            for parameter in node.named_children if kind in _PARAMETER_LISTS else [node]:
                for name, _ in bound_by(parameter):
                    self._add(name, scope, Span.of(parameter), has_value=_has_value(parameter))
        elif scope.level is Level.FILE and _is_default_export(node):
            self._add(DEFAULT_EXPORT, scope, Span.of(node))
            return context._replace(in_export=True)
        elif kind in _ASSIGNMENTS or (kind in _DECLARATIONS and not context.in_value):
            return context._replace(in_value=self._bind(node, context))
        elif kind in _ENTRIES and context.in_export and not context.in_value:
            self._bind(node, context)
        elif kind in ("global_statement", "nonlocal_statement", "global_declaration"):
            self._not_local |= {(use.name, scope.span) for use in uses_in([node])}
        elif scope.level is not Level.FUNCTION and not context.in_value:
            return self._visit_statement(node, context)
        return context

    def _visit_statement(self, node: Node, context: _Context) -> _Context:
        if condition := node.child_by_field_name("condition"):
            return context._replace(conditions=(*context.conditions, Span.of(condition)))
        if node.type in ("call", "call_expression"):  # as in `ROLES.append("auditor")`
            name = text_of(node)[:100].partition(".")[0]
            if name.isupper() and name in self.by_name:
                self._add(name, context.scope, Span.of(node))
        return context

    def _open(self, match: Match, outer: Scope) -> Scope:
        span = Span(self._trivia.preamble(match.start).decorators_start, match.end)
        if match.kind not in ("members", "namespace"):
            self._add(match.path[-1], outer, span, match=match)
        if match.kind == "enum" and self.language in ("c", "cpp"):
            return outer  # its members are named without it
        has_locals = match.kind in (*CALLABLES, "property", "macro")
        level = Level.FUNCTION if has_locals else Level.CLASS
        self._scopes.append(Scope(level, match.qualified, span, outer))
        return self._scopes[-1]

    def _bind(self, node: Node, context: _Context) -> bool:
        """Whether the node binds anything. Some only wrap the declarations that do."""
        if any(child.type in _DECLARATIONS for child in _declarators(node)):
            return False
        names = list(bound_by(node))
        for name, qualifier in names:
            if scope := self._scope_of(node, name, qualifier, context.scope):
                spans = (*context.conditions, _extent(node))
                definition = self._add(name, scope, *spans, has_value=_has_value(node))
                definition.is_set_by_constructor |= scope is not context.scope
                is_only = len(definition.spans) == 1 == len(names) and self.language != "bash"
                definition.value = _plain_value(node) if is_only else ""
        return bool(names)

    def _scope_of(self, node: Node, name: str, qualifier: str, scope: Scope) -> Scope | None:
        """Of the assignments in functions, only a constructor's give an attribute its value."""
        if scope.level is not Level.FUNCTION or node.type in _DECLARATIONS:
            return scope
        if not qualifier and self.language in _ASSIGNMENT_DECLARES:
            target = node.child_by_field_name("left")
            is_plain = target is not None and not target.type.startswith(("subscript", "element"))
            declares = (
                node.type.startswith("assignment") and (name, scope.span) not in self._not_local
            )
            return scope if is_plain and declares else None
        owner = scope.outer
        is_constructor = owner and (scope.name in _CONSTRUCTORS or scope.name == owner.name)
        is_local = (f"{scope.qualified}.{name}", scope.span) in self._definitions
        is_field = qualifier == SELF or not (qualifier or is_local)
        return owner if is_constructor and is_field else None

    def _add(
        self,
        name: str,
        scope: Scope,
        *spans: Span,
        match: Match | None = None,
        has_value: bool = True,
    ) -> Definition:
        qualified = match.qualified if match else f"{scope.qualified}.{name}".lstrip(".")
        if (found := self._definitions.get((qualified, scope.span))) is None:
            found = Definition(
                self.path, name, qualified, scope, match.kind if match else "variable"
            )
            self._definitions[qualified, scope.span] = found
            self.by_name[name].append(found)
        found.has_value |= has_value
        found.spans += (span for span in spans if span not in found.spans)
        return found

    def _add_if_missing(self, match: Match, is_extern: bool) -> None:
        """The index lists a few values that are neither declared nor assigned, such as PHP's."""
        if match.kind not in ("members", "namespace") and not self.named(match.qualified):
            scope = self.scope_at(max(match.start - 1, 0))
            span = Span(match.start, match.end)
            self._add(match.path[-1], scope, span, match=match, has_value=not is_extern)

    def _add_every_macro(self) -> None:
        """Simplifying C hides all but one branch of each `#if`."""
        waiting: list[tuple[Node, tuple[Span, ...]]] = [(self._root, ())]
        while waiting:
            node, conditions = waiting.pop()
            if node.type == "preproc_def":
                self._bind(node, _Context(self._scopes[0], conditions))
            elif node == self._root or node.type.startswith("preproc_"):
                if condition := node.child_by_field_name("condition"):
                    conditions += (Span.of(condition),)
                waiting += ((child, conditions) for child in reversed(node.named_children))


def _declarators(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        yield from child.named_children if child.type == "variable_declaration" else [child]


def _is_default_export(node: Node) -> bool:
    """A settings file in JavaScript or PHP is often one such value."""
    if node.type == "export_statement":
        return node.child_by_field_name("value") is not None
    if node.type == "assignment_expression" and (left := node.child_by_field_name("left")):
        return left.text == b"module.exports"
    return node.type == "return_statement"


def _extent(node: Node) -> Span:
    """A declaration with its type and annotations, and with whatever its number is counted from."""
    if node.type in _NUMBERED and (siblings := node.parent.named_children if node.parent else []):
        earlier = [one for one in siblings[: siblings.index(node) + 1] if one.type == node.type]
        stated = [one for one in earlier if one.child_by_field_name("value")]
        counts_from_first = not stated or b"iota" in (stated[-1].text or b"")
        return Span((earlier[0] if counts_from_first else stated[-1]).start_byte, node.end_byte)
    while (parent := node.parent) and parent.type in _WITH_TYPE:
        if sum(child.type == node.type for child in parent.named_children) > 1:
            break
        node = parent
    return Span.of(node)


def _has_value(node: Node) -> bool:
    """An annotation with arguments counts, since it may inject one."""
    if (
        node.type in _NUMBERED
        or node.type.startswith(("enum", "preproc"))
        or node.type in (*_ENTRIES, "field_initializer")
    ):
        return True
    declared = node.parent if node.parent and node.parent.type in _WITH_TYPE else node
    return _GIVES_A_VALUE.search(declared.text or b"") is not None


def _plain_value(node: Node) -> str:
    last = [child for child in node.children if child.type != ";" and not child.is_extra][-2:]
    value = last[1] if len(last) == 2 and last[0].type == "=" else node.child_by_field_name("value")
    text = " ".join(text_of(value).split()) if value else ""
    return text if _PLAIN_VALUE.fullmatch(text) and "//" not in text and "/*" not in text else ""
