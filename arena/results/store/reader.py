"""Reading a results file. Every query takes a short page, so a run is never held up."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.errors import InputError
from arena.records.fault import Fault
from arena.records.key import Entrant, GameKey, Pairing
from arena.records.record import GameRecord, Timing
from arena.records.tally import Tally
from arena.records.terms import Terms
from arena.results.outcomes import PairingOutcomes, SetScore, Sides, contests_in, retired_name
from arena.results.store import rows
from arena.results.store.database import connect
from arena.results.store.rows import GameRow, PlayRow
from arena.results.store.setup import Rating, Setup

_PAGE = 4000
# Faults come in smaller pages, since each quotes its request and a log.
_FAULT_PAGE = 500

_COUNTED = "(SELECT counted FROM pairings WHERE pairings.id = pairing)"
_decode_games = msgspec.json.Decoder(list[list[int]]).decode


class Listing(NamedTuple):
    """A game without its moves. `result` and `scores` go by team, as the game was played."""

    id: int
    key: GameKey
    result: str
    scores: list[int]
    end: str
    hands: int
    faults: int
    date: int | None = None


class Rejudged(NamedTuple):
    name: str
    date: datetime
    result: str


class Results:
    """A reader of one results file.

    Unless a method says otherwise, it covers only the games that count in the standings.
    """

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.path = path
        self._db = connection
        self._counts = _COUNTED
        self._pairing = lru_cache(maxsize=4096)(self._load_pairing)

    @cached_property
    def terms(self) -> Terms:
        return msgspec.json.decode(self._meta("terms"), type=Terms)

    @property
    def setup(self) -> Setup:
        return msgspec.json.decode(self._meta("setup"), type=Setup)

    @property
    def is_ladder(self) -> bool:
        return self.setup.traits.keeps_old_revisions

    @cached_property
    def retired(self) -> frozenset[Entrant]:
        """The retired revisions, as they stood when this property was first read."""
        return frozenset(self.setup.retired)

    def _meta(self, key: str) -> str:
        return str(self._value("SELECT value FROM meta WHERE key = ?", key))

    def _value(self, query: str, *parameters: object) -> Any:
        found = self._db.execute(query, parameters).fetchall()
        return found[0][0] if found else None

    def _load_pairing(self, pairing_id: int) -> Pairing:
        sides = self._value("SELECT sides FROM pairings WHERE id = ?", pairing_id)
        return msgspec.json.decode(str(sides), type=Pairing)

    def _pages(
        self, query: str, start: tuple[int, ...], size: int = _PAGE, more: tuple[str, ...] = ()
    ) -> Iterator[Any]:
        """Yield a query's rows, fetching a page at a time.

        The query must be sorted by its first columns, and select the rows that come after the
        values in `start`. `more` are its other parameters.
        """
        while page := self._db.execute(f"{query} LIMIT {size}", start + more).fetchall():
            yield from page
            start = page[-1][: len(start)]

    def count(self, below_set: int | None = None) -> int:
        query = (
            "SELECT count(*) FROM pairings JOIN games ON pairing = pairings.id "
            "WHERE counted AND (? IS NULL OR set_number < ?)"
        )
        return int(self._value(query, below_set, below_set))

    def by_pairing(self) -> Iterator[tuple[int, Pairing, PairingOutcomes]]:
        """Yield each pairing that has a game, as its id, the pairing and its outcomes."""
        self.refuse_single_hands()
        played_out = "FILTER (WHERE ending != 'forfeit')"
        query = (
            f"SELECT pairing, set_number, group_concat(result), group_concat(scores) {played_out}, "
            f"total(sandboxed) {played_out} FROM games "
            f"WHERE (pairing, set_number) > (?, ?) AND {self._counts} GROUP BY 1, 2 ORDER BY 1, 2"
        )
        retired = frozenset(self.setup.retired)
        for pairing_id, sets in groupby(self._pages(query, (0, 0)), itemgetter(0)):
            pairing = self._pairing(pairing_id)
            sides = tuple(tuple(rated_as(e, retired) for e in side) for side in pairing.sides)
            yield pairing_id, pairing, _summed(sides, sets)

    def last_change(self, name: str | None = None) -> int:
        """Return a number that rises with each change, or with each change to `name`'s games."""
        if name is None:
            return int(self._value("SELECT max(changed) FROM pairings") or 0)
        query = "SELECT max(changed) FROM pairings WHERE instr(sides, ?)"
        return int(self._value(query, rows.as_json(name)) or 0)

    def changed_since(self, change: int) -> list[int]:
        """Return the ids of the pairings, counted or not, that have changed since `change`."""
        query = "SELECT id FROM pairings WHERE changed > ?"
        return [number for (number,) in self._db.execute(query, (change,)).fetchall()]

    def only(self, pairing_ids: Iterable[int]) -> "Results":
        """Return a reader of the same file in which only these pairings count."""
        part = Results(self._db, self.path)
        part._counts = f"pairing IN ({','.join(map(str, pairing_ids))}) AND {_COUNTED}"
        return part

    def of_entrant(self, name: str) -> "Results":
        """Return a reader of the same file in which only this entrant's games count."""
        query = "SELECT id FROM pairings WHERE counted AND instr(sides, ?)"
        found = self._db.execute(query, (rows.as_json(name),)).fetchall()
        return self.only(
            number
            for (number,) in found
            if any(entrant.name == name for entrant in self._pairing(number).entrants)
        )

    def history(self, name: str | None = None) -> list[Rating]:
        """Return a ladder's past ratings, of one entrant or of all, the oldest first."""
        whose = "" if name is None else "AND name = ?2"
        query = f"SELECT rowid, * FROM history WHERE rowid > ?1 {whose} ORDER BY rowid"
        found = self._pages(query, (0,), more=() if name is None else (name,))
        return [
            Rating(entrant, revision, datetime.fromtimestamp(date, UTC), *figures)
            for _, entrant, revision, date, *figures in found
        ]

    @property
    def site(self) -> str | None:
        """The id of the contest site that the file belongs to, if any."""
        found: str | None = self._value("SELECT value FROM meta WHERE key = 'site'")
        return found

    @property
    def series(self) -> str:
        """The series of deals that a panel's next entrant gets."""
        return str(self._value("SELECT value FROM meta WHERE key = 'series'") or "")

    def rejudged(self) -> list[Rejudged]:
        """Return the results that were set aside, the oldest first."""
        found = self._db.execute("SELECT name, date, result FROM rejudged ORDER BY rowid")
        return [Rejudged(name, datetime.fromtimestamp(at, UTC), text) for name, at, text in found]

    def set_scores(self, pairing: Pairing, start: int = 0) -> Iterator[SetScore]:
        """Yield the score of each set of a two-sided pairing, until a set is not whole."""
        query = (
            "SELECT result, scores, hands FROM games JOIN pairings ON pairing = pairings.id "
            "WHERE name = ? AND set_number = ?"
        )
        while len(games := self._db.execute(query, (pairing.name, start)).fetchall()) == 2:
            points = sum(score for result, *_ in games for _, _, score in contests_in(result))
            scores = [rows.decode_scores(text) for _, text, _ in games]
            margin = sum(first - second for first, second in scores)
            yield SetScore(points, margin, sum(hands for *_, hands in games))
            start += 1

    def whole_sets(self, pairing: Pairing, start: int = 0) -> Iterator[list[GameRecord]]:
        """Yield the games of each of a pairing's sets in order, until a set is not whole."""
        while len(ids := self.same_deals(GameKey(pairing, start, 0))) == len(pairing.sides):
            yield list(map(self.record, ids))
            start += 1

    def refuse_single_hands(self) -> None:
        if self.terms.starts:
            raise InputError(
                f"{self.path} holds single hands from an experiment, and no games to rate or "
                "export. `arena games` and `arena replay` show them."
            )

    def listings(self, among: Collection[int] | None = None) -> Iterator[Listing]:
        dated = "(SELECT date FROM plays WHERE game = id)" if self.is_ladder else "NULL"
        chosen = "" if among is None else f"AND id IN ({','.join(map(str, among))})"
        query = (
            f"SELECT *, (SELECT count(*) FROM faults WHERE game = id), {dated} FROM games "
            f"WHERE id > ? AND {self._counts} {chosen} ORDER BY id"
        )
        for *columns, faults, date in self._pages(query, (0,)):
            game = GameRow(*columns)
            key = GameKey(self._pairing(game.pairing), game.set_number, game.rotation)
            scores, order = rows.decode_scores(game.scores), key.order
            result = "".join(game.result[side] for side in order)
            by_team = [scores[side] for side in order]
            yield Listing(game.id, key, result, by_team, game.ending, game.hands, faults, date)

    def seats(self) -> Iterator[tuple[GameKey, list[Tally], list[Timing]]]:
        query = (
            "SELECT id, pairing, set_number, rotation, seats FROM games JOIN plays ON game = id "
            f"WHERE id > ? AND {self._counts} ORDER BY id"
        )
        for _, pairing, set_number, rotation, seats in self._pages(query, (0,)):
            yield GameKey(self._pairing(pairing), set_number, rotation), *rows.decode_seats(seats)

    def faults(self) -> Iterator[tuple[int, str, Fault]]:
        """Yield each fault, as its game's id, its entrant's name and the fault."""
        query = (
            "SELECT game, number, entrant, revision, fault, bot FROM faults "
            "JOIN games ON game = id "
            f"WHERE (game, number) > (?, ?) AND {self._counts} ORDER BY 1, 2"
        )
        retired = {(old.name, old.revision) for old in self.retired}
        for game, _, entrant, revision, text, bot in self._pages(query, (0, 0), _FAULT_PAGE):
            if (entrant, revision) not in retired:
                yield game, entrant, rows.fault_of(text, bot)

    def ids(self, counted_only: bool = True) -> Iterator[int]:
        counted = f"AND {self._counts}" if counted_only else ""
        query = f"SELECT id FROM games WHERE id > ? {counted} ORDER BY id"
        return (game_id for (game_id,) in self._pages(query, (0,)))

    def records(self) -> Iterator[GameRecord]:
        self.refuse_single_hands()
        return map(self.record, self.ids())

    def record(self, game_id: int) -> GameRecord:
        """Return a stored game, counted or not.

        Raises InputError if there is no such game, and BrokenRecord if it is damaged.
        """
        query = "SELECT * FROM games LEFT JOIN plays ON game = id WHERE id = ?"
        found = self._db.execute(query, (game_id,)).fetchall() if 0 < game_id < 2**63 else []
        if not found:
            raise InputError(f"{self.path} has no game {game_id}. `arena games` lists its games.")
        width = len(GameRow._fields)
        game, play = GameRow(*found[0][:width]), PlayRow(*found[0][width:])
        query = "SELECT fault, bot FROM faults WHERE game = ? ORDER BY number"
        faults = self._db.execute(query, (game_id,)).fetchall()
        return rows.from_rows(game, play, faults, self._pairing(game.pairing))

    def played(self) -> Iterator[str]:
        """Yield the JSON of each revision's bots, in the order in which they were stored."""
        query = "SELECT rowid, bots FROM revisions WHERE rowid > ? AND bots NOT NULL ORDER BY rowid"
        return (bots for _, bots in self._pages(query, (0,), _FAULT_PAGE))

    def has_had(self, name: str) -> bool:
        """Return whether an entrant of this name has ever been entered."""
        return bool(self._value("SELECT 1 FROM revisions WHERE name = ?", name))

    @property
    def renames_made(self) -> int:
        return int(self._value("SELECT value FROM meta WHERE key = 'renames'") or 0)

    def played_by(self, entrant: Entrant) -> str | None:
        """Return the JSON of one revision's bots."""
        query = "SELECT bots FROM revisions WHERE name = ? AND revision = ?"
        bots: str | None = self._value(query, entrant.name, entrant.revision)
        return bots

    def finishers(self) -> set[Entrant]:
        """Return the entrants who have played some game to its end, with no forfeit."""
        query = (
            "SELECT id FROM pairings WHERE id > ? AND EXISTS "
            "(SELECT 1 FROM games WHERE pairing = pairings.id AND ending != 'forfeit') ORDER BY id"
        )
        return {
            entrant
            for (number,) in self._pages(query, (0,))
            for entrant in self._pairing(number).entrants
        }

    def same_deals(self, key: GameKey) -> list[int]:
        """Return the ids of the games in the same set as `key`, in order of rotation."""
        query = (
            "SELECT games.id FROM games JOIN pairings ON pairing = pairings.id "
            "WHERE name = ? AND set_number = ? ORDER BY rotation"
        )
        return [
            game_id for (game_id,) in self._db.execute(query, (key.pairing.name, key.set_number))
        ]


