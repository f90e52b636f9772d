"""The steps that take a results file from each released format to the next.

A step is written against the tables and the JSON of its own day, so it uses none of today's types,
and never changes once it is released.
"""

import json
import sqlite3
import zlib
from collections.abc import Callable

import msgspec

from arena.results.store.schema import FORMAT_VERSION


def _rewrite_faults(db: sqlite3.Connection, where: str, change: Callable[[str], str]) -> None:
    """Apply `change` to the JSON of every fault in some games, and mend the games' checksums.

    The games are those with a fault that matches the SQL condition `where`.
    """

    def checksum(row: list[object], faults: list[str]) -> int:
        return zlib.crc32(msgspec.msgpack.encode([*row, *faults]))

    game_query = "SELECT games.*, moves, seats, checksum FROM games JOIN plays ON game = id "
    for (game,) in db.execute(f"SELECT DISTINCT game FROM faults WHERE {where}").fetchall():
        rows = db.execute("SELECT number, fault FROM faults WHERE game = ? ORDER BY 1", (game,))
        old = dict(rows)
        new = {number: change(text) for number, text in old.items()}
        changes = [(text, game, number) for number, text in new.items()]
        db.executemany("UPDATE faults SET fault = ? WHERE game = ? AND number = ?", changes)
        for *row, stored in db.execute(f"{game_query} WHERE id = ?", (game,)).fetchall():
            if stored == checksum(row, [*old.values()]):  # a game that was damaged must stay so
                mended = checksum(row, [*new.values()])
                db.execute("UPDATE plays SET checksum = ? WHERE game = ?", (mended, game))


def _faults_become_data(db: sqlite3.Connection) -> None:
    """Give each fault a cause and facts. Format 1 kept only a sentence, which stays as it is."""

    def described(text: str) -> str:
        fault = msgspec.json.decode(text, type=dict)
        fault |= {"cause": "described", "facts": {"detail": fault.pop("detail", "")}}
        return json.dumps(fault, ensure_ascii=False, separators=(",", ":"))

    _rewrite_faults(db, "true", described)


def _ladders_get_dates(db: sqlite3.Connection) -> None:
    for statement in (
        "ALTER TABLE pairings ADD COLUMN changed INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX pairings_by_change ON pairings (changed)",
        "ALTER TABLE plays ADD COLUMN date INTEGER",
        "CREATE TABLE history (name TEXT NOT NULL, revision INTEGER NOT NULL, "
        "date INTEGER NOT NULL, games INTEGER NOT NULL, elo REAL NOT NULL, "
        "elo_low REAL NOT NULL, elo_high REAL NOT NULL)",
        "CREATE INDEX history_by_name ON history (name)",
    ):
        db.execute(statement)


def _revisions_record_what_played(db: sqlite3.Connection) -> None:
    """Add the columns that say what each revision played with, and the table of rejudged results.

    This step also takes the host's flags out of format 1's sentences, which contestants read.
    """
    db.execute("ALTER TABLE revisions ADD COLUMN bots TEXT")
    db.execute("ALTER TABLE revisions ADD COLUMN first_name TEXT NOT NULL DEFAULT ''")
    db.execute("ALTER TABLE revisions ADD COLUMN series TEXT NOT NULL DEFAULT ''")
    db.execute(
        "CREATE TABLE rejudged (name TEXT NOT NULL, date INTEGER NOT NULL, result TEXT NOT NULL)"
    )
    # Nothing recorded whether a panel's deals were shown, so they may have been.
    db.execute(
        "INSERT INTO meta SELECT 'series', lower(hex(randomblob(16))) FROM meta WHERE key = 'terms'"
        " AND json_extract(value, '$.is_panel') AND EXISTS (SELECT 1 FROM games)"
    )
    advice = (
        " If it needs more than its own files, add `read` under [limits], or if you trust it, run "
        "with --sandbox off --fresh."
    )
    _rewrite_faults(db, f"instr(fault, '{advice}')", lambda text: text.replace(advice, ""))


# Each step is listed under the format that it starts from.
STEPS: dict[int, Callable[[sqlite3.Connection], None]] = {
    1: _faults_become_data,
    2: _ladders_get_dates,
    3: _revisions_record_what_played,
}


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchall()[0][0])


def upgrade(db: sqlite3.Connection) -> None:
    """Bring a database to the current format, in one transaction."""
    with db:
        db.execute("BEGIN EXCLUSIVE")
        for version in range(version_of(db), FORMAT_VERSION):
            if version not in STEPS:
                raise sqlite3.DatabaseError(f"there never was a format {version}")
            STEPS[version](db)
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
