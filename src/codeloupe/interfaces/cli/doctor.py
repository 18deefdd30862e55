"""What `codeloupe doctor` looks at. It downloads nothing."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial

from codeloupe.app.application import Application
from codeloupe.encoders import embedder, extractive_qa
from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.embedding import Embedding
from codeloupe.ingestion.linking import Linking
from codeloupe.ingestion.model_download import PointerDownload
from codeloupe.interfaces.cli.terminal import key_hints
from codeloupe.interfaces.schemas import Schema
from codeloupe.llm.providers import check_connection, destination
from codeloupe.settings import Provider, variable
from codeloupe.text.wording import counted

_GIGABYTE = 1e9
_LOW_DISK = 1 * _GIGABYTE


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


class Finding(Schema):
    check: str
    status: Health
    detail: str

    def __str__(self) -> str:
        return f"{self.status:<8} {self.check}: {self.detail}"


_Outcome = tuple[Health, str]


def examine(services: Application) -> Iterator[Finding]:
    checks: dict[str, Callable[[Application], _Outcome]] = {
        "disk": _disk,
        "git": _git,
        **({"ocr": _ocr} if services.settings().ocr else {}),
        "embedding model": partial(_model, "embeddings", embedder.MODEL, embedder.load_embedder),
        "pointer model": _pointer,
        "provider": _provider,
        **{f"source {r.name}": partial(_index, r.name) for r in services.store.catalog.all()},
    }
    for name, check in checks.items():
        try:
            status, detail = check(services)
        except (CodeloupeError, OSError) as error:
            status, detail = Health.FAILED, str(error)
        yield Finding(check=name, status=status, detail=detail)


def _disk(services: Application) -> _Outcome:
    home = services.store.home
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


def _pointer(services: Application) -> _Outcome:
    health, detail = _model("pointer", extractive_qa.MODEL, extractive_qa.load_pointer, services)
    store, settings = services.store, services.settings()
    wanted = any(PointerDownload.is_needed(store, r, settings) for r in store.catalog.all())
    if health is Health.WARNING and not wanted and not extractive_qa.is_downloaded():
        return Health.OK, "Not needed until a source is largely documents."
    return health, detail


def _model(switch: str, name: str, load: Callable[[], object], services: Application) -> _Outcome:
    for field in ("embeddings", switch):
        if not getattr(services.settings(), field):
            return Health.OK, f"Not used, since {variable(field)} is false."
    try:
        load()
    except CodeloupeError as error:
        return Health.WARNING, str(error)
    return Health.OK, f"{name} loads."


def _provider(services: Application) -> _Outcome:
    settings = services.settings()
    if settings.provider is Provider.NONE:
        return Health.OK, " ".join([destination(settings), *key_hints()])
    return Health.OK, f"{check_connection(settings)} {destination(settings)}"


def _index(name: str, services: Application) -> _Outcome:
    store, settings = services.store, services.settings()
    record = store.catalog.get(name)
    if record.generation is None:
        return Health.WARNING, "Uploaded, and never ingested. Press Ingest in Sources."
    if not store.generation(record).is_sound():
        return Health.FAILED, "Its index is damaged. Ingest it again to rebuild it."
    try:
        changed = services.ingestor.changed_files(name)
    except CodeloupeError as error:
        return Health.WARNING, f"Its index works, but it cannot be updated. {error}"
    behind = {
        f"{counted(len(changed), 'file')} changed since indexing.": changed,
        "Its call graph is not built.": Linking.is_needed(store, record, settings),
        "Its vectors are not complete.": Embedding.is_needed(store, record, settings),
    }
    if problems := [problem for problem, holds in behind.items() if holds]:
        return Health.WARNING, " ".join([*problems, "Ingest it again."])
    return Health.OK, f"{counted(record.files, 'file')}, {counted(record.passages, 'passage')}."
