"""One run of a command: its workbench, its input and output files, and its exit code."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import IntEnum
from pathlib import Path
from typing import Any, NoReturn

import typer

from codeloupe.app.files import decode
from codeloupe.errors import CodeloupeError, NotFoundError, UnreadableError
from codeloupe.evidence import Place
from codeloupe.interfaces.cli import terminal
from codeloupe.interfaces.plain_text import TextRenderer
from codeloupe.interfaces.schemas import as_json
from codeloupe.workbench import Workbench


class Exit(IntEnum):
    """The exit codes, which follow those of grep."""

    NO = 1
    ERROR = 2


class Session:
    def __init__(self, bench: Workbench, wants_json: bool) -> None:
        self.bench = bench
        self.texts = TextRenderer(self.clickable)
        self._wants_json = wants_json

    def show(self, schema: Any, result: object, text: str) -> None:
        terminal.say(as_json(schema, result, indent=2) if self._wants_json else text)

    def fail(self, why: str) -> NoReturn:
        """The command worked, and its answer is no."""
        terminal.say(why, aside=True)
        sys.exit(Exit.NO)

    def confirm(self, heading: str, effects: Sequence[str], yes: bool) -> None:
        """Ask before something that cannot be undone. With no terminal, refuse unless `yes`."""
        if yes:
            return
        warning = "\n  - ".join([heading, *effects])
        if not sys.stdin.isatty():
            raise CodeloupeError(f"{warning}\nAdd --yes to go ahead.")
        terminal.say(warning, aside=True)
        if not typer.confirm("Go ahead?", err=True):
            self.fail("Nothing was changed.")

    def clickable(self, place: Place) -> str:
        """The citation, with a path that a terminal or an editor can open from here."""
        file = self.bench.ingestion.local_path(place.source, place.path)
        if file is None:
            return place.label
        here = Path.cwd()
        path = file.relative_to(here) if file.is_relative_to(here) else file
        return replace(place, path=str(path)).label


@contextmanager
def opened(wants_json: bool) -> Iterator[Session]:
    with terminal.command(Exit.ERROR), Workbench() as bench:
        yield Session(bench, wants_json)


def text_of(file: str) -> str:
    """A file's text, or that of stdin for `-`."""
    try:
        return decode(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    except OSError as error:
        raise NotFoundError(f"Cannot read the file {file!r}: {error.strerror}.") from error
    except UnreadableError as error:
        raise CodeloupeError(f"{file!r} holds {error}. Give a text or Markdown file.") from error


def format_of(file: Path) -> str:
    return file.suffix.removeprefix(".").lower()


def save(file: Path, content: bytes) -> None:
    try:
        file.write_bytes(content)
    except OSError as error:
        raise CodeloupeError(f"Cannot write the file {str(file)!r}: {error.strerror}.") from error
    terminal.say(f"Wrote {file}.", aside=True)


def or_stdin(text: str) -> str:
    return text_of(text) if text == "-" else text


def one_of(**given: object) -> None:
    """Refuse unless exactly one of the arguments, named as the user knows them, was given."""
    if sum(value is not None for value in given.values()) != 1:
        raise CodeloupeError(f"Give either {' or '.join(given)}.")
