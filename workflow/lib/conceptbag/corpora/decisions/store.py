"""The store of decisions: an SQLite file with one table, to which rows are only ever added.

Every later release must open it. A change to the table needs a new `VERSION`, and a migration.
"""

import json
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from conceptbag.corpora.decisions.places import STORE_ENDING
from conceptbag.errors import InputError, WriteError

VERSION = 1
Pick = Literal["random", "chosen", "searched"]

_APPLICATION_ID = int.from_bytes(b"cbag")
_SECONDS_TO_WAIT = 10  # for another program that is writing
_TABLE = """CREATE TABLE decisions (
    number INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    time TEXT NOT NULL,
    id TEXT NOT NULL,
    title TEXT,
    text TEXT NOT NULL,
    labels TEXT,
    about TEXT,
    note TEXT NOT NULL,
    pick TEXT NOT NULL,
    undoes TEXT
)"""


class Decision(NamedTuple):
    """A row of the store. It holds the text itself, since a row number would not stay with it."""

    token: str  # made by the page, so that a request that comes twice is stored once
    time: str  # in UTC, as ISO 8601
    id: str  # empty for a text from --unlabelled, which the decision adds to the corpus
    title: str | None  # None if the file was read with no titles
    text: str
    labels: list[str] | None  # None for a skip or an undo
    about: list[str] | None = None  # the classes that were asked about; None for all
    note: str = ""
    pick: Pick = "chosen"  # how the text came to be read
    undoes: str | None = None  # the token of the decision that this takes back


class Store:
    """The file is made with the first decision. One thread at a time may use a store.

    SQLite's rollback journal is used, and not its write-ahead log, so that the one file holds
    everything: it can be copied, and a study can hash it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._opened = self._last_read = 0  # the file's inode, and a row's number

    def unread(self) -> list[Decision]:
        """The decisions, by any program, that this has not yet returned. They are in order."""
        if not (self._connection or self.path.exists()):
            return []
        with self._reporting("read"):
            if not self._has_table():
                return []
            query = f"SELECT number, {', '.join(Decision._fields)} FROM decisions WHERE number > ?"
            rows = self._open().execute(f"{query} ORDER BY number", [self._last_read]).fetchall()
            decisions = [_decision(*row[1:]) for row in rows]
        self._last_read = rows[-1][0] if rows else self._last_read
        return decisions

    @contextmanager
    def writing(self) -> Iterator[None]:
        """No other program writes during the block. What it adds is on disk when it ends."""
        with self._reporting("write"), self._open() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if not self._has_table():
                connection.execute(_TABLE)
                connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {VERSION}")
            yield

    def has(self, token: str) -> bool:
        """Call it inside `writing`."""
        found = self._open().execute("SELECT 1 FROM decisions WHERE token = ?", [token])
        return bool(found.fetchall())

    def add(self, decision: Decision) -> None:
        """Call it inside `writing`."""
        row = [json.dumps(cell) if isinstance(cell, list) else cell for cell in decision]
        columns, marks = ", ".join(Decision._fields), ", ".join("?" * len(row))
        self._open().execute(f"INSERT INTO decisions ({columns}) VALUES ({marks})", row)

    def check_writable(self) -> None:
        """Refuse now what the first decision would fail on, and leave no file behind."""
        with self._reporting("write"):
            tempfile.TemporaryFile(dir=self.path.parent).close()
            if self.path.exists():
                self.path.open("r+b").close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(
                self.path, _SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False
            )
            self._opened = self.path.stat().st_ino
            self._connection.execute("PRAGMA synchronous = EXTRA")
        if not self.path.exists() or self.path.stat().st_ino != self._opened:
            raise InputError(f"{self.path} was moved or replaced. Start the command again.")
        return self._connection

    def _has_table(self) -> bool:
        """It has none if the program that made the file was killed at once."""
        application, version, tables = (
            self._open()
            .execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master) "
                "FROM pragma_application_id, pragma_user_version"
            )
            .fetchone()
        )
        if tables and application != _APPLICATION_ID:
            raise InputError(f"{self.path} is not a store of decisions. Give it another name.")
        if version > VERSION:
            raise InputError(
                f"{self.path} is a store of version {version}, and this conceptbag knows version "
                f"{VERSION}. Upgrade conceptbag."
            )
        return bool(tables)

    @contextmanager
    def _reporting(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
            reason = getattr(error, "strerror", None) or error
            message = f"Cannot {verb} the decisions in {self.path}: {reason}. {_advice(error)}"
            raise (WriteError if verb == "write" else InputError)(message) from error


def _decision(*cells: str | None) -> Decision:
    row = dict(zip(Decision._fields, cells, strict=True))
    lists = {name: json.loads(row[name] or "null") for name in ("labels", "about")}
    return Decision(**row | lists)  # type: ignore[arg-type]


def _advice(error: Exception) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return "Free some space on its disk, and try again."
    if name.startswith("SQLITE_BUSY"):
        return "Close the other program that has it open, and try again."
    if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")) or isinstance(error, OSError):
        return (
            "Check the permissions of it and its folder, or keep the decisions elsewhere with "
            f"--corrections FOLDER/NAME{STORE_ENDING}."
        )
    return "It is damaged. Restore it from a copy, or move it away to start again."
