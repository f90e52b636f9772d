"""A game: hands until it ends. Callers see decisions, moves and notices, and never a phase."""

from collections.abc import Callable, Sequence

from arena.spades.dealing import Deals
from arena.spades.layout import LAYOUTS
from arena.spades.scoring import score_team
from arena.spades.state import Hand
from protocol.messages import End, GameEnd, GameStart, HandEnd, Move, Notice, Request, Rules


class Game:
    def __init__(
        self, rules: Rules, deals: Deals, seconds_played: Callable[[], float] = lambda: 0
    ) -> None:
        self.rules = rules
        self.layout = LAYOUTS[rules.players]
        self.scores = [0] * self.layout.teams
        self.bags = [0] * self.layout.teams
        self.ending: GameEnd | None = None
        self.finished_hands = 0
        self._deals = deals
        self._seconds_played = seconds_played
        self._teams = [list(self.layout.seats_of(team)) for team in range(self.layout.teams)]
        self.hand = self._deal()

    def opening(self, seat: int) -> GameStart:
        return GameStart(seat, self._teams, self.rules)

    def decision(self) -> Request:
        """The request that is due, which names its seat and the legal moves."""
        return self.hand.decision()

    def apply(self, move: Move) -> Sequence[Notice]:
        """Make a move from the decision's `legal`. The notices are for every seat."""
        return self._finish_hand() if self.hand.apply(move) else ()

    def default_move(self) -> Move:
        """What the referee plays for a seat whose fault is allowed. Never a nil."""
        first = self.decision().legal[0]
        return 1 if first == 0 else first

    def forfeit(self, seat: int) -> Sequence[Notice]:
        teams = self.layout.teams
        places = [teams if team == seat % teams else 1 for team in range(teams)]
        self.ending = GameEnd(self.scores, places, "forfeit")
        return [self.ending]

    def _deal(self) -> Hand:
        rules, best = self.rules, max(self.scores)
        may_go_blind = [
            rules.blind_nil is not None and best - score >= rules.blind_nil_behind
            for score in self.scores
        ]
        number = self.finished_hands + 1
        return Hand(self.layout, self._deals, number, self.scores, self.bags, may_go_blind)

    def _finish_hand(self) -> list[Notice]:
        hand = self.hand
        hand.result = [
            score_team(self.rules, seats, hand.bids, hand.taken, hand.blind, bags)
            for seats, bags in zip(self._teams, self.bags, strict=True)
        ]
        points = [score.points for score in hand.result]
        self.scores = [old + new for old, new in zip(self.scores, points, strict=True)]
        self.bags = [score.bags for score in hand.result]
        self.finished_hands += 1
        notice = HandEnd(
            hand.number, hand.bids, hand.taken, hand.tricks, points, self.scores, self.bags
        )
        if end := self._end():
            self.ending = GameEnd(self.scores, places_by_score(self.scores), end)
            return [notice, self.ending]
        self.hand = self._deal()
        return [notice]

    def _end(self) -> End | None:
        rules, ranked = self.rules, sorted(self.scores)
        if rules.target is not None and ranked[-2] < ranked[-1] >= rules.target:
            return "target"
        if rules.mercy is not None and ranked[1] > ranked[0] <= rules.mercy:
            return "mercy"
        if self.finished_hands >= rules.max_hands:
            return "hand_limit"
        if rules.time_limit_s is not None and self._seconds_played() >= rules.time_limit_s:
            return "time_limit"
        return None


def places_by_score(scores: Sequence[int]) -> list[int]:
    return [1 + sum(other > score for other in scores) for score in scores]
