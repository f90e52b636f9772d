"""Writing to a results file. Hold `database.locked` first: there is only ever one writer."""

import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from time import monotonic, sleep, time

import msgspec
from msgspec.structs import astuple, replace

from arena.records.key import Entrant, Pairing
from arena.records.record import GameRecord
from arena.results.store import rows
from arena.results.store.database import connect
from arena.results.store.follower import Follower
from arena.results.store.reader import Results
from arena.results.store.revision import Revision, bots_of, decode_played
from arena.results.store.setup import Rating, Setup

_COMMIT_PATIENCE_MS = 200
# While a reader holds commits up, trying again takes no more than a quarter of the time.
_PAUSE_PER_COST = 3
_FEW_ENTRANTS = 20
_TOUCH = "changed = (SELECT max(changed) + 1 FROM pairings)"


class Store(Results):
    """A results file that is open for writing. Changes last only once they are committed."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        super().__init__(connection, path)
        self._uncommitted: list[tuple[str, Sequence[object]]] = []
        self._retry_at = 0.0
        self.is_held_up = False
        """Whether the last commit had to give way to a reader."""
        self._follower = Follower()
        self._is_dated = self.is_ladder
        # Writing pages early would also take the lock that shuts readers out.
        connection.execute("PRAGMA cache_spill = OFF")

    def revisions(self, name: str) -> list[Revision]:
        """Return an entrant's revisions, the latest first."""
        return self._revisions("name = ?", name)

    def revision_of(self, name: str, fingerprint: str) -> Revision | None:
        return next(iter(self._revisions("name = ? AND fingerprint = ?", name, fingerprint)), None)

    def _revisions(self, condition: str, *parameters: str) -> list[Revision]:
        query = (
            "SELECT revision, fingerprint, bots, first_name, series FROM revisions "
            f"WHERE {condition} ORDER BY revision DESC"
        )
        return [
            Revision(number, fingerprint, bots and decode_played(bots), *rest)
            for number, fingerprint, bots, *rest in self._db.execute(query, parameters).fetchall()
        ]

    def left_out(self, entrant: Entrant) -> tuple[str, ...]:
        """Return the packages that this revision lists and plays without."""
        bots = bots_of(entrant, self)
        installs = [installed for bot in bots for installed in bot.packages]
        return tuple(sorted({name for installed in installs for name in installed.left_out}))

    def next_revision(self, name: str) -> int:
        """Return a number that no revision has had under this name, since it keys the deals."""
        query = "SELECT max(revision) FROM revisions WHERE ? IN (name, first_name)"
        return 1 + int(self._value(query, name) or 0)

    def set_revision(self, name: str, revision: Revision) -> None:
        number, fingerprint, bots, *rest = revision
        row = (name, number, fingerprint, bots if bots is None else rows.as_json(bots), *rest)
        self._change("INSERT OR REPLACE INTO revisions VALUES (?,?,?,?,?,?)", row)

    def rejudge(self, name: str, result: str) -> None:
        """Have an entrant play its deals again, as a new revision. The old one keeps its games."""
        self._change("INSERT INTO rejudged VALUES (?,?,?)", (name, int(time()), result))
        playing = [entrant.revision for entrant in self.setup.entrants if entrant.name == name]
        for old in self.revisions(name):
            if old.number in playing:
                self.set_revision(name, old._replace(fingerprint=""))
                self.set_revision(
                    name, old._replace(number=self.next_revision(name), first_name="")
                )

    def begin_series(self) -> None:
        """Give a panel's later entrants new deals, which can't be worked out from earlier ones."""
        self._change("INSERT OR REPLACE INTO meta VALUES ('series', ?)", (secrets.token_hex(16),))

    def follow_renames(self, renames: Sequence[tuple[str, str]]) -> None:
        """Apply the renames in a site's list that have yet to be made in this file."""
        made = self.renames_made
        for number, (old, new) in enumerate(renames[made:], made + 1):
            self.rename(old, new)
            self._change("INSERT OR REPLACE INTO meta VALUES ('renames', ?)", (number,))

    def rename(self, old: str, new: str) -> None:
        """Move a lone bot's revisions and games to an unused name. Their deals stay the same."""

        def renamed(entrants: Iterable[Entrant]) -> tuple[Entrant, ...]:
            return tuple(
                replace(entrant, name=new, bots=(new,), first_name=entrant.first_name or old)
                if entrant.name == old
                else entrant
                for entrant in entrants
            )

        self._change(
            "UPDATE revisions SET name = ?2, first_name = iif(first_name = '', ?1, first_name) "
            "WHERE name = ?1",
            (old, new),
        )
        self._change("UPDATE rejudged SET name = ?2 WHERE name = ?1", (old, new))
        self._change("UPDATE faults SET entrant = ?2, bot = ?2 WHERE entrant = ?1", (old, new))
        self._change("UPDATE history SET name = ?2 WHERE name = ?1", (old, new))
        query = "SELECT id FROM pairings WHERE instr(sides, ?)"
        for (number,) in self._db.execute(query, (rows.as_json(old),)).fetchall():
            sides = rows.as_json(Pairing(tuple(map(renamed, self._pairing(number).sides))))
            self._change(f"UPDATE pairings SET sides = ?, {_TOUCH} WHERE id = ?", (sides, number))
        self._pairing.cache_clear()
        setup = self.setup
        setup = replace(
            setup,
            entrants=renamed(setup.entrants),
            retired=renamed(setup.retired),
            left_out={
                new if name == old else name: packages for name, packages in setup.left_out.items()
            },
        )
        self._change("UPDATE meta SET value = ? WHERE key = 'setup'", (rows.as_json(setup),))

    def enter(self, setup: Setup, replan: bool) -> None:
        """Store a new setup, and count only the pairings among its entrants.

        With `replan`, no pairing counts until it is reserved again. That is for formats in which a
        changed field changes who meets.
        """
        if setup == (before := self.setup):
            return
        self._change("UPDATE meta SET value = ? WHERE key = 'setup'", (rows.as_json(setup),))
        self._is_dated = setup.traits.keeps_old_revisions
        if replan:
            self._change(f"UPDATE pairings SET counted = 0, {_TOUCH} WHERE counted", ())
            return
        moved = {*setup.entrants} ^ {*before.entrants} | {*setup.retired} ^ {*before.retired}
        # A long-lived run changes a few at a time, and must not pay for every pairing.
        is_few = setup.format == before.format and len(moved) <= _FEW_ENTRANTS
        starts = (
            rows.as_json([entrant.name, entrant.revision]).removesuffix("]") for entrant in moved
        )
        among = tuple(f"{start}," for start in starts) if is_few else ("",)
        has_one = " OR ".join(["0", *["instr(sides, ?)"] * len(among)])
        query = f"SELECT id, sides FROM pairings WHERE id > ? AND ({has_one}) ORDER BY id"
        counting = {*setup.entrants, *setup.retired}
        for number, sides in self._pages(query, (0,), more=among):
            counted = counting.issuperset(msgspec.json.decode(sides, type=Pairing).entrants)
            self._change(
                f"UPDATE pairings SET counted = ?, {_TOUCH} WHERE id = ?", (counted, number)
            )

    def mark_as_a_sites(self, site: str) -> None:
        self._change("INSERT OR REPLACE INTO meta VALUES ('site', ?)", (site,))

    def so_far(self) -> Follower:
        self._follower.catch_up(self)
        return self._follower

    def add_rating(self, rating: Rating) -> None:
        name, revision, date, *figures = astuple(rating)
        row = (name, revision, int(date.timestamp()), *figures)
        self._change("INSERT INTO history VALUES (?,?,?,?,?,?,?)", row)

    def reserve(self, pairing: Pairing, sets: range) -> list[tuple[int, int, int]]:
        """Reserve ids for these sets' games.

        Return the id, set and rotation of each unplayed game.
        """
        sides, name = len(pairing.sides), pairing.name
        stored = "FROM games WHERE pairing = ? AND set_number >= ? AND set_number < ?"
        query = "SELECT id FROM pairings WHERE name = ? AND counted"
        if not (number := self._value(query, name)):
            self._change(
                "INSERT INTO pairings (name, sides, counted) VALUES (?, ?, 1) "
                f"ON CONFLICT (name) DO UPDATE SET counted = 1, {_TOUCH}",
                (name, rows.as_json(pairing)),
            )
            number = self._value(query, name)
        within = (number, sets.start, sets.stop)
        if self._value(f"SELECT count(*) {stored}", *within) == len(sets) * sides:
            return []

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
            self._change("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)", block)

        played = set(self._db.execute(f"SELECT set_number, rotation {stored}", within))
        blocks = self._db.execute(
            "SELECT first_set, end_set, first_id FROM blocks "
            "WHERE pairing = ? AND end_set > ? AND first_set < ? ORDER BY first_set",
            within,
        )
        return [
            (first_id + (set_number - first_set) * sides + rotation, set_number, rotation)
            for first_set, end_set, first_id in blocks
            for set_number in range(max(first_set, sets.start), min(end_set, sets.stop))
            for rotation in range(sides)
            if (set_number, rotation) not in played
        ]

    def add(self, pairing: Pairing, records: Iterable[GameRecord]) -> None:
        """Store a pairing's games. Storing a game again changes nothing."""
        number = self._value("SELECT id FROM pairings WHERE name = ?", pairing.name)
        layout, execute = self.terms.layout, self._change
        execute(f"UPDATE pairings SET {_TOUCH} WHERE id = ?", (number,))
        for record in records:
            if self._is_dated:
                record.date = record.date or int(time())
            game, play, faults = rows.to_rows(record, number, layout)
            if execute("INSERT OR IGNORE INTO games VALUES (?,?,?,?,?,?,?,?,?)", game):
                execute("INSERT INTO plays VALUES (?,?,?,?,?,?)", play)
                for fault in faults:
                    execute("INSERT INTO faults VALUES (?,?,?,?,?,?,?,?)", fault)

    def _change(self, statement: str, parameters: Sequence[object]) -> int:
        """Run a statement, keep it in case it must be redone, and return the rows it changed."""
        self._uncommitted.append((statement, parameters))
        return self._db.execute(statement, parameters).rowcount

    def try_commit(self) -> bool:
        """Commit, unless another program is reading the file. Return whether it committed.

        If it did not, the changes are kept for a later commit.
        """
        if (began := monotonic()) < self._retry_at:
            return False
        patience = self._value("PRAGMA busy_timeout")
        self._db.execute(f"PRAGMA busy_timeout = {_COMMIT_PATIENCE_MS}")
        try:
            self._db.commit()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            # A commit that has failed keeps its PENDING lock, which shuts every new reader out.
            # Only a rollback lets go of it, so the changes are then made again.
            self._db.rollback()
            self.is_held_up = True
            for change in self._uncommitted:
                self._db.execute(*change)
            self._retry_at = monotonic() + _PAUSE_PER_COST * (monotonic() - began)
            return False
        finally:
            self._db.execute(f"PRAGMA busy_timeout = {patience}")
        self._uncommitted.clear()
        self.is_held_up = False
        return True

    def commit(self, warn: Callable[[str], None] = lambda _: None) -> None:
        """Commit, waiting for readers as long as it takes, since giving up would lose games."""
        for attempt in count():
            self._retry_at = 0
            if self.try_commit():
                return
            if attempt == 1:
                warn(
                    f"Another program is reading {self.path}. Close it, so that the latest games "
                    "can be saved. Ctrl-C drops them, to be played again."
                )
            sleep(max(0, self._retry_at - monotonic()))

    def begun_sets(self) -> list[tuple[Pairing, range]]:
        """Return the sets that have only some of their games, as ranges of consecutive sets."""
        query = (
            f"SELECT pairing, set_number FROM games WHERE {self._counts} GROUP BY 1, 2 "
            "HAVING count(*) < length(min(result)) ORDER BY 1, 2"
        )
        runs: list[tuple[Pairing, range]] = []
        for number, set_number in self._db.execute(query).fetchall():
            pairing = self._pairing(number)
            first = set_number
            if runs and (runs[-1][0], runs[-1][1].stop) == (pairing, set_number):
                _, earlier = runs.pop()
                first = earlier.start
            runs.append((pairing, range(first, set_number + 1)))
        return runs

    def end_plan_here(self) -> None:
        """Cut the planned sets to the number played, so that no game seems to be missing.

        This is for a run that was to play for as long as it could.
        """
        query = f"SELECT count(*) FROM games WHERE {self._counts} GROUP BY pairing ORDER BY 1"
        fewest = int(self._value(query) or 0) // self.terms.layout.teams
        self.enter(replace(self.setup, sets=max(1, fewest)), replan=False)

    def first_games(self, pairing: Pairing, games: int) -> list[tuple[str, str, str]]:
        """Return how each of a pairing's first `games` games ended, in order, if it is stored.

        A row holds the kind, entrant and bot of the fault that ended the game. All three are empty
        if no fault did.
        """
        query = (
            "SELECT ifnull(kind, ''), ifnull(entrant, ''), ifnull(bot, '') FROM pairings "
            "JOIN games ON pairing = pairings.id LEFT JOIN faults ON game = games.id AND forfeited "
            "WHERE name = ?1 AND set_number < ?2 AND set_number * ?3 + rotation < ?2 "
            "ORDER BY set_number, rotation"
        )
        return self._db.execute(query, (pairing.name, games, len(pairing.sides))).fetchall()

    def never_ran(self, name: str, revision: int) -> bool:
        """Return whether this revision has failed to start or crashed, and has finished no game."""
        query = (
            "SELECT 1 FROM faults WHERE entrant = ? AND revision = ? "
            "AND kind IN ('startup', 'crash') LIMIT 1"
        )
        return bool(self._value(query, name, revision)) and not any(
            (entrant.name, entrant.revision) == (name, revision) for entrant in self.finishers()
        )


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Open a results file for writing. Changes that are not committed by the end are dropped."""
    with connect(path, to_write=True) as connection:
        yield Store(connection, path)
