"""A SQLCipher connection that threads share, with transactions, migrations and errors that name their cause."""

import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import sqlcipher3

from clinic.records.schema import MIGRATIONS
from inference.errors import GaeulError

T = TypeVar("T")

SETTINGS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",  # SQLCipher does not encrypt temporary files
    "synchronous = EXTRA",
    "fullfsync = ON",
)
NEARLY_FULL_BYTES = 2**20


def raw_key(key: bytes) -> str:
    return f"x'{key.hex()}'"


class Database:
    def __init__(self, path: Path, key: bytes, *, new: bool = False, migrations: Sequence[str] = MIGRATIONS) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection: sqlcipher3.Connection | None = None
        # SQLite takes a missing or emptied file for a new database.
        if not new and not (path.is_file() and path.stat().st_size):
            raise GaeulError("records_damaged", path=str(path.parent))
        try:
            with self._explained():
                self._connection = sqlcipher3.connect(path, isolation_level=None, check_same_thread=False)
            for setting in ("cipher_log_level = NONE", f'key = "{raw_key(key)}"', *SETTINGS):
                self.run(f"PRAGMA {setting}")
            if new:
                self.run("PRAGMA auto_vacuum = FULL")
            self._migrate(migrations)
        except BaseException:
            self.close()
            raise

    @property
    def closed(self) -> bool:
        return self._connection is None

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def run(self, statement: str, *values: object) -> list[Any]:
        with self.held() as connection:
            return list(connection.execute(statement, values))

    def load(self, kind: type[T], query: str, *values: object) -> list[T]:
        """Decode the JSON that a query selects."""
        return [msgspec.json.decode(body, type=kind) for (body,) in self.run(query, *values)]

    def blob(self, table: str, column: str, row: int) -> bytes:
        """Other threads run meanwhile. A query would hold the interpreter for as long as it took to copy."""
        with self.held() as connection, connection.open_blob(table, column, row, readonly=True) as blob:
            return bytes(blob.read())

    def verify(self) -> None:
        """Check every page against its authentication code."""
        if self.run("PRAGMA cipher_integrity_check"):
            raise GaeulError("records_damaged", path=str(self.path.parent))

    @contextmanager
    def held(self) -> Iterator[sqlcipher3.Connection]:
        """Keep other threads out."""
        with self._lock, self._explained():
            if self._connection is None:
                raise GaeulError("records_locked")
            yield self._connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One inside another is part of the outer one."""
        with self.held() as connection:
            if connection.in_transaction:
                yield
                return
            with connection:
                connection.execute("BEGIN")
                yield

    def _migrate(self, migrations: Sequence[str]) -> None:
        ((version,),) = self.run("PRAGMA user_version")
        if version > len(migrations):
            raise GaeulError("records_newer", path=str(self.path.parent))
        if version < len(migrations):
            steps = ";".join(migrations[version:])
            with self.held() as connection:
                connection.executescript(f"BEGIN; {steps}; PRAGMA user_version = {len(migrations)}; COMMIT")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        folder = self.path.parent
        try:
            yield
        except (sqlcipher3.DataError, OverflowError):
            raise GaeulError("records_too_large") from None
        except sqlcipher3.OperationalError as error:
            if "disk is full" in str(error) or shutil.disk_usage(folder).free < NEARLY_FULL_BYTES:
                raise GaeulError("records_disk_full", path=str(folder)) from None
            raise GaeulError("records_unwritable", path=str(folder), cause=str(error)) from None
        except sqlcipher3.DatabaseError as error:
            if type(error) is not sqlcipher3.DatabaseError:
                raise  # a broken constraint or statement is a bug, not damage
            raise GaeulError("records_damaged", path=str(folder)) from None
