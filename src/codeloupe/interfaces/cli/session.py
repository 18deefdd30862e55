"""One run of a command: its workbench, its input and output files, and its exit code."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import IntEnum
from pathlib import Path
from typing import Any, NoReturn

import typer

from codeloupe.errors import CodeloupeError, NotFoundError, UnreadableError
from codeloupe.evidence import Place
from codeloupe.ingestion.samples import LIBRARY
from codeloupe.interfaces.cli import terminal
from codeloupe.interfaces.plain_text import TextRenderer
from codeloupe.interfaces.schemas import as_json
from codeloupe.reading.text import decode
from codeloupe.storage.catalog import SourceKind
from codeloupe.workbench import Workbench, services_of


class Exit(IntEnum):
    """The exit codes, which follow those of grep."""

    NO = 1
    ERROR = 2


class Session:
    def __init__(self, bench: Workbench, wants_json: bool) -> None:
        self.bench = bench
        self.services = services_of(bench)
        self.texts = TextRenderer(self.clickable)
        self._wants_json = wants_json
        self._records = {record.name: record for record in self.services.store.catalog.all()}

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
        file = self._on_disk(place)
        if file is None or not file.is_file():
            return place.label
        here = Path.cwd()
        path = file.relative_to(here) if file.is_relative_to(here) else file
        return replace(place, path=str(path)).label

    def _on_disk(self, place: Place) -> Path | None:
        record = self._records.get(place.source)
        if record is None or record.kind in (SourceKind.GIT, SourceKind.UPLOAD):
            return None
        root = LIBRARY / record.origin if record.kind is SourceKind.SAMPLE else Path(record.origin)
        return root if root.name == place.path and root.is_file() else root / place.path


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
