"""Putting a sample of a bot's games to the judge, a hand at a time."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from arena.bots.sandbox.launch import Launch
from arena.errors import InputError
from arena.records.record import GameRecord
from arena.records.replay import Replay
from arena.referee.ask import Interview, interview
from arena.results.store.reader import Results
from arena.review.games import Played
from arena.review.judgement import judge
from arena.review.store import JudgedHand, Reviews, digest_of
from arena.spades.decisions import Move, Request
from arena.spades.rules import Rules

# Where no move leaves a chance further than this from 0 or 1, the rest of a hand can cost nothing.
_DECIDED = 0.0005
# A judge that has valued none of so many decisions never will.
_MOST_UNVALUED = 200
_POINTS_A_HAND = 65

Choice = tuple[int, Request, Move]


class Judge(NamedTuple):
    name: str
    fingerprint: str
    launch: Launch
    processes: int


@dataclass
class JudgedGame:
    """`hands` are by hand and seat. `due` counts those still to come."""

    played: Played
    hands: dict[tuple[int, int], JudgedHand] = field(default_factory=dict)
    due: int = 0


class Judging:
    """`games` are those that it has begun. What was judged before costs no time."""

    def __init__(self, results: Results, reviews: Reviews, judge: Judge) -> None:
        self.games: list[JudgedGame] = []
        self.interrupted = False
        self._results, self._reviews, self._judge = results, reviews, judge
        self._valued = self._unvalued = 0

    def run(
        self,
        sample: Sequence[Played],
        seconds: float,
        progress: Callable[[int, int], None],
        as_before: bool = False,
    ) -> None:
        """With `as_before`, it stops where the time ran out once, and so repeats its answer."""
        deadline = monotonic() + seconds
        key = f"{self._judge.fingerprint} {[(each.game, each.seats) for each in sample]}"
        sample = sample[: self._reviews.sample_size(key)] if as_before else sample

        def interviews() -> Iterator[Interview]:
            for played in sample:
                for each in self._begin(played):
                    if monotonic() > deadline:
                        return
                    progress(sum(not game.due for game in self.games), len(sample))
                    yield each

        name, _, launch, processes = self._judge
        try:
            interview(name, launch, processes, interviews())
        except KeyboardInterrupt:
            self.interrupted = True
        self._refuse_if_valueless(1)
        if as_before and not self.interrupted and (done := sum(not g.due for g in self.games)):
            self._reviews.set_sample_size(key, done)

    def _begin(self, played: Played) -> list[Interview]:
        record = self._results.record(played.game)
        digest = digest_of(self._results.terms, record)
        known = self._reviews.of(digest, self._judge.fingerprint)
        choices = self._choices(record, played.seats)
        game = JudgedGame(played, {key: known[key] for key in choices if key in known})
        game.due = len(choices) - len(game.hands)
        self._valued += sum(len(hand.judgements) for hand in game.hands.values())
        self.games.append(game)
        return [self._hand(game, digest, key, choices[key]) for key in choices if key not in known]

    def _choices(
        self, record: GameRecord, seats: Sequence[int]
    ) -> dict[tuple[int, int], list[Choice]]:
        """A forced move is no choice, and one that the referee made is not the bot's."""
        found = defaultdict(list)
        for each in Replay(self._results.terms, record).decisions():
            request, is_own = each.request, each.state.seat in seats and not each.fault
            if is_own and each.move is not None and len(request["legal"]) > 1:
                key = request["hand_number"], request["seat"]
                found[key].append((each.number, request, each.move))
        return found

    def _hand(
        self, game: JudgedGame, digest: bytes, key: tuple[int, int], choices: list[Choice]
    ) -> Interview:
        rules = self._results.terms.rules
        hand = JudgedHand(_share_left(rules, choices[0][1]), [])
        for choice in choices:
            if not (found := (yield from judge(rules, *choice))):
                hand.skipped, self._unvalued = hand.skipped + 1, self._unvalued + 1
                self._refuse_if_valueless(_MOST_UNVALUED)
                continue
            self._valued += 1
            hand.judgements.append(found)
            values = found.values.values()
            if max(values) < _DECIDED or min(values) > 1 - _DECIDED:
                break
        if hand.judgements:
            self._reviews.add(game.played.game, digest, self._judge.fingerprint, *key, hand)
        game.hands[key] = hand
        game.due -= 1

    def _refuse_if_valueless(self, after: int) -> None:
        if self._unvalued >= after and not self._valued:
            raise InputError(
                f"{self._judge.name} can't judge, since its replies have no `values`. They look "
                'like {"id":3,"move":"9H","values":{"2H":0.48,"9H":0.52}}.'
            )


def _share_left(rules: Rules, request: Request) -> float:
    def hands_left(played: int, top_score: int) -> float:
        to_target = max(0, rules.target - top_score) / _POINTS_A_HAND if rules.target else math.inf
        return min(rules.max_hands - played, to_target + 0.6)

    return min(1, hands_left(request["hand_number"] - 1, max(request["scores"])) / hands_left(0, 0))
