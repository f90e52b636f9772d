"""Reading a results file. Every query takes a short page, so a run is never held up."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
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
from arena.results.outcomes import Outcomes, SetScore, Sides, contests_in
from arena.results.store import rows
from arena.results.store.database import connect
from arena.results.store.rows import GameRow, PlayRow
from arena.results.store.setup import Setup

_PAGE = 4000
# A fault quotes its request and a log.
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


class Results:
    """Unless a method says otherwise, it covers only the games that count in the standings."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.path = path
        self._db = connection
        self._pairing = lru_cache(maxsize=4096)(self._load_pairing)

    @cached_property
    def terms(self) -> Terms:
        return msgspec.json.decode(self._meta("terms"), type=Terms)

    @property
    def setup(self) -> Setup:
        return msgspec.json.decode(self._meta("setup"), type=Setup)

    def _meta(self, key: str) -> str:
        return str(self._value("SELECT value FROM meta WHERE key = ?", key))

    def _value(self, query: str, *parameters: object) -> Any:
        found = self._db.execute(query, parameters).fetchall()
        return found[0][0] if found else None

    def _load_pairing(self, pairing_id: int) -> Pairing:
        sides = self._value("SELECT sides FROM pairings WHERE id = ?", pairing_id)
        return msgspec.json.decode(str(sides), type=Pairing)

    def _pages(self, query: str, start: tuple[int, ...], size: int = _PAGE) -> Iterator[Any]:
        """The rows of a query that is sorted by its first columns, and resumes after them."""
        while page := self._db.execute(f"{query} LIMIT {size}", start).fetchall():
            yield from page
            start = page[-1][: len(start)]

    def count(self, below_set: int | None = None) -> int:
        query = (
            "SELECT count(*) FROM pairings JOIN games ON pairing = pairings.id "
            "WHERE counted AND (? IS NULL OR set_number < ?)"
        )
        return int(self._value(query, below_set, below_set))

    def add_outcomes(self, outcomes: Outcomes) -> None:
        played_out = "FILTER (WHERE ending != 'forfeit')"
        query = (
            f"SELECT pairing, set_number, group_concat(result), group_concat(scores) {played_out}, "
            f"avg(sandboxed) {played_out} FROM games "
            f"WHERE (pairing, set_number) > (?, ?) AND {_COUNTED} GROUP BY 1, 2 ORDER BY 1, 2"
        )
        for pairing_id, sets in groupby(self._pages(query, (0, 0)), itemgetter(0)):
            pairing = self._pairing(pairing_id)
            sides: Sides = tuple(tuple(each.name for each in side) for side in pairing.sides)
            while batch := list(islice(sets, _PAGE)):
                _, _, patterns, scores, sandboxed = zip(*batch, strict=True)
                for pattern, times in Counter(patterns).items():
                    results = pattern.split(",")
                    if any(len(result) != len(sides) for result in results):
                        raise sqlite3.DatabaseError("a result does not fit its table")
                    outcomes.sets[tuple((sides, result) for result in results)] += times
                if games := _decode_games(f"[{','.join(filter(None, scores))}]"):
                    outcomes.add_scores(sides, games)
                for share in set(sandboxed) - {None}:
                    outcomes.sandboxed |= {share > 0, share == 1}

    def set_scores(self, pairing: Pairing, start: int = 0) -> Iterator[SetScore]:
        """The whole sets of a two-sided pairing, in order, up to the first that is not."""
        query = (
            "SELECT result, scores FROM games JOIN pairings ON pairing = pairings.id "
            "WHERE name = ? AND set_number = ?"
        )
        while len(games := self._db.execute(query, (pairing.name, start)).fetchall()) == 2:
            points = sum(score for result, _ in games for _, _, score in contests_in(result))
            scores = [rows.decode_scores(text) for _, text in games]
            yield SetScore(points, sum(first - second for first, second in scores))
            start += 1

    def listings(self) -> Iterator[Listing]:
        query = (
            "SELECT *, (SELECT count(*) FROM faults WHERE game = id) FROM games "
            f"WHERE id > ? AND {_COUNTED} ORDER BY id"
        )
        for *columns, faults in self._pages(query, (0,)):
            game = GameRow(*columns)
            key = GameKey(self._pairing(game.pairing), game.set_number, game.rotation)
            scores, order = rows.decode_scores(game.scores), key.order
            result = "".join(game.result[side] for side in order)
            by_team = [scores[side] for side in order]
            yield Listing(game.id, key, result, by_team, game.ending, game.hands, faults)

    def seats(self) -> Iterator[tuple[GameKey, list[Tally], list[Timing]]]:
        query = (
            "SELECT id, pairing, set_number, rotation, seats FROM games JOIN plays ON game = id "
            f"WHERE id > ? AND {_COUNTED} ORDER BY id"
        )
        for _, pairing, set_number, rotation, seats in self._pages(query, (0,)):
            yield GameKey(self._pairing(pairing), set_number, rotation), *rows.decode_seats(seats)

    def faults(self) -> Iterator[tuple[int, str, Fault]]:
        """Each fault with its game and its entrant."""
        query = (
            "SELECT game, number, entrant, fault FROM faults JOIN games ON game = id "
            f"WHERE (game, number) > (?, ?) AND {_COUNTED} ORDER BY 1, 2"
        )
        for game, _, entrant, text in self._pages(query, (0, 0), _FAULT_PAGE):
            yield game, entrant, rows.decode_fault(text)

    def ids(self, counted_only: bool = True) -> Iterator[int]:
        counted = f"AND {_COUNTED}" if counted_only else ""
        query = f"SELECT id FROM games WHERE id > ? {counted} ORDER BY id"
        return (game_id for (game_id,) in self._pages(query, (0,)))

    def records(self) -> Iterator[GameRecord]:
        return map(self.record, self.ids())

    def record(self, game_id: int) -> GameRecord:
        """Any stored game, counted or not."""
        query = "SELECT * FROM games LEFT JOIN plays ON game = id WHERE id = ?"
        found = self._db.execute(query, (game_id,)).fetchall() if 0 < game_id < 2**63 else []
        if not found:
            raise InputError(f"{self.path} has no game {game_id}. `arena games` lists its games.")
        width = len(GameRow._fields)
        game, play = GameRow(*found[0][:width]), PlayRow(*found[0][width:])
        query = "SELECT fault FROM faults WHERE game = ? ORDER BY number"
        faults = [text for (text,) in self._db.execute(query, (game_id,))]
        return rows.from_rows(game, play, faults, self._pairing(game.pairing))

    def finishers(self) -> set[Entrant]:
        """The entrants who have seen some game through to its end."""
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
        """The ids of the games in this one's set, by rotation."""
        query = (
            "SELECT games.id FROM games JOIN pairings ON pairing = pairings.id "
            "WHERE name = ? AND set_number = ? ORDER BY rotation"
        )
        return [each for (each,) in self._db.execute(query, (key.pairing.name, key.set_number))]


@contextmanager
def open_results(path: Path) -> Iterator[Results]:
    with connect(path) as connection:
        yield Results(connection, path)
