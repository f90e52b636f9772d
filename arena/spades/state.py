"""One hand: the draw if any, the bids, then the tricks.

This is the only place that builds a request, so it alone decides what a seat may know.
A request shares the hand's lists for speed: encode or copy it before the next move. Its `id`
and clock are left at 0 for the referee to fill in.
"""

from typing import Any, Literal

from arena.spades import drawing
from arena.spades.dealing import Deals
from arena.spades.deck import CARDS, CODES, STRENGTHS
from arena.spades.layout import Layout
from arena.spades.scoring import Score
from protocol.messages import Bid, Blind, Draw, OpenTrick, Play, Request, Trick

BLIND_CHOICES = ["look", "blind_nil"]

# A seat's decisions are numbered the same however the hand goes: these two, its cards, its draws.
_BLIND, _BID, _FIRST_CARD = range(3)

# What is asked, and of which seat. None is for cards.
Turn = tuple[Literal["blind", "draw", "bid"] | None, int]


class Hand:
    """Most decisions are cards, so `decision` and `apply` deal with those themselves."""

    __slots__ = (
        "_agenda", "_best", "_dice", "_discards", "_players", "_stage", "_strengths",
        "_suits", "_trick_dice", "_two_decks", "_winner", "bags", "bids", "blind", "deal",
        "dealer", "drawing", "held", "layout", "number", "result", "scores", "spades_broken",
        "taken", "trick", "tricks", "turn",
    )  # fmt: skip

    def __init__(
        self,
        layout: Layout,
        deals: Deals,
        number: int,
        scores: list[int],
        bags: list[int],
        may_go_blind: list[bool],
    ) -> None:
        deal = deals.deal(layout, number)
        players, each = layout.players, layout.cards_each
        self.layout = layout
        self.number = number
        self.dealer = deal.dealer
        self.scores = scores
        self.bags = bags
        self.turn = (deal.dealer + 1) % players
        self.bids: list[Any] = [None] * players
        self.blind: list[int] = []
        self.taken = [0] * players
        self.tricks: list[Trick] = []
        self.trick = OpenTrick(self.turn, [])
        self.spades_broken = False
        self.result: list[Score] = []
        self.drawing: drawing.Drawing | None = None

        self._players = players
        self._two_decks = len(layout.deck) > len(CARDS)
        self._dice = deals.dice(number, players * (_FIRST_CARD + each * (1 + layout.drawn)))
        self._trick_dice = _FIRST_CARD * players
        self._discards: list[Any] = [None] * players
        self._agenda = _agenda(layout, self.turn, may_go_blind)
        self._stage, self.turn = self._agenda.pop()
        if layout.drawn:
            self.drawing = drawing.Drawing([CARDS[code] for code in deal.cards])
            self.deal = self.held = self.drawing.kept
            self._discards = self.drawing.discards
        else:
            self._pick_up([deal.cards[seat * each : (seat + 1) * each] for seat in range(players)])

    @property
    def plays(self) -> list[str]:
        return [card for trick in self.tricks for card in trick.cards] + self.trick.cards

    def decision(self) -> Request:
        if self._stage:
            return self._ask_before_play()
        seat = self.turn
        held = self.held[seat]
        trick = self.trick
        led = trick.cards
        if led:
            legal = self._suits[seat][led[0][1]] or held
        elif self.spades_broken:
            legal = held
        else:
            legal = held[: len(held) - len(self._suits[seat]["S"])] or held
        if self._two_decks:
            legal = list(dict.fromkeys(legal))
        return Play(
            0, seat, self.dealer, self.number, held, self.bids, self.blind, self.taken,
            self.tricks, trick, self.spades_broken, self.scores, self.bags,
            self._dice[self._trick_dice + seat], 0, 0, legal, self._discards[seat],
        )  # fmt: skip

    def apply(self, move: Any) -> bool:
        """Make a legal move. Returns whether the hand is over."""
        if self._stage:
            self._move_before_play(move)
            return False
        seat = self.turn
        suit = move[1]
        self.held[seat].remove(move)
        self._suits[seat][suit].remove(move)
        if suit == "S":
            self.spades_broken = True
        trick = self.trick
        cards, leader = trick.cards, trick.leader
        cards.append(move)
        if seat == leader:
            self._strengths, self._best = STRENGTHS[suit], 0
        if (strength := self._strengths[move]) >= self._best:  # the later of two identical wins
            self._best, self._winner = strength, seat
        self.turn = seat = (seat + 1) % self._players
        if seat != leader:
            return False

        self.turn = winner = self._winner
        self.taken[winner] += 1
        self.tricks.append(Trick(leader, cards, winner))
        self.trick = OpenTrick(winner, [])
        self._trick_dice += self._players
        return not self.held[winner]

    def _ask_before_play(self) -> Request:
        seat = self.turn
        held, discards = self.held[seat], self._discards[seat]
        if self._stage == "bid":
            return Bid(
                0, seat, self.dealer, self.number, held, self.bids, self.blind, self.scores,
                self.bags, self._seed(_BID), 0, 0, list(range(len(held) + 1)), discards,
            )  # fmt: skip
        if self._stage == "blind":
            return Blind(
                0, seat, self.dealer, self.number, self.bids, self.blind,
                self.scores, self.bags, self._seed(_BLIND), 0, 0, BLIND_CHOICES,
            )  # fmt: skip
        assert self.drawing
        seed = self._seed(_FIRST_CARD + self.layout.cards_each + len(held))
        return Draw(
            0, seat, self.dealer, self.number, self.drawing.top, held, discards,
            self.blind, self.scores, self.bags, seed, 0, 0, drawing.CHOICES,
        )  # fmt: skip

    def _seed(self, decision: int) -> int:
        return self._dice[decision * self._players + self.turn]

    def _move_before_play(self, move: Any) -> None:
        if self._stage == "bid":
            self.bids[self.turn] = move
        elif self._stage == "draw":
            assert self.drawing
            self.drawing.choose(self.turn, move)
            if self.drawing.done:
                self._pick_up([bytes(CODES[card] for card in kept) for kept in self.drawing.kept])
        elif move == "blind_nil":
            self.blind = sorted([*self.blind, self.turn])
            self.bids[self.turn] = 0
            self._agenda.remove(("bid", self.turn))
        self._stage, self.turn = self._agenda.pop()

    def _pick_up(self, hands: list[bytes]) -> None:
        self.deal, self.held, self._suits = [], [], []
        for hand in hands:
            suits: tuple[list[str], ...] = ([], [], [], [])
            for code in sorted(hand):
                suits[code // 13].append(CARDS[code])
            clubs, diamonds, hearts, spades = suits
            cards = [*clubs, *diamonds, *hearts, *spades]
            self.deal.append(cards)
            self.held.append(cards.copy())
            self._suits.append({"C": clubs, "D": diamonds, "H": hearts, "S": spades})


def _agenda(layout: Layout, leader: int, may_go_blind: list[bool]) -> list[Turn]:
    """The turns up to the first lead, with the next one last."""
    seats = [*range(leader, layout.players), *range(leader)]
    turns: list[Turn] = []
    for seat in seats:
        if may_go_blind[seat % layout.teams]:
            turns.append(("blind", seat))
        turns.append(("bid", seat))
    if layout.drawn:  # drawing shows a player every card, so the blind choice must come first
        turns += [("draw", seat) for seat in seats] * layout.cards_each
        turns.sort(key=lambda turn: ("blind", "draw", "bid").index(str(turn[0])))
    return [(None, leader), *reversed(turns)]
