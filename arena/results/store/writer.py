"""Writing to a results file. Hold `database.locked` first: there is only ever one writer."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from arena.errors import InputError
from arena.records.key import Pairing
from arena.records.record import SLOW_FAULTS, GameRecord
from arena.results.store import rows
from arena.results.store.database import connect
from arena.results.store.reader import Results
from arena.results.store.setup import Setup


class Store(Results):
    """Changes last once they are committed."""

    def revision(self, name: str, fingerprint: str) -> int:
        """Number an entrant's versions. One that comes back has its old number, and its games."""
        if known := self.revision_of(name, fingerprint):
            return known
        revision = 1 + int(self._value("SELECT count(*) FROM revisions WHERE name = ?", name))
        self._db.execute("INSERT INTO revisions VALUES (?, ?, ?)", (name, revision, fingerprint))
        return revision

    def revision_of(self, name: str, fingerprint: str) -> int | None:
        query = "SELECT revision FROM revisions WHERE name = ? AND fingerprint = ?"
        known: int | None = self._value(query, name, fingerprint)
        return known

    def set_fingerprint(self, name: str, revision: int, fingerprint: str) -> None:
        query = "UPDATE revisions SET fingerprint = ? WHERE name = ? AND revision = ?"
        self._db.execute(query, (fingerprint, name, revision))

    def enter(self, setup: Setup, replan: bool) -> None:
        """Count the pairings among these entrants. With `replan`, count none until it is
        reserved again, for formats in which a changed field changes who meets."""
        if setup == self.setup:
            return
        self._db.execute("UPDATE meta SET value = ? WHERE key = 'setup'", (rows.as_json(setup),))
        current = set(setup.entrants)
        for number, sides in self._pages(
            "SELECT id, sides FROM pairings WHERE id > ? ORDER BY id", (0,)
        ):
            pairing = msgspec.json.decode(sides, type=Pairing)
            counted = not replan and current.issuperset(pairing.entrants)
            self._db.execute("UPDATE pairings SET counted = ? WHERE id = ?", (counted, number))

    def reserve(self, pairing: Pairing, sets: range) -> list[tuple[int, int, int]]:
        """Give these sets' games their ids. Returns the id, set and rotation of each unplayed."""
        sides = len(pairing.sides)
        query = "SELECT id FROM pairings WHERE name = ? AND counted"
        if not (number := self._value(query, pairing.name)):
            self._db.execute(
                "INSERT INTO pairings (name, sides, counted) VALUES (?, ?, 1) "
                "ON CONFLICT (name) DO UPDATE SET counted = 1",
                (pairing.name, rows.as_json(pairing)),
            )
            number = self._value(query, pairing.name)

        reserved = self._value("SELECT max(end_set) FROM blocks WHERE pairing = ?", number) or 0
        if reserved < sets.stop:
            first_id = self._value("SELECT max(end_id) FROM blocks") or 1
            block = (
                number,
                reserved,
                sets.stop,
                first_id,
                first_id + (sets.stop - reserved) * sides,
            )
            self._db.execute("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)", block)

        within = (number, sets.start, sets.stop)
        stored = "FROM games WHERE pairing = ? AND set_number >= ? AND set_number < ?"
        if self._value(f"SELECT count(*) {stored}", *within) == len(sets) * sides:
            return []
        played = set(self._db.execute(f"SELECT set_number, rotation {stored}", within))
        blocks = self._db.execute(
            "SELECT first_set, end_set, first_id FROM blocks "
            "WHERE pairing = ? AND end_set > ? AND first_set < ? ORDER BY first_set",
            within,
        )
        return [
            (first_id + (each - first_set) * sides + rotation, each, rotation)
            for first_set, end_set, first_id in blocks
            for each in range(max(first_set, sets.start), min(end_set, sets.stop))
            for rotation in range(sides)
            if (each, rotation) not in played
        ]

    def add(self, pairing: Pairing, records: Iterable[GameRecord]) -> None:
        """Storing a game again changes nothing."""
        number = self._value("SELECT id FROM pairings WHERE name = ?", pairing.name)
        layout, execute = self.terms.layout, self._db.execute
        for record in records:
            game, play, faults = rows.to_rows(record, number, layout)
            if execute("INSERT OR IGNORE INTO games VALUES (?,?,?,?,?,?,?,?,?)", game).rowcount:
                execute("INSERT INTO plays VALUES (?,?,?,?,?)", play)
                for fault in faults:
                    execute("INSERT INTO faults VALUES (?,?,?,?,?,?,?,?)", fault)

    def commit(self) -> None:
        self._db.commit()

    def try_commit(self) -> None:
        """Commit unless another program is reading for long. The next commit catches up."""
        patience = self._value("PRAGMA busy_timeout")
        self._db.execute("PRAGMA busy_timeout = 200")
        try:
            self._db.commit()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
        finally:
            self._db.execute(f"PRAGMA busy_timeout = {patience}")

    def slow_forfeits(self) -> list[tuple[str, int, str, int]]:
        """Entrant, revision, bot, and how many games it has lost by a fault that takes long."""
        query = (
            "SELECT entrant, revision, bot, count(*) FROM faults "
            "WHERE forfeited AND kind IN (?, ?) GROUP BY 1, 2, 3"
        )
        return self._db.execute(query, SLOW_FAULTS).fetchall()

    def never_ran(self, name: str, revision: int) -> bool:
        """Whether this revision has failed to start or crashed, and has finished no game."""
        query = (
            "SELECT 1 FROM faults WHERE entrant = ? AND revision = ? "
            "AND kind IN ('startup', 'crash') LIMIT 1"
        )
        return bool(self._value(query, name, revision)) and not any(
            (each.name, each.revision) == (name, revision) for each in self.finishers()
        )


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """What is not committed by the end is dropped."""
    with connect(path) as connection:
        if not os.access(path, os.W_OK):
            raise InputError(f"Can't write {path}: Permission denied.")
        yield Store(connection, path)
