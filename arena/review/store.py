"""Judgements, kept beside the results so that a results file is never written to for them."""

import hashlib
import sqlite3
from collections.abc import Container, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from arena.errors import HostError, InputError
from arena.records.record import GameRecord
from arena.records.terms import Terms
from arena.results.paths import reviews_of
from arena.results.store.reader import Results
from arena.review.games import Played
from arena.review.judgement import Judgement
from arena.userfiles.writing import create_private, make_private

# There are no migrations. All of this can be judged again, so a new method gets a new table.
_TABLES = """
CREATE TABLE IF NOT EXISTS samples (name TEXT PRIMARY KEY, games INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS judged_hands (
    game BLOB NOT NULL, judge TEXT NOT NULL, hand INTEGER NOT NULL, seat INTEGER NOT NULL,
    id INTEGER NOT NULL, judged TEXT NOT NULL, UNIQUE (game, judge, hand, seat)
)"""


class JudgedHand(Struct):
    """The judgements of one seat's choices in one hand.

    `skipped` counts the choices for which the judge gave no value.
    """

    judgements: list[Judgement]
    skipped: int = 0


@dataclass
class JudgedGame:
    """A game's judged hands, by hand number and seat. `due` counts those still to be judged."""

    played: Played
    hands: dict[tuple[int, int], JudgedHand] = field(default_factory=dict)
    due: int = 0


def digest_of(terms: Terms, record: GameRecord) -> bytes:
    """Return a digest that identifies a game by its rules, deals, entrants and moves.

    It leaves out the game's id, which another game gets when a run starts over. It knows a renamed
    entrant by its `first_name`, so that renaming changes nothing.
    """
    key = record.key
    sides = [
        [
            (*entrant.dealt_as, [entrant.first_name] if entrant.first_name else entrant.bots)
            for entrant in side
        ]
        for side in key.pairing.sides
    ]
    facts = [repr(terms.rules), terms.seed, [[sides], key.set_number, key.rotation], record.moves]
    return hashlib.sha256(msgspec.msgpack.encode(facts)).digest()[:16]


class Reviews:
    """The file of judgements. In its methods, `game` is a digest and `judge` is a fingerprint."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def of(self, game: bytes, judge: str | None = None) -> dict[tuple[int, int], JudgedHand]:
        """Return a game's judged hands, by hand number and seat.

        With no `judge`, each hand comes from whichever judge saw it last.
        """
        query = (
            "SELECT hand, seat, judged FROM judged_hands "
            "WHERE game = ? AND judge = ifnull(?, judge) ORDER BY rowid"
        )
        rows = self._db.execute(query, (game, judge)).fetchall()
        return {
            (hand, seat): msgspec.json.decode(text, type=JudgedHand) for hand, seat, text in rows
        }

    def sample_size(self, name: str) -> int | None:
        """Return how many games of a sample an earlier review had time for, or None."""
        found = self._db.execute("SELECT games FROM samples WHERE name = ?", (name,)).fetchall()
        return found[0][0] if found else None

    def set_sample_size(self, name: str, games: int) -> None:
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO samples VALUES (?, ?)", (name, games))

    def seats(self) -> list[tuple[int, bytes, int]]:
        """Return the game's id, its digest and the seat, for each seat that has been judged."""
        return self._db.execute("SELECT DISTINCT id, game, seat FROM judged_hands").fetchall()

    def add(
        self, game_id: int, game: bytes, judge: str, hand: int, seat: int, judged: JudgedHand
    ) -> None:
        row = (game, judge, hand, seat, game_id, msgspec.json.encode(judged).decode())
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO judged_hands VALUES (?, ?, ?, ?, ?, ?)", row)


@contextmanager
def open_reviews(path: Path | None, to_write: bool = True) -> Iterator[Reviews]:
    """Open a file of judgements, or with no `path`, a database in memory.

    Judgements show cards, so the file is private. Raise HostError if it can't be used, and
    InputError if it is damaged.
    """
    if path and to_write:
        with suppress(FileExistsError):
            create_private(path.resolve())
        make_private(path)
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=30)) as db:
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA synchronous = OFF")
            db.executescript(_TABLES)
            yield Reviews(db)
    except sqlite3.OperationalError as error:
        raise HostError(f"Can't use {path}: {error}.") from None
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is damaged: {error}. Remove it, and review again.") from None


def reviewed_games(results: Results, among: Container[int] | None = None) -> dict[int, set[str]]:
    """Return the entrants whose play has been judged, by game."""
    found: dict[int, set[str]] = {}
    if (path := reviews_of(results.path)).is_file():
        with suppress(InputError, HostError), open_reviews(path, to_write=False) as reviews:
            for game, digest, seat in reviews.seats():
                if among is not None and game not in among:
                    continue
                with suppress(InputError):  # the game is gone if the run has started over
                    record = results.record(game)
                    if digest_of(results.terms, record) == digest:
                        entrant, _ = record.key.seating(results.terms.layout)[seat]
                        found.setdefault(game, set()).add(entrant.name)
    return found


def judged_games(results: Results, games: Iterable[Played]) -> list[JudgedGame]:
    """Return what has been judged of these games already. A review that can't be read has none."""
    found = []
    if (path := reviews_of(results.path)).is_file():
        with suppress(InputError, HostError), open_reviews(path, to_write=False) as reviews:
            known = {game for game, _, _ in reviews.seats()}
            for played in games:
                if played.game not in known:
                    continue
                hands = reviews.of(digest_of(results.terms, results.record(played.game)))
                if own := {key: hand for key, hand in hands.items() if key[1] in played.seats}:
                    found.append(JudgedGame(played, own))
    return found


def judgements_on(results: Path, terms: Terms, record: GameRecord) -> dict[int, Judgement]:
    """Return a game's judgements by the move's number, for a replay.

    An unreadable review gives none, so that the replay can still show the game.
    """
    if (path := reviews_of(results)).is_file():
        with suppress(InputError, HostError), open_reviews(path, to_write=False) as reviews:
            hands = reviews.of(digest_of(terms, record)).values()
            found = (judgement for hand in hands for judgement in hand.judgements)
            return {
                judgement.number: judgement
                for judgement in sorted(found, key=lambda judgement: judgement.number)
            }
    return {}
