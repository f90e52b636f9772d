"""Contestants and their uploads, kept in RESULTS.site beside the results, which people share.

An upload is accepted once its row is committed, and its file is on the disk before that.
"""

import hashlib
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from arena.check.steps import CheckReport, Step
from arena.errors import HostError, InputError
from arena.results.paths import site_folder_of
from arena.views.html.addresses import slug

_FORMAT_VERSION = 1
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS contestants (name TEXT PRIMARY KEY, token_sha256 TEXT NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS uploads (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL REFERENCES contestants,
    file TEXT NOT NULL,
    received REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    steps TEXT NOT NULL DEFAULT '[]',
    checked REAL
);
CREATE INDEX IF NOT EXISTS uploads_by_name ON uploads (name, state);
PRAGMA user_version = {_FORMAT_VERSION};
COMMIT;
"""
_IS_PLAYING = "id IS (SELECT max(id) FROM uploads WHERE name = u.name AND state = 'passed')"


class Upload(Struct, frozen=True):
    """The fields are the API's JSON. `playing` marks a contestant's latest that passed."""

    id: int
    name: str
    file: str
    received: datetime
    state: Literal["queued", "checking", "passed", "failed"]
    steps: list[Step]
    playing: bool


class Ledger:
    def __init__(self, results: Path) -> None:
        self.folder = site_folder_of(results)
        self._path = self.folder / "ledger.db"
        results.parent.mkdir(parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)
        with self._transaction() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > _FORMAT_VERSION:
                raise InputError(f"{self.folder} is from a newer release. Upgrade spades-arena.")
            if not version:
                db.executescript(_TABLES)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path)) as db, db:
                yield db
        except sqlite3.DatabaseError as error:
            raise HostError(f"Can't use {self._path}: {error}.") from None

    def contestants(self) -> list[str]:
        with self._transaction() as db:
            return [name for (name,) in db.execute("SELECT name FROM contestants ORDER BY name")]

    def invite(self, name: str) -> str:
        """A new token, which replaces any that this contestant had."""
        token = f"arena_{secrets.token_hex(24)}"
        with self._transaction() as db:
            db.execute("INSERT OR REPLACE INTO contestants VALUES (?, ?)", (name, _digest(token)))
        return token

    def holder(self, token: str) -> str | None:
        query = "SELECT name FROM contestants WHERE token_sha256 = ?"
        with self._transaction() as db:
            return next((name for (name,) in db.execute(query, (_digest(token.strip()),))), None)

    def path_of(self, upload: Upload) -> Path:
        return self._folder_of(upload.id, upload.name) / upload.file

    def _folder_of(self, upload_id: int, name: str) -> Path:
        return self.folder.absolute() / "uploads" / f"{upload_id}-{slug(name)}"

    def add(self, name: str, file: Path) -> Upload:
        """Take the file over. It must have been flushed to the disk."""
        query = "INSERT INTO uploads (name, file, received) VALUES (?, ?, ?)"
        with self._transaction() as db:
            upload_id = db.execute(query, (name, file.name, _now())).lastrowid
            assert upload_id
            folder = self._folder_of(upload_id, name)
            shutil.rmtree(folder, ignore_errors=True)  # left by a kill just before a commit
            folder.mkdir(parents=True)
            file.rename(folder / file.name)
            for each in (folder, folder.parent):
                flush(each)
        return self._uploads("WHERE id = ?", upload_id)[0]

    def uploads_of(self, name: str, most: int) -> list[Upload]:
        """The newest first."""
        return self._uploads("WHERE name = ? ORDER BY id DESC LIMIT ?", name, most)

    def upload_of(self, name: str, upload_id: int) -> Upload | None:
        return next(iter(self._uploads("WHERE name = ? AND id = ?", name, upload_id)), None)

    def playing(self) -> list[Upload]:
        """In the order in which their contestants first entered."""
        first = "(SELECT min(id) FROM uploads WHERE name = u.name)"
        return self._uploads(f"WHERE {_IS_PLAYING} ORDER BY {first}")

    def next_to_check(self) -> Upload | None:
        """Contestants take turns, so that one with slow builds can't hold up the rest."""
        last_turn = "(SELECT max(checked) FROM uploads WHERE name = u.name)"
        waiting = f"WHERE state IN ('queued', 'checking') ORDER BY {last_turn}, id LIMIT 1"
        return next(iter(self._uploads(waiting)), None)

    def begin_check(self, upload: Upload) -> None:
        with self._transaction() as db:
            db.execute("UPDATE uploads SET state = 'checking' WHERE id = ?", (upload.id,))

    def end_check(self, upload: Upload, report: CheckReport) -> None:
        state, steps = "passed" if report.passed else "failed", msgspec.json.encode(report.steps)
        query = "UPDATE uploads SET state = ?, steps = ?, checked = ? WHERE id = ?"
        with self._transaction() as db:
            db.execute(query, (state, steps.decode(), _now(), upload.id))

    def _uploads(self, condition: str, *parameters: object) -> list[Upload]:
        query = f"SELECT id, name, file, received, state, steps, {_IS_PLAYING} FROM uploads AS u"
        with self._transaction() as db:
            rows = db.execute(f"{query} {condition}", parameters).fetchall()
        return [
            Upload(
                number, name, file, datetime.fromtimestamp(received, UTC), state,
                msgspec.json.decode(steps, type=list[Step]), bool(playing),
            )
            for number, name, file, received, state, steps, playing in rows
        ]  # fmt: skip


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _now() -> float:
    return datetime.now(UTC).timestamp()


def _digest(token: str) -> str:
    """A token has 192 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
