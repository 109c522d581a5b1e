"""Opening a SQLite file that only its owner can read and that several processes can share."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_BUSY_SECONDS = 15


class NewerFormat(sqlite3.DatabaseError):
    pass


class Database:
    """`migrations[n]` takes the format from version n to n + 1. The file is opened at first use."""

    def __init__(self, file: Path, migrations: Sequence[str]) -> None:
        self.file = file
        self._migrations = migrations
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self._connection = self._connection or self._open()
            with self._connection as connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _open(self) -> sqlite3.Connection:
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.file.exists():
            self.file.touch(mode=0o600)
        connection = sqlite3.connect(self.file, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            if self._version(connection) < len(self._migrations):
                self._migrate(connection)
            connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self._migrations):
            raise NewerFormat("a newer version of research-agent wrote it")
        return version

    def _migrate(self, connection: sqlite3.Connection) -> None:
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            # Changing the journal mode does not wait for another process, as other statements do.
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for migration in self._migrations[self._version(connection) :]:
                for statement in migration.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(self._migrations)}")
