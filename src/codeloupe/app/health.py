"""The health checks that `codeloupe doctor` prints. They download nothing."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any

from codeloupe.app.application import Application
from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.encoders.local_model import LocalModel
from codeloupe.errors import CodeloupeError, StorageError
from codeloupe.ingestion.embedding import EmbeddingStep
from codeloupe.ingestion.linking import InventoryStep
from codeloupe.ingestion.model_download import OPTIONAL_MODELS, OptionalModel
from codeloupe.llm.providers import check_connection, destination
from codeloupe.settings import Provider, variable
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.store import Store
from codeloupe.text.wording import counted

_GIGABYTE = 1e9
_LOW_DISK = 1 * _GIGABYTE


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class HealthCheck:
    check: str
    status: Health
    detail: str


_Outcome = tuple[Health, str]


def check_health(app: Application) -> Iterator[HealthCheck]:
    checks: dict[str, Callable[[Application], _Outcome]] = {
        "disk": _disk,
        "git": _git,
        **({"ocr": _ocr} if app.settings().ocr else {}),
        "embedding model": partial(_model, "embeddings", EMBEDDER),
        **{one.name: partial(_optional_model, one) for one in OPTIONAL_MODELS},
        "provider": _provider,
        **{f"source {r.name}": partial(_index, r.name) for r in app.store.catalog.all()},
    }
    for name, check in checks.items():
        try:
            status, detail = check(app)
        except (CodeloupeError, OSError) as error:
            status, detail = Health.FAILED, str(error)
        yield HealthCheck(name, status, detail)


def _disk(app: Application) -> _Outcome:
    home = app.store.home
    tempfile.TemporaryFile(dir=home).close()
    free = shutil.disk_usage(home).free
    room = f"{home} is writable, with {free / _GIGABYTE:,.1f} GB free."
    if free < _LOW_DISK:
        return Health.WARNING, f"{room} Make room before ingesting a large source."
    return Health.OK, room


def _git(_: Application) -> _Outcome:
    if found := shutil.which("git"):
        return Health.OK, found
    return Health.WARNING, "Not on PATH. Install git to ingest URLs and to implement plans."


def _ocr(_: Application) -> _Outcome:
    if found := shutil.which("tesseract"):
        return Health.OK, found
    return Health.WARNING, "Tesseract is not on PATH. Install it to read scanned pages."


def _optional_model(one: OptionalModel, app: Application) -> _Outcome:
    health, detail = _model(one.switch, one.model, app)
    wanted = any(one.is_missing(app.store, r, app.settings()) for r in app.store.catalog.all())
    if health is Health.WARNING and not wanted and not one.model.is_downloaded:
        return Health.OK, "No source needs it yet."
    return health, detail


def _model(switch: str, model: LocalModel[Any], app: Application) -> _Outcome:
    for field in ("embeddings", switch):
        if not getattr(app.settings(), field):
            return Health.OK, f"Not used, since {variable(field)} is false."
    try:
        model.load()
    except CodeloupeError as error:
        return Health.WARNING, str(error)
    return Health.OK, f"{model.repository} loads."


def _provider(app: Application) -> _Outcome:
    settings = app.settings()
    if settings.provider is Provider.NONE:
        hints = (
            f"A {provider} key was found. To use it, set CODELOUPE_PROVIDER={provider}"
            for provider in settings.unused_keys
        )
        return Health.OK, " ".join([destination(settings), *hints])
    return Health.OK, f"{check_connection(settings)} {destination(settings)}"


def _index(name: str, app: Application) -> _Outcome:
    store, settings = app.store, app.settings()
    record = store.catalog.get(name)
    if record.generation is None:
        return Health.WARNING, "Uploaded, and never ingested. Press Ingest in Sources."
    if not store.generation(record).is_sound():
        return Health.FAILED, "Its index is damaged. Ingest it again to rebuild it."
    try:
        changed = app.ingestor.changed_files(name)
    except CodeloupeError as error:
        return Health.WARNING, f"Its index works, but it cannot be updated. {error}"
    is_outdated = app.ingestor.is_outdated(name)
    behind = {
        "An earlier version of Codeloupe indexed it.": is_outdated,
        f"{counted(len(changed), 'file')} changed since indexing.": changed,
        "Its call graph is not built.": (
            InventoryStep.is_needed(store, record, settings) and not is_outdated
        ),
        "Its vectors are not complete.": (
            # An earlier version's vectors are written again even if they are complete.
            EmbeddingStep.is_needed(store, record, settings)
            and not (is_outdated and _has_working_vectors(store, record))
        ),
    }
    if problems := [problem for problem, holds in behind.items() if holds]:
        return Health.WARNING, " ".join([*problems, "Ingest it again."])
    return Health.OK, f"{counted(record.files, 'file')}, {counted(record.passages, 'passage')}."


def _has_working_vectors(store: Store, record: SourceRecord) -> bool:
    with suppress(StorageError):
        return store.has_all_vectors(record) and store.checked_vectors(record) is not None
    return False
