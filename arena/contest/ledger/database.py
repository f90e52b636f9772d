"""The ledger's file: its tables, their migrations, and the refusal to start over a lost one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.errors import HostError, InputError
from arena.results.paths import has_been_served, site_folder_of
from arena.results.store.database import refuse_if_cut_short
from arena.results.store.migrations import version_of
from arena.userfiles.databases import uri_of
from arena.userfiles.writing import create_private, make_private

FILE = "ledger.db"
RESTORE = "Restore it from a backup. Nothing has been changed."
_BUSY_S = 30

# Each step leads to the next format, starting from an empty file. A released step never changes.
_STEPS = (
    (
        "CREATE TABLE contestants (name TEXT PRIMARY KEY, token_sha256 TEXT NOT NULL UNIQUE)",
        "CREATE TABLE uploads (id INTEGER PRIMARY KEY, name TEXT NOT NULL REFERENCES contestants, "
        "file TEXT NOT NULL, received REAL NOT NULL, state TEXT NOT NULL DEFAULT 'queued', "
        "steps TEXT NOT NULL DEFAULT '[]', checked REAL)",
        "CREATE INDEX uploads_by_name ON uploads (name, state)",
    ),
    (
        "ALTER TABLE contestants ADD COLUMN roster TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE contestants ADD COLUMN closes REAL",
        "ALTER TABLE uploads ADD COLUMN trouble TEXT",
        # Nothing reads this: on a full disk, an upload is pruned before anything can be written.
        "ALTER TABLE uploads ADD COLUMN pruned INTEGER NOT NULL DEFAULT 0",
        "CREATE TABLE site (changes INTEGER NOT NULL, facts TEXT NOT NULL)",
        "INSERT INTO site VALUES (0, '{}')",
        "CREATE TABLE log (id INTEGER PRIMARY KEY, time REAL NOT NULL, who TEXT NOT NULL, "
        "what TEXT NOT NULL)",
    ),
    (
        "CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, "
        "entrant TEXT NOT NULL, roster TEXT NOT NULL, team TEXT NOT NULL)",
        "INSERT INTO people SELECT rowid, name, name, roster, '' FROM contestants",
        "CREATE TABLE tokens (sha256 TEXT PRIMARY KEY, person INTEGER NOT NULL REFERENCES people)",
        "INSERT INTO tokens SELECT token_sha256, rowid FROM contestants",
        "CREATE TABLE entrants (name TEXT PRIMARY KEY, closes REAL)",
        "INSERT INTO entrants SELECT name, closes FROM contestants ORDER BY rowid",
        "DROP TABLE contestants",
        "ALTER TABLE entrants RENAME TO contestants",
        # An upload's folder keeps the name that it was sent under.
        "ALTER TABLE uploads ADD COLUMN sent_as TEXT",
        "UPDATE uploads SET sent_as = name",
        "CREATE TABLE drafts (name TEXT PRIMARY KEY, draft TEXT NOT NULL)",
    ),
)


def make_ready(results: Path) -> None:
    """Create the ledger, or bring it up to today's format."""
    folder = site_folder_of(results)
    path = folder / FILE
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)
    if not path.exists():
        if has_been_served(results):
            raise InputError(
                f"{path} is missing, and it held the tokens and the uploads. {RESTORE}"
            )
        _create(path)
    make_private(folder, path)  # unpacking or copying a site may have opened them up
    with transaction(path) as db:
        version = version_of(db)
        if version > len(_STEPS):
            raise InputError(f"{folder} is from a newer release. Upgrade spades-arena.")
        if not version:
            raise InputError(f"{path} is empty, and it held the tokens and the uploads. {RESTORE}")
        refuse_if_cut_short(db, path)
        if (verdict := db.execute("PRAGMA quick_check(1)").fetchall()[0][0]) != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    if version < len(_STEPS):
        with transaction(path, to_write=True) as db:
            _upgrade(db)


def records_a_final(results: Path) -> bool:
    """Return whether a site's ledger says that the final has begun, without upgrading it."""
    path = site_folder_of(results) / FILE
    if not os.path.exists(path):
        return False
    with transaction(path) as db:
        query = "SELECT 1 FROM site WHERE json_type(facts, '$.final') = 'object'"
        return version_of(db) > 1 and bool(db.execute(query).fetchall())


def _upgrade(db: sqlite3.Connection) -> None:
    for step in _STEPS[version_of(db) :]:
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(_STEPS)}")


def _create(path: Path) -> None:
    """Create a ledger's file. It appears whole, so an empty file always means a loss."""
    draft = path.with_name(f".{FILE}.{os.getpid()}")
    try:
        draft.unlink(missing_ok=True)
        create_private(draft)
        with transaction(draft, to_write=True) as db:
            _upgrade(db)
        if not path.exists():
            draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def transaction(path: Path, to_write: bool = False) -> Iterator[sqlite3.Connection]:
    try:
        uri = f"{uri_of(path)}?mode=rw"
        with closing(sqlite3.connect(uri, timeout=_BUSY_S, uri=True)) as db, db:
            db.execute("BEGIN IMMEDIATE" if to_write else "BEGIN")
            yield db
    except sqlite3.OperationalError as error:
        raise HostError(f"Can't use {path}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise HostError(f"{path} is damaged: {error}. {RESTORE}") from None
