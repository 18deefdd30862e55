"""The options that several commands take, and a lazy import of the session that they run in."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from codeloupe.interfaces.cli.session import Session

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
Name = Annotated[str, Argument(metavar="SOURCE", help="A source's name.")]
Sources = Annotated[
    list[str] | None,
    Option("--source", "-s", metavar="NAME", help="A source; repeatable. Alone: sample or upload."),
]
OneSource = Annotated[
    str | None,
    Option("--source", "-s", metavar="NAME", help="The source, if there could be doubt."),
]


def share(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter("give a share from 0 to 1, such as 0.8")
    return value


def opened(as_json: bool) -> "AbstractContextManager[Session]":
    from codeloupe.interfaces.cli.session import opened

    return opened(as_json)
