"""Putting a sample of a bot's games to the judge, a hand at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import NamedTuple

from arena.bots.sandbox.launch import Launch
from arena.errors import InputError
from arena.records.record import GameRecord
from arena.records.replay import Replay
from arena.referee.ask import Interview, interview
from arena.results.store.reader import Results
from arena.review.games import Played
from arena.review.judgement import good_moves, judge
from arena.review.mistakes import Mistake
from arena.review.slips import SlipMeter, Slips
from arena.review.store import JudgedGame, JudgedHand, Reviews, digest_of
from arena.review.worth import LEAST_STAKE
from arena.spades.decisions import Move, Request

USUAL_JUDGE = "search"
# A judge that has given no values in this many decisions never will.
_MOST_UNVALUED = 200

# A move's number in its game, its request, and the move.
_Made = tuple[int, Request, Move]


class Judge(NamedTuple):
    name: str
    fingerprint: str
    launch: Launch
    processes: int


class Judging:
    """A review in progress.

    `games` are the games that it has begun. Hands that were judged before are read from `reviews`,
    and cost no time.
    """

    def __init__(self, results: Results, reviews: Reviews, judge: Judge) -> None:
        self.games: list[JudgedGame] = []
        self.interrupted = False
        self._results, self._reviews, self._judge = results, reviews, judge
        self._valued = self._asked = 0
        self._slips: Slips = {}

    def run(
        self,
        sample: Sequence[Played],
        seconds: float,
        progress: Callable[[int, int], None],
        as_before: bool = False,
    ) -> None:
        """Judge the games of `sample` in order, until they are done or `seconds` have passed.

        With `as_before`, stop at the game where an earlier run stopped, so that the same command
        gives the same answer. Raise InputError if the judge gives no values.
        """
        deadline = monotonic() + seconds
        key = f"{self._judge.fingerprint} {[(played.game, played.seats) for played in sample]}"
        meter = SlipMeter(self._results, sample)
        sample = sample[: self._reviews.sample_size(key)] if as_before else sample

        def interviews() -> Iterator[Interview]:
            for played in sample:
                for hand_interview in self._begin(played):
                    if monotonic() > deadline:
                        return
                    progress(sum(not game.due for game in self.games), len(sample))
                    yield hand_interview

        name, _, launch, processes = self._judge
        try:
            if not all(map(self._is_judged, sample)):
                interview(name, launch, processes, meter.interviews())
                self._slips = meter.slips()
            interview(name, launch, processes, interviews())
        except KeyboardInterrupt:
            self.interrupted = True
        self._refuse_if_valueless(1)
        done = sum(not game.due for game in self.games)
        if as_before and not self.interrupted and done:
            self._reviews.set_sample_size(key, done)

    def good_moves(self, mistakes: Sequence[Mistake]) -> list[tuple[Mistake, Request, list[Move]]]:
        """Return each mistake with its request, and the moves that are about as good as the best.

        A mistake that a longer look does not bear out is left out.
        """
        terms = self._results.terms
        wanted = {(mistake.game, mistake.number): mistake for mistake in mistakes}
        found = {}

        def grade(key: tuple[int, int], request: Request) -> Interview:
            moves = yield from good_moves(terms.rules, request, wanted[key].move)
            if moves:
                found[key] = wanted[key], request, moves

        interviews = (
            grade((game, decision.number), decision.request)
            for game in {mistake.game for mistake in mistakes}
            for decision in Replay(terms, self._results.record(game)).decisions()
            if (game, decision.number) in wanted
        )
        name, _, launch, processes = self._judge
        interview(name, launch, processes, interviews)
        return [found[key] for key in wanted if key in found]

    def _is_judged(self, played: Played) -> bool:
        """Tell whether every hand of a game has been judged, for each of the bot's seats."""
        record = self._results.record(played.game)
        known = self._reviews.of(digest_of(self._results.terms, record), self._judge.fingerprint)
        return all((n + 1, seat) in known for n in range(record.hands) for seat in played.seats)

    def _begin(self, played: Played) -> list[Interview]:
        record = self._results.record(played.game)
        digest = digest_of(self._results.terms, record)
        known = self._reviews.of(digest, self._judge.fingerprint)
        choices = self._choices(record, played.seats)
        game = JudgedGame(played, {key: known[key] for key in choices if key in known})
        game.due = len(choices) - len(game.hands)
        self._valued += sum(map(_count_valued, game.hands.values()))
        self.games.append(game)
        return [self._hand(game, digest, key, choices[key]) for key in choices if key not in known]

    def _choices(
        self, record: GameRecord, seats: Sequence[int]
    ) -> dict[tuple[int, int], list[_Made]]:
        """Return the bot's choices in a game, by hand and seat.

        Forced moves are left out, and so are moves that the referee made after a fault.
        """
        found = defaultdict(list)
        for decision in Replay(self._results.terms, record).decisions():
            request, is_own = decision.request, decision.state.seat in seats and not decision.fault
            if is_own and decision.move is not None and len(request["legal"]) > 1:
                key = request["hand_number"], request["seat"]
                found[key].append((decision.number, request, decision.move))
        return found

    def _hand(
        self, game: JudgedGame, digest: bytes, key: tuple[int, int], choices: list[_Made]
    ) -> Interview:
        rules = self._results.terms.rules
        hand = JudgedHand([])
        for choice in choices:
            found = yield from judge(rules, *choice, self._slips)
            if not found:
                hand.skipped += 1
                continue
            hand.judgements.append(found)
            if found.stake <= LEAST_STAKE:  # the game is decided, so the rest can cost nothing
                break
        self._valued += _count_valued(hand)
        self._asked += len(choices)
        self._refuse_if_valueless(_MOST_UNVALUED)
        if hand.judgements and self._valued:
            self._reviews.add(game.played.game, digest, self._judge.fingerprint, *key, hand)
        game.hands[key] = hand
        game.due -= 1

    def _refuse_if_valueless(self, after: int) -> None:
        if self._asked >= after and not self._valued:
            raise InputError(
                f"{self._judge.name} can't judge, since its replies have no `values`. They look "
                'like {"id":3,"move":"9H","values":{"2H":0.48,"9H":0.52}}.'
            )


def _count_valued(hand: JudgedHand) -> int:
    return sum(judgement.chance is not None for judgement in hand.judgements)
