"""From what the user typed to a named source."""

import itertools
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.ingestion import git, samples
from codeloupe.ingestion.repositories import same_origin, same_project
from codeloupe.storage.catalog import Catalog, SourceKind, SourceRecord
from codeloupe.storage.store import Store
from codeloupe.text.wording import valid_text

_LOGIN = re.compile(r":(?!\\)\S*@")
_LONGEST_NAME = 100


class Takeover(StrEnum):
    """What the user says of a name that holds another origin."""

    MOVED = "moved"
    """It is the same project in a new place, so everything stored under the name stays."""
    REPLACE = "replace"
    """It is another project, so the old source is removed."""
    IF_UNUSED = "if unused"
    """The user gave only the name. It moves unless that would redirect plans or reviews."""


class NameInUseError(CodeloupeError):
    def __init__(self, known: SourceRecord) -> None:
        self.known = known
        self.can_move = known.kind is not SourceKind.UPLOAD
        moved = (
            "If it is the same project in a new place, use the option moved (--moved), which keeps "
            "the plans and reviews. "
        )
        super().__init__(
            f"{known.name} already holds {known.origin}. Give this source another name. "
            f"{moved * self.can_move}To remove the old source with its plans and reviews, use the "
            "option replace (--replace)."
        )


@dataclass(frozen=True)
class Origin:
    """A source to build, and where its files are."""

    record: SourceRecord
    where: Path | git.Remote = field(repr=False)
    takeover: Takeover | None = None

    def continues(self, known: SourceRecord) -> bool:
        """Whether it is the project that has this name, as far as is known or the user said."""
        return self.takeover is Takeover.MOVED or same_project(known, self.record)

    def replaces(self, known: SourceRecord | None, catalog: Catalog) -> bool:
        """Whether the source that has this name must be removed. Refuse if the user did not say."""
        if known is None or same_project(known, self.record):
            return False
        if self.takeover is Takeover.REPLACE:
            return True
        refusal, stored = NameInUseError(known), catalog.dependants(known.name)
        has_work = stored.plans or stored.reviews or stored.bid_decisions
        is_unused = self.takeover is Takeover.IF_UNUSED and not has_work
        if refusal.can_move and (is_unused or self.takeover is Takeover.MOVED):
            return False
        raise refusal


def takeover_of(moved: bool, replace: bool) -> Takeover | None:
    if moved and replace:
        raise CodeloupeError("Choose either moved or replace, not both.")
    return Takeover.MOVED if moved else Takeover.REPLACE if replace else None


def checked_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise CodeloupeError(f"A source's name needs 1 to {_LONGEST_NAME} printable characters.")
    return name


def origin_of_location(
    store: Store,
    location: str | os.PathLike[str],
    name: str | None,
    takeover: Takeover | None = None,
) -> Origin:
    """A name that holds another project is refused, unless `takeover` says what to do."""
    if name is None and takeover is Takeover.IF_UNUSED:
        takeover = None
    if name is None and takeover:
        raise CodeloupeError(f"The option {takeover} needs the name of the source that it means.")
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
    record = SourceRecord("", kind, origin)
    chosen = checked_name(_default_name(store, where.name, record) if name is None else name)
    found = Origin(replace(record, name=chosen), where, takeover)
    known = store.catalog.find(chosen)
    found.replaces(known, store.catalog)  # refuses at once, before anything is read
    return with_included(found, known.included) if known and found.continues(known) else found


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


def _default_name(store: Store, base: str, new: SourceRecord) -> str:
    records = store.catalog.all()
    if same := [record for record in records if same_origin(record, new)]:
        return min(same, key=lambda record: record.origin != new.origin).name
    base = "".join(filter(str.isprintable, base)).strip()[: _LONGEST_NAME - 5] or "source"
    names = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    taken = {record.name for record in records}
    return next(name for name in names if name not in taken)
