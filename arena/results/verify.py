"""Dealing again from the seed, and refereeing every game again."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arena.records.record import GameRecord
from arena.records.replay import BrokenRecord, Replay
from arena.records.tally import Tally, add_hand
from arena.records.terms import Terms
from arena.results.exports.reader import read_export
from arena.results.exports.replay import Mismatch, replay_export
from arena.results.sources import is_database
from arena.results.store.reader import open_results


def seed_digest(seed: str) -> str:
    """Return the digest that a contest publishes at its start, which commits it to its seed."""
    return hashlib.sha256(seed.encode()).hexdigest()


@dataclass
class Verification:
    """A check of every game in a results file or an export.

    The counts are complete only once `problems` has been iterated to its end.
    """

    path: Path
    seed: str | None = None
    games: int = 0
    unseeded: int = 0
    seeds: set[str] = field(default_factory=set)
    pairings: Counter[str] = field(default_factory=Counter)
    """An export's games, by pairing. Uneven numbers may mean that some were left out."""

    def problems(self) -> Iterator[str]:
        return self._in_database() if is_database(self.path) else self._in_export()

    def _in_database(self) -> Iterator[str]:
        with open_results(self.path) as results:
            self.seeds.add(results.terms.seed)
            if self.seed not in (None, results.terms.seed):
                yield "The results were played with another seed."
            for game_id in results.ids(counted_only=False):
                self.games += 1
                try:
                    verify_record(results.terms, results.record(game_id))
                except BrokenRecord as error:
                    yield str(error)

    def _in_export(self) -> Iterator[str]:
        for game in read_export(self.path):
            self.games += 1
            self.pairings["/".join(sorted(map("+".join, game.sides)))] += 1
            seed = self.seed or game.typed("seed", str | None)
            if seed is None:
                self.unseeded += 1
            else:
                self.seeds.add(seed)
            try:
                for _ in replay_export(game, seed):
                    pass
            except Mismatch as error:
                yield f"{game.line.where}: game {game.line.values.get('id')} is wrong: {error}."


def verify_record(terms: Terms, record: GameRecord) -> None:
    replay = Replay(terms, record)
    tallies = [Tally() for _ in range(terms.rules.players)]
    for hand in replay.hands():
        if hand.is_over:
            add_hand(tallies, hand)
    ending = replay.game.ending
    assert ending
    checks = {
        "scores": (record.scores, ending.scores),
        "places": (record.places, ending.places),
        "end": (record.end, ending.end),
        "hands": (record.hands, replay.game.finished_hands),
        "statistics": (record.tallies, tallies),
    }
    for name, (stored, replayed) in checks.items():
        if stored != replayed:
            raise BrokenRecord(record.id, f"its moves give other {name} than were stored")