def rated_as(entrant: Entrant, retired: Container[Entrant]) -> str:
    return retired_name(entrant.name, entrant.revision) if entrant in retired else entrant.name


def _summed(sides: Sides, sets: Iterator[Any]) -> PairingOutcomes:
    found: dict[tuple[str, ...], int] = {}
    totals, played_out, sandboxed, begun = [0] * len(sides), 0, 0, 0
    while batch := list(islice(sets, _PAGE)):
        _, numbers, patterns, scores, confined = zip(*batch, strict=True)
        for pattern, times in Counter(patterns).items():
            results = tuple(sorted(pattern.split(",")))
            if any(len(result) != len(sides) for result in results):
                raise sqlite3.DatabaseError("a result does not fit its table")
            found[results] = found.get(results, 0) + times
        games = _decode_games(f"[{','.join(filter(None, scores))}]")
        for side, *side_scores in zip(range(len(sides)), *games, strict=False):
            totals[side] += sum(side_scores)
        played_out, sandboxed = played_out + len(games), sandboxed + int(sum(confined))
        begun = numbers[-1] + 1
    return PairingOutcomes(sides, found, totals, played_out, sandboxed, begun)


@contextmanager
def open_results(path: Path) -> Iterator[Results]:
    with connect(path) as connection:
        yield Results(connection, path)
