"""Experiments on single hands. Each hand is played twice from one score, with the teams swapped,
and counts for the difference that it makes to the chance of winning.

A few whole games come first, and the model of winning is made from their hands. The single hands
go in a file of their own beside those, so that no standings ever count them.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from arena.errors import InputError
from arena.options import Message, Option
from arena.ratings.sequential import HandsTest
from arena.ratings.winning import MAX_HANDS, Endings, Winning
from arena.records.key import Entrant, Pairing
from arena.records.record import GameRecord
from arena.records.replay import Replay
from arena.records.terms import Terms
from arena.results.store import database
from arena.results.store.reader import Results, open_results
from arena.spades.dealing import Start
from arena.spades.layout import Layout
from arena.spades.rules import Rules
from arena.spades.scoring import end_of_game
from arena.spades.state import State
from arena.tournament.config.settings import Tournament
from arena.tournament.formats.base import Scoreboard
from arena.tournament.formats.compare import UntilSettled

FIRST_GAMES = 24


def hands_file(out: Path) -> Path:
    return Path(f"{out}.hands")


def first_games(most: int) -> int:
    """Return how many whole games to play first, out of a budget of `most` games."""
    return min(FIRST_GAMES, max(2, most // 4 * 2))


def refuse_unfit(rules: Rules) -> None:
    unfit = Message(" can't be judged by hands. Use ", Option("by", "games"), ".")
    if rules.time_limit_s is not None:
        raise InputError(Message("A game with `time_limit_s`", unfit))
    if rules.target is None and rules.max_hands > MAX_HANDS:
        raise InputError(Message(f"A game of over {MAX_HANDS} hands", unfit))


class HandScorer:
    """A model that scores a single hand by its effect on the chance of winning.

    It is fitted to `hands`, which are finished hands from real games.
    """

    def __init__(self, rules: Rules, hands: Sequence[State]) -> None:
        def unpenalised(hand: State, team: int) -> int:
            bags = hand.bags_before[team] + hand.result[team].new_bags
            penalties = bags // rules.bag_limit if rules.bag_limit else 0
            return hand.points[team] + penalties * rules.bag_penalty

        points = np.array([[unpenalised(hand, team) for team in (0, 1)] for hand in hands])
        bags = np.array([[score.new_bags for score in hand.result] for hand in hands])
        endings = Endings(*(getattr(rules, key) for key in Endings._fields))
        self._rules, self._winning = rules, Winning(points, bags, endings)
        starts, self._weights = self._winning.starts()
        self.starts = tuple(Start(*start) for start in starts)
        self.hands_a_game = self._winning.hands_a_game

    def test(self, elo0: float, elo1: float) -> HandsTest:
        """Return a sequential test for the gains of single hands.

        Its `unseen` is about the gain from turning a loss into a win, where a hand matters most.
        """
        return HandsTest(elo0, elo1, unseen=max(0.5, self.hands_a_game / 4))

    def chance(self, start: int, scores: Sequence[int], new_bags: Sequence[int]) -> float:
        """Return the first team's chance of winning, after a hand that began from `start`."""
        number, _, bags = self.starts[start]
        if end_of_game(self._rules, scores, number):
            return (1 + float(np.sign(scores[0] - scores[1]))) / 2
        limit = self._rules.bag_limit or 1
        bags = tuple((old + new) % limit for old, new in zip(bags, new_bags, strict=True))
        return self._winning.chance((number + 1, tuple(scores), bags))

    def gain(self, start: int, with_new: float, with_old: float) -> float:
        """Return the new bot's gain, from the first team's chance with each bot in its seats."""
        return self._weights[start] * (with_new - with_old) / 2

    def gains(self, results: Results, new: Entrant, old: Entrant, first: int) -> Iterator[float]:
        """Yield the new bot's gain in each whole set, in order, from set number `first`."""
        for records in results.whole_sets(Pairing.of((new,), (old,)), first):
            start = results.terms.start_number(records[0].key)
            records.sort(key=lambda record: record.key.teams[0] != (new,))
            one, other = map(_outcome, records)
            if one == other:
                yield 0
            else:
                yield self.gain(start, *(self._chance_in(start, record) for record in records))

    def _chance_in(self, start: int, record: GameRecord) -> float:
        scores, bags, forfeiter = _outcome(record)
        # The first team's chance is 0 if team 0 forfeited, and 1 if team 1 did.
        return self.chance(start, scores, bags) if forfeiter is None else forfeiter

    def settings(self, tournament: Tournament, games_terms: Terms) -> Tournament:
        """Return the settings for the hands file. Its seed is as secret as that of the games."""
        seed = hashlib.sha256(f"hands/{games_terms.seed}".encode()).hexdigest()
        return replace(tournament, seed=seed, starts=self.starts)


def _outcome(record: GameRecord) -> tuple[list[int], list[int], int | None]:
    forfeiter = record.forfeit.seat % 2 if record.forfeit else None
    return record.scores, [tally.bags for tally in record.tallies[:2]], forfeiter


def scorer_from(results: Results, pairing: Pairing, games: int) -> HandScorer | None:
    """Return a scorer fitted to the pairing's first games, or None if no hand was finished."""
    sets: Iterable[list[GameRecord]] = islice(results.whole_sets(pairing), games // 2)
    replays = (Replay(results.terms, record) for records in sets for record in records)
    hands = [hand for replay in replays for hand in replay.hands() if hand.is_over]
    return HandScorer(results.terms.rules, hands) if hands else None


def is_outdated(path: Path, settings: Tournament) -> bool:
    """Return whether the hands file was played from another seed or other starts than these."""
    if not database.has_results(path):
        return False
    with open_results(path) as results:
        return (results.terms.seed, results.terms.starts) != (settings.seed, settings.starts)


class CompareHands(UntilSettled):
    def __init__(
        self,
        entrants: Sequence[Entrant],
        layout: Layout,
        sets: int,
        scorer: HandScorer,
        test: HandsTest,
    ) -> None:
        super().__init__(entrants, layout, sets)
        self._scorer, self._test = scorer, test

    def is_settled(self, scores: Scoreboard) -> bool:
        assert isinstance(scores, Results)
        (new, old), counted = self.entrants, len(self._test.gains)
        for gain in islice(self._scorer.gains(scores, new, old, counted), self.sets - counted):
            if self._test.verdict != "undecided":
                break
            self._test.add(gain)
        return self._test.verdict != "undecided"
