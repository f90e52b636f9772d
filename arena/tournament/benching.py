"""Benching. A bot that hangs in every game should cost each pairing a minute, and not a night.

A pairing's first games are its trial. If a slow fault ends every one, the rest are not played: each
is forfeited by the bot that lost the same rotation of the first set. Nothing else is looked at, so
the result is the same in whatever order games are played.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.records.fault import SLOW_FAULTS, Facts, Fault
from arena.records.key import GameKey, Pairing
from arena.records.record import GameRecord, Timing
from arena.records.tally import Tally
from arena.results.store.writer import Store
from arena.spades.game import Game
from arena.tournament.formats.base import Match

LOSSES_TO_BENCH = 6


class _Verdict(NamedTuple):
    """The outcome of a pairing's trial.

    `is_in` is whether the verdict has been reached. `benched` is the entrant and the bot that
    forfeit, for each rotation.
    """

    is_in: bool
    benched: Sequence[tuple[str, str]] = ()


class Bench:
    """The keeper of the pairings' trials, which stores games once it knows that they count.

    Verdicts are worked out from the stored games, so a resumed run agrees with one that was not
    stopped.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._terms = store, store.terms
        self._early: dict[Pairing, dict[int, GameRecord]] = {}
        """Games that other tables finished before their pairing's trial was over, by id."""

    def with_trials(self, plan: Iterable[Match]) -> Iterator[Match]:
        """Yield the plan's matches, each after any sets of an undecided trial that it skips."""
        for match in plan:
            trial_sets = -(-LOSSES_TO_BENCH // len(match.pairing.sides))
            if match.sets.start and not self._verdict(match.pairing).is_in:
                yield Match(match.pairing, range(min(trial_sets, match.sets.start)))
            yield match

    def store(self, pairing: Pairing, records: list[GameRecord]) -> list[GameRecord]:
        """Store the games that are now known to count, and return them.

        A game that comes after the trial waits for the verdict, and is then a forfeit if it should
        not have been played.
        """
        if trial := [record for record in records if _is_in_trial(record.key)]:
            self._store.add(pairing, trial)
        later = self._early.pop(pairing, {})
        later |= {record.id: record for record in records if not _is_in_trial(record.key)}
        if not later:
            return trial
        verdict = self._verdict(pairing)
        if not verdict.is_in:
            self._early[pairing] = later
            return trial
        settled = list(later.values())
        if verdict.benched:
            settled = [self._unplayed(record.id, record.key, verdict.benched) for record in settled]
        self._store.add(pairing, settled)
        return trial + settled

    def forfeits(self, pairing: Pairing, games: Iterable[tuple[int, GameKey]]) -> list[GameRecord]:
        """Return a record for each of these games if the pairing has a benched entrant."""
        benched = self._verdict(pairing).benched
        return [self._unplayed(number, key, benched) for number, key in games] if benched else []

    def _verdict(self, pairing: Pairing) -> _Verdict:
        games = self._store.first_games(pairing, LOSSES_TO_BENCH)
        # Earlier releases benched a bot in all its pairings at once, and that stands.
        if any(kind not in (*SLOW_FAULTS, "unplayed") for kind, _, _ in games):
            return _Verdict(is_in=True)
        if len(games) < LOSSES_TO_BENCH:
            return _Verdict(is_in=False)
        return _Verdict(is_in=True, benched=[game[1:] for game in games[: len(pairing.sides)]])

    def _unplayed(
        self, game_id: int, key: GameKey, benched: Sequence[tuple[str, str]]
    ) -> GameRecord:
        terms = self._terms
        seating = [(entrant.name, bot) for entrant, bot in key.seating(terms.layout)]
        seat = seating.index(benched[key.rotation])
        game = Game(terms.rules, terms.deals_of(key))
        game.forfeit(seat)
        assert game.ending
        bots = key.seats(terms.layout)
        facts = Facts(losses=LOSSES_TO_BENCH)
        return GameRecord(
            id=game_id,
            key=key,
            moves=b"",
            hands=0,
            scores=game.ending.scores,
            places=game.ending.places,
            end="forfeit",
            sandboxed=False,
            tallies=[Tally() for _ in bots],
            timings=[Timing() for _ in bots],
            faults=[
                Fault(seat=seat, bot=bots[seat], kind="unplayed", cause="benched", facts=facts)
            ],
        )


def _is_in_trial(key: GameKey) -> bool:
    return key.set_number * len(key.pairing.sides) + key.rotation < LOSSES_TO_BENCH
