"""Formats that are read line by line: properties, Dockerfiles and Makefiles."""

import re
import shlex
from collections.abc import Iterator

from codeloupe.inventory.formats.tree import Node

_PROPERTY = re.compile(r"((?:[^\s=:\\]|\\.)+)\s*[=:]?\s*(.*)")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_HEREDOC = re.compile(r"<<-?[\"']?(\w+)")
_RULE = re.compile(r"([\w][^:=#\t]*)::?(?![=:])([^;#]*)(?:;(.*))?(?:#.*)?")
_RECIPE = re.compile(r"@?([A-Za-z][\w-]*)(?:\s[^:]*)?:(?!=)([^#]*)()(?:#.*)?")
_TARGET = re.compile(r"[\w][\w:/-]*")


def logical_lines(text: str, comments: tuple[str, ...] = ("#",)) -> Iterator[tuple[int, str]]:
    """Lines joined where they end in a backslash, without blank ones and comments."""
    first, joined = 0, ""
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if line.lstrip().startswith(comments):
            continue
        first, joined = first or number, joined + (line.lstrip() if first else line)
        if (len(line) - len(line.rstrip("\\"))) % 2:
            joined = joined[:-1]
            continue
        if joined.strip():
            yield first, joined.rstrip()
        first, joined = 0, ""


def shell_words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:  # an unclosed quotation mark
        return text.split()


def properties(text: str) -> list[Node]:
    """The entries of a Java properties file."""

    def unescaped(written: str) -> str:
        decoded = _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), written)
        return decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    return [
        Node(unescaped(entry[1]), number, unescaped(entry[2]))
        for number, line in logical_lines(text, ("#", "!"))
        if (entry := _PROPERTY.fullmatch(line.strip()))
    ]


def docker_instructions(text: str) -> Iterator[Node]:
    """Each key is an instruction in capitals."""
    ends: list[str] = []
    for number, line in logical_lines(text):
        if ends:
            ends = ends[1:] if line.strip() == ends[0] else ends
            continue
        verb, *rest = line.split(maxsplit=1)
        ends = _HEREDOC.findall(line) if verb.upper() in ("RUN", "COPY") else []
        yield Node(verb.upper(), number, "".join(rest))


def make_targets(text: str, is_justfile: bool = False) -> list[Node]:
    """The targets that are tasks, and not files or patterns, with their recipes as text."""
    targets: dict[str, Node] = {}
    current: list[Node] = []
    in_definition = False
    for number, line in logical_lines(text):
        in_definition = line.startswith("define ") or (in_definition and line != "endef")
        if in_definition:
            continue
        if line[0] in " \t":
            for target in current:
                target.text = f"{target.text}\n{line.strip().lstrip('@-+')}".strip()
        elif rule := (_RECIPE if is_justfile else _RULE).fullmatch(line):
            names = [] if "=" in rule[2] and not is_justfile else rule[1].split()
            current = [
                targets.setdefault(name, Node(name, number, (rule[3] or "").strip()))
                for name in names
                if _TARGET.fullmatch(name)
            ]
        elif not line.startswith(("if", "else", "endif")):
            current = []
    return list(targets.values())
