"""Reaching Chroma: embedded in a folder, or on a server."""

import functools
import hashlib
import importlib
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from pydantic_settings import DotEnvSettingsSource

from codeloupe.errors import CodeloupeError, StorageError

OPENING_LOCK = "opening.lock"
QUERY_SECONDS = 5
WRITE_SECONDS = 120
_RESTING_SECONDS = 30
_SPACE = {"hnsw": {"space": "cosine", "ef_construction": 100, "ef_search": 100}}


class Opened(NamedTuple):
    collection: Any
    close: Callable[[], object] = lambda: None


class Embedded:
    """Chroma's own files lie in the vector folder."""

    suffix = ""
    can_copy = True
    damage = (StorageError,)
    """The errors which mean that vectors are lost."""

    def create(self, folder: Path) -> Opened:
        with self._client(folder) as client:
            collection = client.get_or_create_collection(
                "passages", configuration=_SPACE, embedding_function=None
            )
        return Opened(collection, client.close)

    def open(self, folder: Path) -> Opened:
        # Chroma writes to its files until the first read ends; no copy may be taken meanwhile.
        with FileLock(folder / OPENING_LOCK), self._client(folder) as client:
            collection = client.get_collection("passages", embedding_function=None)
            collection.peek(1)
        return Opened(collection, client.close)

    def check(self) -> None:
        """Unlike a server, it is never down."""

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (CodeloupeError, OSError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # on a damaged folder, even a panic of its Rust core
            raise StorageError(
                f"The vector store failed ({error}). Check that the disk has room and can be "
                "written, then update the source."
            ) from error

    @contextmanager
    def _client(self, folder: Path) -> Iterator[Any]:
        """It stays open unless the block fails."""
        chromadb = _import_chroma()
        client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
        with ExitStack() as on_failure:
            on_failure.callback(client.close)
            yield client
            on_failure.pop_all()


class Server:
    """A vector folder holds only its keys, and names a collection on the server.

    A note in `ledger` outlives the folder, until the collection is deleted too.
    """

    can_copy = False
    damage = ()
    """A failure may pass, so it is reported and nothing is embedded again."""

    def __init__(self, url: str, token: str, ledger: Path) -> None:
        self._url = url.rstrip("/")
        self._headers = {"X-Chroma-Token": token} if token else {}
        self._ledger = ledger
        self._resting_until = 0.0
        self._client = functools.cache(self._connect)  # closing one would not free its sockets
        self.suffix = f".{hashlib.sha256(self._url.encode()).hexdigest()[:8]}"
        """Ends the name of each vector folder whose collection is on this server."""

    def create(self, folder: Path) -> Opened:
        client = self._client(WRITE_SECONDS)
        self._ledger.mkdir(exist_ok=True)
        (self._ledger / folder.name).touch()
        name = _collection_name(folder)
        return Opened(client.create_collection(name, configuration=_SPACE, embedding_function=None))

    def open(self, folder: Path) -> Opened:
        client = self._client(QUERY_SECONDS)
        return Opened(client.get_collection(_collection_name(folder), embedding_function=None))

    def check(self) -> None:
        with self.plain_errors():
            self._client(QUERY_SECONDS).count_collections()

    def drop_unused(self, sources: Path) -> None:
        """Delete each collection whose folder has gone from under `sources`."""
        for note in self._ledger.glob(f"*{self.suffix}"):
            if not any(sources.glob(f"*/vectors/{note.name}")):
                with self.plain_errors():
                    with suppress(_import_chroma().errors.NotFoundError):
                        self._client(QUERY_SECONDS).delete_collection(_collection_name(note))
                    note.unlink(missing_ok=True)

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        """After a timeout the server is left alone for a while, or every query would wait."""
        import httpx

        try:
            if time.monotonic() < self._resting_until:
                raise TimeoutError("timed out")
            yield
        except CodeloupeError:
            raise
        except Exception as error:  # Chroma passes some answers on as plain exceptions
            if isinstance(error, httpx.TimeoutException):
                self._resting_until = time.monotonic() + _RESTING_SECONDS
            raise StorageError(
                f"The Chroma server at {self._url} failed ({error}). Check it and "
                "CODELOUPE_CHROMA_URL. If it has lost the vectors, update the source."
            ) from error

    def _connect(self, seconds: float) -> Any:
        """Chroma's client has no time limit and makes requests as it starts, so ours goes first."""
        import httpx

        database = f"{self._url}/api/v2/tenants/default_tenant/databases/default_database"
        httpx.get(database, headers=self._headers, timeout=QUERY_SECONDS).raise_for_status()
        chromadb = _import_chroma()
        settings = chromadb.Settings(anonymized_telemetry=False)
        client = chromadb.HttpClient(self._url, headers=dict(self._headers), settings=settings)
        client._server._session.timeout = seconds
        return client


Backend = Embedded | Server


def _collection_name(folder: Path) -> str:
    return f"codeloupe-{folder.name}"


@functools.cache
def _import_chroma() -> Any:
    """Import Chroma without letting it read the working folder's .env, which may be a stranger's.

    It reads that file while it is being imported, before any argument could tell it not to.
    """
    read = DotEnvSettingsSource._read_env_files

    def read_unless_chroma(self: DotEnvSettingsSource) -> Mapping[str, str | None]:
        return {} if self.settings_cls.__module__.startswith("chromadb.") else read(self)

    DotEnvSettingsSource._read_env_files = read_unless_chroma  # type: ignore[method-assign]
    return importlib.import_module("chromadb")
