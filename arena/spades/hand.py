"""One hand: the draw if any, the bids, then the tricks.

This is the only place that builds a request, so it alone decides what a seat may know.
A request shares the hand's lists for speed: encode or copy it before the next move. Its `id`
and clock are left at 0 for the referee to fill in.
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

from arena.spades import drawing
from arena.spades.cards import CARDS, winning_position
from arena.spades.dealing import Deals
from arena.spades.layout import Layout
from arena.spades.scoring import Score
from protocol.messages import Bid, Blind, Draw, OpenTrick, Play, Request, Trick

BLIND_CHOICES = ["look", "blind_nil"]

# A seat's decisions are numbered the same however the hand goes: these two, its cards, its draws.
_BLIND, _BID, _FIRST_CARD = range(3)


class Hand:
    """`decision` and `apply` stand for those of the phase in play. `apply` takes a legal move,
    and returns whether the hand is over."""

    decision: Callable[[], Request]
    apply: Callable[[Any], bool]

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
        self._may_go_blind = may_go_blind
        self._dice = deals.dice(number, players * (_FIRST_CARD + each * (1 + layout.drawn)))
        self._trick_dice = _FIRST_CARD * players
        self._discards: list[Any] = [None] * players
        if layout.drawn:
            self.drawing = drawing.Drawing([CARDS[code] for code in deal.cards])
            self.deal = self.held = self.drawing.kept
            self._discards = self.drawing.discards
            self.decision, self.apply = self._ask_draw, self._draw
        else:
            self._pick_up([deal.cards[seat * each : (seat + 1) * each] for seat in range(players)])

    @property
    def plays(self) -> list[str]:
        return [card for trick in self.tricks for card in trick.cards] + self.trick.cards

    def _pick_up(self, hands: list[bytes]) -> None:
        self.deal, self.held, self._suits = [], [], []
        for hand in hands:
            codes = sorted(hand)
            cards = [CARDS[code] for code in codes]
            d, h, s = bisect_left(codes, 13), bisect_left(codes, 26), bisect_left(codes, 39)
            self.deal.append(cards)
            self.held.append(cards.copy())
            self._suits.append({"C": cards[:d], "D": cards[d:h], "H": cards[h:s], "S": cards[s:]})
        self._open_bid()

    def _seed(self, decision: int) -> int:
        return self._dice[decision * self._players + self.turn]

    def _ask_draw(self) -> Request:
        assert self.drawing
        seat = self.turn
        held = self.held[seat]
        seed = self._seed(_FIRST_CARD + self.layout.cards_each + len(held))
        return Draw(
            0, seat, self.dealer, self.number, self.drawing.top, held, self._discards[seat],
            self.scores, self.bags, seed, 0, 0, drawing.CHOICES,
        )  # fmt: skip

    def _draw(self, choice: str) -> bool:
        assert self.drawing
        self.drawing.choose(self.turn, choice)
        self.turn = (self.turn + 1) % self._players
        if self.drawing.done:
            self._pick_up([bytes(map(CARDS.index, cards)) for cards in self.drawing.kept])
        return False

    def _open_bid(self) -> None:
        if self.bids[self.turn] is not None:
            self.decision, self.apply = self._ask_card, self._play
        elif self._may_go_blind[self.turn % self.layout.teams]:
            self.decision, self.apply = self._ask_blind, self._choose_blind
        else:
            self.decision, self.apply = self._ask_bid, self._bid

    def _ask_blind(self) -> Request:
        return Blind(
            0, self.turn, self.dealer, self.number, self.bids, self.blind,
            self.scores, self.bags, self._seed(_BLIND), 0, 0, BLIND_CHOICES,
        )  # fmt: skip

    def _choose_blind(self, choice: str) -> bool:
        if choice == "look":
            self.decision, self.apply = self._ask_bid, self._bid
            return False
        self.blind = sorted([*self.blind, self.turn])
        return self._bid(0)

    def _ask_bid(self) -> Request:
        seat = self.turn
        held = self.held[seat]
        return Bid(
            0, seat, self.dealer, self.number, held, self.bids, self.blind, self.scores,
            self.bags, self._seed(_BID), 0, 0, list(range(len(held) + 1)), self._discards[seat],
        )  # fmt: skip

    def _bid(self, bid: int) -> bool:
        self.bids[self.turn] = bid
        self.turn = (self.turn + 1) % self._players
        self._open_bid()
        return False

    def _ask_card(self) -> Request:
        seat = self.turn
        held = self.held[seat]
        trick = self.trick
        if trick.cards:
            legal = self._suits[seat][trick.cards[0][1]] or held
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

    def _play(self, card: str) -> bool:
        seat = self.turn
        suit = card[1]
        self.held[seat].remove(card)
        self._suits[seat][suit].remove(card)
        if suit == "S":
            self.spades_broken = True
        trick = self.trick
        trick.cards.append(card)
        self.turn = seat = (seat + 1) % self._players
        if seat != trick.leader:
            return False

        self.turn = winner = (seat + winning_position(trick.cards)) % self._players
        self.taken[winner] += 1
        self.tricks.append(Trick(seat, trick.cards, winner))
        self.trick = OpenTrick(winner, [])
        self._trick_dice += self._players
        if self.held[winner]:
            return False
        del self.decision, self.apply  # they refer back to the hand, and would keep it in memory
        return True
