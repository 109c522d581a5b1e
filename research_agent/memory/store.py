"""Conversations on disk.

The format's version is the number of migrations applied. To change it, append one; never edit one that has shipped.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import Any

from citations.ledger import Calculation, Document, Ledger
from citations.text import fold
from research_agent.errors import ResearchError, SettingsError
from research_agent.memory.turn import Turn
from tools.database import Database

BATCH_PREFIX = "q-"
MIGRATIONS = [
    """CREATE TABLE conversations (
        id TEXT PRIMARY KEY, revision INTEGER NOT NULL, updated TEXT NOT NULL, state TEXT NOT NULL);
    CREATE INDEX by_update ON conversations (updated);
    CREATE TABLE turns (
        conversation TEXT REFERENCES conversations ON DELETE CASCADE, position INTEGER, question TEXT NOT NULL,
        finished INTEGER NOT NULL, folded TEXT NOT NULL, turn TEXT NOT NULL, PRIMARY KEY (conversation, position));
    CREATE TABLE sources (
        conversation TEXT REFERENCES conversations ON DELETE CASCADE, number INTEGER, document TEXT NOT NULL,
        PRIMARY KEY (conversation, number))"""
]


class StoreError(ResearchError):
    pass


@dataclass
class Saved:
    """A conversation, and how much of it the store has."""

    id: str = field(default_factory=lambda: token_hex(4))
    turns: list[Turn] = field(default_factory=list)
    ledger: Ledger = field(default_factory=Ledger)
    typed_urls: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    """Where its sources came from, for a later run to carry on with."""
    revision: int = 0
    stored_turns: int = 0
    stored_sources: int = 0


@dataclass(frozen=True)
class Summary:
    id: str
    updated: str
    title: str
    questions: int
    finished: bool


class Store:
    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / "conversations.db", MIGRATIONS)

    @property
    def file(self) -> Path:
        return self._database.file

    def write(self, saved: Saved) -> None:
        """What is new, in one transaction. If another process has moved the conversation on, ours gets a new id."""
        # Turns first: every source that one names is then already in the ledger.
        turns, state = list(saved.turns), {"options": saved.options, "typed_urls": dict(saved.typed_urls)}
        last_turn, aliases, documents = _turn_row(turns[-1]), saved.ledger.aliases, list(saved.ledger)
        row = (
            datetime.now(UTC).isoformat(),
            _json(state | {"aliases": aliases, "calculations": list(saved.ledger.calculations)}),
        )
        with self._transaction(write=True) as connection:
            name, revision, first_turn, first_source = (
                saved.id,
                saved.revision,
                saved.stored_turns,
                saved.stored_sources,
            )
            update = (
                "UPDATE conversations SET revision = revision + 1, updated = ?, state = ? WHERE id = ? AND revision = ?"
            )
            if not connection.execute(update, (*row, name, revision)).rowcount:
                while not connection.execute(
                    "INSERT OR IGNORE INTO conversations VALUES (?, 1, ?, ?)", (name, *row)
                ).rowcount:
                    name = token_hex(4)
                revision = first_turn = first_source = 0
            first_turn = max(0, min(first_turn, len(turns)) - 1)
            rows = enumerate([*map(_turn_row, turns[first_turn:-1]), last_turn], first_turn)
            connection.executemany(
                "REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?)", [(name, n, *each) for n, each in rows]
            )
            new = enumerate(documents[first_source:], first_source + 1)
            connection.executemany(
                "INSERT INTO sources VALUES (?, ?, ?)", [(name, n, _json(each.to_dict())) for n, each in new]
            )
        saved.id, saved.revision = name, revision + 1
        saved.stored_turns, saved.stored_sources = len(turns), len(documents)

    def load(self, prefix: str | None = None) -> Saved:
        """The conversation whose id starts so, or the latest that is not a batch's."""
        with self._transaction() as connection:
            name = self._find(connection, prefix)
            revision, state = connection.execute(
                "SELECT revision, state FROM conversations WHERE id = ?", (name,)
            ).fetchone()
            turns = connection.execute("SELECT turn FROM turns WHERE conversation = ? ORDER BY position", (name,))
            sources = connection.execute("SELECT document FROM sources WHERE conversation = ? ORDER BY number", (name,))
            fields = json.loads(state)
            ledger = Ledger([Document.from_dict(json.loads(text)) for (text,) in sources], fields["aliases"])
            ledger.calculations = [Calculation(*pair) for pair in fields.get("calculations", ())]
            loaded = [Turn.from_dict(json.loads(text)) for (text,) in turns]
            return Saved(
                name, loaded, ledger, fields["typed_urls"], fields["options"], revision, len(loaded), len(ledger)
            )

    def summaries(self, words: Sequence[str] = (), limit: int | None = None) -> list[Summary]:
        """Newest first. With words, those conversations in which one question and its answer have them all."""
        has_words = " AND ".join(["instr(folded, ?)"] * len(words)) or "1"
        query = f"""SELECT id, updated,
            (SELECT question FROM turns WHERE conversation = id AND position = 0),
            (SELECT count(*) FROM turns WHERE conversation = id),
            (SELECT finished FROM turns WHERE conversation = id ORDER BY position DESC LIMIT 1)
            FROM conversations WHERE EXISTS (SELECT 1 FROM turns WHERE conversation = id AND {has_words})
            ORDER BY updated DESC LIMIT ?"""
        with self._transaction() as connection:
            rows = connection.execute(query, [*map(fold, words), limit or -1]).fetchall()
        return [Summary(name, updated, title, count, bool(finished)) for name, updated, title, count, finished in rows]

    def delete(self, prefix: str) -> str:
        with self._transaction(write=True) as connection:
            name = self._find(connection, prefix)
            connection.execute("DELETE FROM conversations WHERE id = ?", (name,))
        # Closing folds the write-ahead log, which still holds the text, into the file.
        self.close()
        return name

    def close(self) -> None:
        self._database.close()

    @staticmethod
    def _find(connection: sqlite3.Connection, prefix: str | None) -> str:
        if prefix is None:
            names = connection.execute(
                "SELECT id FROM conversations WHERE id NOT GLOB ? ORDER BY updated DESC LIMIT 1", (f"{BATCH_PREFIX}*",)
            ).fetchall()
            if not names:
                raise SettingsError("There is no saved conversation yet.")
        else:
            start = prefix.strip().lower()
            names = connection.execute(
                "SELECT id FROM conversations WHERE id BETWEEN ? AND ? LIMIT 2", (start, f"{start}~")
            ).fetchall()
            if len(names) != 1 or not start:
                raise SettingsError(
                    f"{prefix} does not name exactly one conversation. List them with the sessions command."
                )
        return str(names[0][0])

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with self._database.transaction(write=write) as connection:
                yield connection
        except (sqlite3.Error, OSError, ValueError, KeyError, TypeError) as error:
            message = (
                f"Could not use the store {self.file}: {error}. If it is damaged, move it away and a new one is made."
            )
            raise StoreError(message) from error


def _json(value: Mapping[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False, default=vars)


def _turn_row(turn: Turn) -> tuple[str, bool, str, str]:
    return turn.question, turn.finished, fold(f"{turn.question}\n{turn.answer}"), _json(vars(turn))
