"""One hand of Spades, from the deal to the score. It is the only engine: the referee, replays
and searching bots all make their moves here.

Nearly every move is a card, so `apply` deals with those itself, and calls as little as it can.
"""

from bisect import insort
from collections.abc import Sequence
from functools import cache
from typing import Any, TypedDict

from arena.spades.dealing import Deal
from arena.spades.decisions import BID, BLIND, DRAW, PLAY, Kind, Request
from arena.spades.deck import CARDS, CODES, STRENGTHS
from arena.spades.errors import IllegalMove, SpadesError
from arena.spades.layout import LAYOUTS
from arena.spades.rules import Rules
from arena.spades.scoring import End, Score, end_of_game, places_by_score, score_team
from arena.spades.view import detached, view_of

Turn = tuple[Kind, int]


class Trick(TypedDict):
    """A finished one. Its cards start with the leader's."""

    leader: int
    cards: list[str]
    winner: int


class State:
    """`seat` is to make a decision of this `kind`, from `moves`. `trick` has the cards on the
    table. `points`, `scores` and `bags` change when the hand is over. Lists go by seat, or by
    team, and are not to be changed from outside."""

    __slots__ = (
        "_agenda",
        "_next",
        "_suits",
        "_two_decks",
        "bags",
        "bags_before",
        "bids",
        "blind",
        "dealer",
        "discards",
        "draws",
        "hand_number",
        "held",
        "is_over",
        "kind",
        "leader",
        "moves",
        "points",
        "result",
        "rules",
        "scores",
        "scores_before",
        "seat",
        "spades_broken",
        "stock",
        "taken",
        "trick",
        "tricks",
    )  # fmt: skip

    kind: Kind
    seat: int
    moves: list[Any]

    def __init__(
        self, rules: Rules, deal: Deal, hand_number: int, scores: list[int], bags: list[int]
    ) -> None:
        layout, players = rules.layout, rules.players
        self.rules = rules
        self.dealer = deal.dealer
        self.hand_number = hand_number
        self.scores_before = scores
        self.bags_before = bags
        self.is_over = False
        self.result: list[Score] = []
        self.points, self.scores, self.bags = [0] * layout.teams, scores, bags

        self.stock: list[str] = []
        self.draws: list[str] = []
        self.discards: list[list[str]] = []
        self.bids: list[Any] = [None] * players
        self.blind: list[int] = []
        self.taken = [0] * players
        self.tricks: list[Trick] = []
        self.trick: list[str] = []
        self.leader = (deal.dealer + 1) % players
        self.spades_broken = False

        self.held: list[list[str]]
        if layout.drawn:
            self.stock = [CARDS[code] for code in deal.cards]
            self.held, self.discards = [[], []], [[], []]
        else:
            each = layout.cards_each
            hands = (sorted(deal.cards[seat * each : (seat + 1) * each]) for seat in range(players))
            self.held = [[CARDS[code] for code in hand] for hand in hands]
        self._suits: list[dict[str, list[str]]] = []
        self._two_decks = len(layout.deck) > len(CARDS)
        self._next = _next_seats(players)
        self._agenda = _agenda(players, self.leader, _may_go_blind(rules, scores))
        self._take_next_turn()

    def copy(self) -> "State":
        """An independent state. What never changes in place is shared."""
        other = State.__new__(State)
        other.rules = self.rules
        other.dealer = self.dealer
        other.hand_number = self.hand_number
        other.scores_before = self.scores_before
        other.bags_before = self.bags_before
        other.is_over = self.is_over
        other.result = self.result
        other.points, other.scores, other.bags = self.points, self.scores, self.bags
        other.stock = self.stock
        other.blind = self.blind
        other.leader = self.leader
        other.spades_broken = self.spades_broken
        other.kind = self.kind
        other.seat = self.seat
        other._two_decks = self._two_decks
        other._next = self._next
        other._agenda = self._agenda
        other.moves = self.moves.copy()
        other.draws = self.draws.copy()
        other.bids = self.bids.copy()
        other.taken = self.taken.copy()
        other.tricks = self.tricks.copy()
        other.trick = self.trick.copy()
        other.discards = list(map(list.copy, self.discards))
        other.held = list(map(list.copy, self.held))
        other._suits = [
            {"C": own["C"][:], "D": own["D"][:], "H": own["H"][:], "S": own["S"][:]}
            for own in self._suits
        ]
        return other

    __copy__ = copy

    def legal(self) -> list[Any]:
        """The moves that `seat` may make, in the protocol's order. None once the hand is over."""
        return self.moves[:]

    def request(self) -> Request:
        """What `seat` would be sent, less the id, the seed and the clock."""
        if self.is_over:
            raise SpadesError("The hand is over, so nothing more is asked.")
        request: Request = detached(view_of(self))
        return request

    def apply(self, move: Any) -> None:
        """Make the move for `seat`, or raise `IllegalMove` and change nothing."""
        if self.kind is not PLAY or move not in self.moves:
            return self._apply_before_play(move)
        seat = self.seat
        suit = move[1]
        self.held[seat].remove(move)
        self._suits[seat][suit].remove(move)
        if suit == "S":
            self.spades_broken = True
        trick = self.trick
        trick.append(move)
        self.seat = seat = self._next[seat]
        if seat == self.leader:
            return self._finish_trick()
        self.moves = self._suits[seat][trick[0][1]] or self.held[seat]
        if self._two_decks:
            self.moves = list(dict.fromkeys(self.moves))

    def _finish_trick(self) -> None:
        cards, following = self.trick, self._next
        strengths = STRENGTHS[cards[0][1]]
        seat = winner = self.leader
        best = 0
        for card in cards:
            if strengths[card] >= best:  # the later of two identical cards wins
                best, winner = strengths[card], seat
            seat = following[seat]
        self.taken[winner] += 1
        self.tricks.append({"leader": seat, "cards": cards, "winner": winner})
        self.trick = []
        self.seat = self.leader = winner
        self._offer_leads()

    def _offer_leads(self) -> None:
        moves = self.held[self.seat]
        if not moves:
            self._score()
        elif not self.spades_broken:
            moves = moves[: len(moves) - len(self._suits[self.seat]["S"])] or moves
        self.moves = list(dict.fromkeys(moves)) if self._two_decks else moves

    def _apply_before_play(self, move: Any) -> None:
        if move not in self.moves or move is True or move is False:
            raise self._refusal(move)
        seat, kind = self.seat, self.kind
        if kind is BID:
            self.bids[seat] = int(move)
        elif kind is DRAW:
            top, under = self.stock[2 * len(self.draws) : 2 * len(self.draws) + 2]
            kept, discarded = (top, under) if move == "keep" else (under, top)
            insort(self.held[seat], kept, key=CODES.__getitem__)
            self.discards[seat].append(discarded)
            self.draws.append(move)
        elif move == "blind_nil":
            self.blind = sorted([*self.blind, seat])
            self.bids[seat] = 0
            self._agenda = tuple(turn for turn in self._agenda if turn != (BID, seat))
        self._take_next_turn()

    def _take_next_turn(self) -> None:
        if not self._agenda:
            return self._begin_play()
        (self.kind, self.seat), self._agenda = self._agenda[0], self._agenda[1:]
        if self.kind is BID:
            self.moves = [*range(len(self.held[self.seat]) + 1)]
        else:
            self.moves = list(self.kind.codes)

    def _begin_play(self) -> None:
        self._suits = []
        for hand in self.held:
            suits: dict[str, list[str]] = {"C": [], "D": [], "H": [], "S": []}
            for card in hand:
                suits[card[1]].append(card)
            self._suits.append(suits)
        self.kind, self.seat = PLAY, self.leader
        self._offer_leads()

    def _score(self) -> None:
        rules, bids, taken, blind = self.rules, self.bids, self.taken, self.blind
        self.is_over = True
        self.result, self.points, self.scores, self.bags = [], [], [], []
        for team, seats in enumerate(rules.layout.partners):
            score = score_team(rules, seats, bids, taken, blind, self.bags_before[team])
            self.result.append(score)
            self.points.append(score.points)
            self.scores.append(self.scores_before[team] + score.points)
            self.bags.append(score.bags)

    def _refusal(self, move: object) -> IllegalMove:
        if self.is_over:
            return IllegalMove(f"{move!r:.60} can't be played: the hand is over.")
        view = view_of(self)
        return IllegalMove(
            f"Seat {self.seat} can't answer {move!r:.60} {self.kind.moment(view)}: "
            f"{self.kind.why_not(view, move)}."
        )

    def team_of(self, seat: int) -> int:
        return seat % len(self.scores_before)

    @property
    def hands(self) -> list[list[str]]:
        """The cards that each seat holds now."""
        return list(map(list.copy, self.held))

    @property
    def plays(self) -> list[str]:
        """Every card so far, in order."""
        return [*(card for trick in self.tricks for card in trick["cards"]), *self.trick]

    @property
    def dealt(self) -> list[list[str]]:
        """What each seat was dealt, or has drawn."""
        hands, players = self.hands, self.rules.players
        tricks = [(trick["leader"], trick["cards"]) for trick in self.tricks]
        for leader, cards in (*tricks, (self.leader, self.trick)):
            for seat, card in enumerate(cards, leader):
                hands[seat % players].append(card)
        return [sorted(hand, key=CODES.__getitem__) for hand in hands]

    @property
    def end(self) -> End | None:
        """How the game ends with this hand, if it does."""
        return end_of_game(self.rules, self.scores, self.hand_number) if self.is_over else None

    @property
    def places(self) -> list[int] | None:
        """Each team's, from 1. None while the game goes on."""
        return places_by_score(self.scores) if self.end else None


def _may_go_blind(rules: Rules, scores: Sequence[int]) -> tuple[int, ...]:
    """The seats that are offered it."""
    if rules.blind_nil is None:
        return ()
    behind = [max(scores) - score >= rules.blind_nil_behind for score in scores]
    return tuple(seat for seat in range(rules.players) if behind[seat % len(scores)])


@cache
def _agenda(players: int, leader: int, may_go_blind: tuple[int, ...]) -> tuple[Turn, ...]:
    """The turns before the first lead."""
    seats = [*range(leader, players), *range(leader)]
    blinds: list[Turn] = [(BLIND, seat) for seat in seats if seat in may_go_blind]
    bids: list[Turn] = [(BID, seat) for seat in seats]
    layout = LAYOUTS[players]
    if layout.drawn:  # drawing shows a player every card, so the blind choice must come first
        return (*blinds, *[(DRAW, seat) for seat in seats] * layout.cards_each, *bids)
    return tuple(sorted([*blinds, *bids], key=lambda turn: seats.index(turn[1])))


@cache
def _next_seats(players: int) -> tuple[int, ...]:
    return (*range(1, players), 0)
