"""Searches, pages and extracted files, kept across runs. A cache that fails is simply not used."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tools.database import Database

LARGEST_BYTES = 200 * 2**20
WEB_SECONDS = 3600
NEWS_SECONDS = 300
FILE_SECONDS = 30 * 86400

_MIGRATIONS = [
    """CREATE TABLE entries (key BLOB PRIMARY KEY, stored REAL, expires REAL, size INTEGER, value TEXT);
    CREATE INDEX by_expiry ON entries (expires, size)"""
]


class Cache:
    def __init__(self, file: Path | None, now: Callable[[], float] = time.time, largest: int = LARGEST_BYTES) -> None:
        """With no file, nothing is kept."""
        self._database = Database(file, _MIGRATIONS) if file else None
        self._now = now
        self._largest = largest
        self._room = 0

    def get(self, key: object, max_age: float) -> Any:
        with suppress(sqlite3.Error, OSError, ValueError):
            if self._database:
                with self._database.transaction() as connection:
                    query = "SELECT value FROM entries WHERE key = ? AND stored BETWEEN ? AND ?"
                    row = connection.execute(query, (_digest(key), self._now() - max_age, self._now())).fetchone()
                return json.loads(row[0]) if row else None
        return None

    def put(self, key: object, value: object, lifetime: float) -> None:
        if self._database is None:
            return
        text, now = json.dumps(value, ensure_ascii=False), self._now()
        with suppress(sqlite3.Error, OSError, ValueError), self._database.transaction(write=True) as connection:
            size = len(text.encode())
            connection.execute(
                "REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", (_digest(key), now, now + lifetime, size, text)
            )
            self._room -= size
            if self._room < 0:
                self._evict(connection, now)

    def close(self) -> None:
        if self._database:
            self._database.close()

    def _evict(self, connection: sqlite3.Connection, now: float) -> None:
        """Down to nine tenths of the cap, so that it need not run again until another tenth is written."""
        self._room = self._largest // 10
        connection.execute(
            """DELETE FROM entries WHERE rowid IN (SELECT id FROM (
                SELECT rowid AS id, expires, sum(size) OVER (ORDER BY expires DESC ROWS UNBOUNDED PRECEDING) AS total
                FROM entries) WHERE total > ? OR expires < ?)""",
            (self._largest - self._room, now),
        )


def _digest(key: object) -> bytes:
    return hashlib.sha256(json.dumps(key, default=str).encode()).digest()
