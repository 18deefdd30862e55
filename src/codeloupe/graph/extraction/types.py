"""Read a type from its text. The languages write types so alike that one parser serves all.

That also covers types in strings and comments, for which there is no tree.
"""

import re
from collections.abc import Callable

from codeloupe.languages.dialect import words
from codeloupe.languages.facts import UNKNOWN, Op

_TOKEN = re.compile(r"(?<=[&<, ])'\w+\b(?![.'\[])|[\w$]+|::|->|=>|\.\.\.|<-|[^\s'\"`]")
_MAX_LENGTH = 600
_MAX_DEPTH = 6
_CLOSERS = {"(": ")", "[": "]", "<": ">", "{": "}"}
_SEPARATORS = frozenset({".", "::", "\\"})
_ARROWS = frozenset({"->", "=>"})
_ALTERNATIVES = frozenset({"|", "+", "&", "with"})
_PREFIXES = words(
    "* & ? ! ^ ~ : -> <- | @ const mut dyn impl struct class enum union typename readonly "
    "volatile extends out ref some escaping inout keyof template unsigned"
)
_SUFFIXES = frozenset({"*", "?", "!", "const", "...", "="})
_SAYS_NOTHING = words(
    "var auto any Any unknown mixed dynamic object Object None null undefined void never "
    "interface _ decltype typeof"
)


class TypeParser:
    """`name` gives the expression for a bare name, and `add` makes any other expression."""

    def __init__(
        self, text: str, name: Callable[[str], int], add: Callable[[Op, str, tuple[int, ...]], int]
    ) -> None:
        tokens = _TOKEN.findall(text[:_MAX_LENGTH])
        self._tokens = [token for token in reversed(tokens) if token[0] != "'"]
        self._name = name
        self._add = add

    def parse(self, depth: int = 0) -> int:
        if depth > _MAX_DEPTH:
            return UNKNOWN
        options = [self._term(depth)]
        while self._next in _ALTERNATIVES:
            self._tokens.pop()
            options.append(self._term(depth))
        known = tuple(option for option in options if option != UNKNOWN)
        return self._add(Op.EITHER, "", known) if len(known) > 1 else (*known, UNKNOWN)[0]

    @property
    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _takes(self, token: str) -> bool:
        return self._next == token and bool(self._tokens.pop())

    def _term(self, depth: int) -> int:
        while self._next in _PREFIXES:
            self._tokens.pop()
        found = self._primary(depth)
        while self._next in _SUFFIXES or self._next == "[":
            if self._tokens.pop() == "[":
                self._list("]", depth)
                found = self._built_in("list", found)
        return found

    def _primary(self, depth: int) -> int:
        token = self._next
        if token in ("...", "chan"):
            self._tokens.pop()
            return self._built_in("list", self.parse(depth + 1))
        if token in _CLOSERS:
            return self._bracketed(self._tokens.pop(), depth)
        if token in _SEPARATORS:
            return self._path(self._add(Op.IMPORT, "", ()), depth)
        if not _is_word(token):
            return UNKNOWN
        self._tokens.pop()
        if token == "map" and self._takes("["):
            return self._built_in("dict", *self._list("]", depth), self.parse(depth + 1))
        if token in ("func", "fn", "Fn", "FnMut", "FnOnce") and self._takes("("):
            self._list(")", depth)
            return self._built_in("Callable", self.parse(depth + 1))
        return UNKNOWN if token in _SAYS_NOTHING else self._path(self._name(token), depth)

    def _bracketed(self, opener: str, depth: int) -> int:
        items = self._list(_CLOSERS[opener], depth)
        if opener == "{":
            return UNKNOWN
        if opener == "<":
            return self._path((*items, UNKNOWN)[0], depth)
        if opener == "(" and self._next in _ARROWS:
            self._tokens.pop()
            return self._built_in("Callable", self.parse(depth + 1))
        if opener == "[" and (_is_word(self._next) or self._next in ("*", "[")):
            return self._built_in("list", self.parse(depth + 1))
        if len(items) == 1:
            return items[0] if opener == "(" else self._built_in("list", *items)
        return self._built_in("tuple", *items)

    def _path(self, found: int, depth: int) -> int:
        while True:
            if self._next in _SEPARATORS:
                self._tokens.pop()
                self._takes("template")
                if self._takes("Self"):
                    found = self._name("Self")
                elif _is_word(self._next):
                    found = self._add(Op.MEMBER, self._tokens.pop(), (found,))
            elif self._next == "<" or (self._next == "[" and self._tokens[-2:-1] != ["]"]):
                arguments = self._list(_CLOSERS[self._tokens.pop()], depth)
                found = self._add(Op.INDEX, "", (found, *arguments)) if arguments else found
            else:
                return found

    def _list(self, closer: str, depth: int) -> list[int]:
        items = []
        while self._tokens and not self._takes(closer):
            if self._takes(","):
                continue
            if self._takes("..."):
                continue
            self._skip_label(closer)
            items.append(self.parse(depth + 1))
            if self._takes(":") and closer == "]":
                items.append(self.parse(depth + 1))
            self._skip_to(closer)
        return items

    def _skip_label(self, closer: str) -> None:
        """Pass over the `name` in `(name Type)`, `(name: Type)` and `<Name = Type>`."""
        match self._tokens[-3:]:
            case [_, "=", _] if closer == ">":
                del self._tokens[-2:]
            case [_, following, label] if closer == ")" and label[0].islower():
                if label not in _PREFIXES and (_is_word(following) or following in ("*", ":")):
                    self._tokens.pop()

    def _skip_to(self, closer: str) -> None:
        nesting = 0
        while self._tokens and (nesting > 0 or self._next not in (",", closer)):
            token = self._tokens.pop()
            nesting += (token in _CLOSERS) - (token in _CLOSERS.values())

    def _built_in(self, name: str, *arguments: int) -> int:
        return self._add(Op.INDEX, "", (self._add(Op.FOREIGN, name, ()), *arguments))


def _is_word(token: str) -> bool:
    return token[:1].isalnum() or token[:1] in ("_", "$")
