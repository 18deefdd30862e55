"""From what the user typed to a named source."""

import itertools
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.ingestion import git, samples
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.storage.store import Store
from codeloupe.wording import valid_text

_LOGIN = re.compile(r":(?!\\)\S*@")
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Origin:
    """A source to build, and where its files are."""

    record: SourceRecord
    where: Path | git.Remote = field(repr=False)
    may_take_name: bool = False

    def check_against(self, known: SourceRecord | None) -> None:
        """Refuse to replace another source of this name by accident."""
        differs = known and known.origin != self.record.origin
        if known and differs and (not self.may_take_name or known.kind is SourceKind.UPLOAD):
            raise CodeloupeError(
                f"{known.name} already holds {known.origin}. Give this source another name."
            )


def checked_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise CodeloupeError(f"A source's name needs 1 to {_LONGEST_NAME} printable characters.")
    return name


def origin_of_location(
    store: Store, location: str | os.PathLike[str], name: str | None, new: bool = False
) -> Origin:
    """A name that is in use moves to this location, unless the caller means to add a `new` one."""
    typed = os.fspath(location)
    where = git.parse_remote(_as_url(typed.strip())) or _existing_path(typed)
    if isinstance(where, git.Remote):
        kind, origin = SourceKind.GIT, where.display
    elif where.is_relative_to(samples.LIBRARY):
        kind = SourceKind.SAMPLE  # stored as a relative path, so it survives a reinstallation
        origin = where.relative_to(samples.LIBRARY).as_posix()
    else:
        kind, origin = SourceKind.FOLDER if where.is_dir() else SourceKind.FILE, str(where)
    if valid_text(origin) != origin:
        raise CodeloupeError(f"The path {origin!a} is not valid Unicode. Rename it and try again.")
    chosen = checked_name(_default_name(store, where.name, origin) if name is None else name)
    known = store.catalog.find(chosen)
    record = known if known and known.origin == origin else SourceRecord(chosen, kind, origin)
    found = Origin(record, where, may_take_name=name is not None and not new)
    found.check_against(known)
    return found


def origin_of_record(store: Store, record: SourceRecord) -> Origin:
    match record.kind:
        case SourceKind.GIT if remote := git.parse_remote(record.origin):
            return Origin(record, remote)
        case SourceKind.UPLOAD:
            return Origin(record, store.folder(record.name).uploads)
        case SourceKind.SAMPLE:
            return Origin(record, _existing_path(str(samples.LIBRARY / record.origin)))
        case _:
            return Origin(record, _existing_path(record.origin))


def with_included(origin: Origin, included: Iterable[str] | None) -> Origin:
    if included is None:
        return origin
    paths = frozenset(map(str, [included] if isinstance(included, str) else included))
    return replace(origin, record=replace(origin.record, included=paths))


def _as_url(typed: str) -> str:
    """`work/tree#branch` asks for a clone, not for the files as they are."""
    folder, _, ref = typed.rpartition("#")
    if folder and not os.path.exists(typed) and os.path.exists(f"{folder}/.git"):  # noqa: PTH110
        return f"{Path(folder).resolve().as_uri()}#{ref}"
    return typed


def _existing_path(typed: str) -> Path:
    # "Copy as path" on Windows adds quotation marks.
    for text in filter(None, (typed, typed.strip().strip("\"'"))):
        path = Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111
        if os.path.exists(path):  # noqa: PTH110 - pathlib raises where this says no
            return path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    shown = _LOGIN.sub(":***@", typed)  # a mistyped URL may hold a token
    raise NotFoundError(
        f"There is no folder or file at {shown!r}, and it is not a git URL. Check that it is "
        "spelled right and has not been moved."
    )


def _default_name(store: Store, base: str, origin: str) -> str:
    records = store.catalog.all()
    if same := [record.name for record in records if record.origin == origin]:
        return same[0]
    base = "".join(filter(str.isprintable, base)).strip()[: _LONGEST_NAME - 5] or "source"
    names = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    taken = {record.name for record in records}
    return next(name for name in names if name not in taken)
