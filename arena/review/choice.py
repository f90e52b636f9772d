"""A move beside the judge's, and the facts about the two that a player would notice."""

from functools import cached_property
from typing import Any

from arena.spades.decisions import BID, BLIND, PASS, PLAY, Move, Request, kind_of
from arena.spades.deck import SUIT_NUMBERS
from arena.spades.rules import Rules
from arena.spades.view import voids_in

KINDS = (
    "bids", "nil bids", "draws", "passing", "playing a nil", "covering a nil", "leads",
    "following", "trumping", "discarding",
)  # fmt: skip
ACE, TEN, SIX = 14, 10, 6


class Choice:
    """A decision, with the `move` that was made and the judge's `better`. They may be equal."""

    def __init__(self, rules: Rules, request: Request, move: Move, better: Move) -> None:
        self.rules, self.request = rules, request
        self.move: Any = move
        self.better: Any = better
        self.seat: int = request["seat"]
        self.partner = rules.layout.partner_of(self.seat)
        self.opponents = [
            seat for seat in range(rules.players) if seat not in (self.seat, self.partner)
        ]
        decision = kind_of(request)
        self.is_bid, self.is_card = decision is BID, decision is PLAY
        self.is_blind, self.is_pass = decision is BLIND, decision is PASS
        self.table: list[str] = request["trick"]["cards"] if self.is_card else []
        self.is_lead = self.is_card and not self.table

    @property
    def kind(self) -> str:
        """The kind of decision, from `KINDS`. A nil or a trump names it if either move is one."""
        if self.is_blind or (self.is_bid and 0 in (self.move, self.better)):
            return "nil bids"
        if not self.is_card:
            return "bids" if self.is_bid else "passing" if self.is_pass else "draws"
        if self.is_on_nil(self.seat):
            return "playing a nil"
        # A lead fails to cover by being very low. One that is wrong in another way is just a lead.
        is_too_low = self.rank(self.move) < min(self.rank(self.better), SIX)
        if self.is_on_nil(self.partner) and (self.table or is_too_low):
            return "covering a nil"
        return self.action

    @property
    def action(self) -> str:
        """The kind of a decision to play a card, leaving nils aside."""
        if self.is_lead:
            return "leads"
        if self.move[1] == self.table[0][1]:
            return "following"
        return "trumping" if "S" in (self.move[1], self.better[1]) else "discarding"

    @property
    def situations(self) -> list[str]:
        """The facts that held, if the seat was leading or could not follow suit."""
        if not self.is_card or self.action == "following":
            return []
        has_partner = self.partner != self.seat
        suit = self.table[0][1] if self.table else self.move[1]
        facts = {
            "its own nil stands": self.is_on_nil(self.seat),
            "its partner's nil stands": has_partner and self.is_on_nil(self.partner),
            "an opponent's nil stands": bool(self.opposing_nils),
            "its contract is still to make": self.needs_tricks,
            "its contract is made": self.tricks_needed(self.seat) <= 0,
            "an opponent is void in the suit": self.has_void(self.opponents, suit),
            "its partner is void in the suit": has_partner and self.has_void([self.partner], suit),
        }
        return [words for words, is_so in facts.items() if is_so]

    @property
    def role(self) -> str:
        """The seat's role in the hand, which depends on whose nil stands."""
        if self.is_on_nil(self.seat):
            return "on_nil"
        if self.is_on_nil(self.partner):
            return "covering"
        return "against_nil" if self.opposing_nils else "no_nil"

    @property
    def opposing_nils(self) -> list[int]:
        """The opponents whose nil stands, when a card is to be played."""
        return [seat for seat in self.opponents if self.is_card and self.is_on_nil(seat)]

    def is_on_nil(self, seat: int) -> bool:
        """Whether the seat has bid nil, and has yet to take a trick."""
        if not (self.is_card or self.is_pass):
            return False
        return self.request["bids"][seat] == 0 and not (
            self.is_card and self.request["taken"][seat]
        )

    def tricks_needed(self, seat: int) -> int:
        """Return how many more tricks the seat's team needs for its contract."""
        bids, taken, layout = self.request["bids"], self.request["taken"], self.rules.layout
        all_count = self.rules.failed_nil_tricks == "count"
        team = layout.partners[seat % layout.teams]
        return sum(bids[member] - taken[member] for member in team if bids[member] or all_count)

    @property
    def needs_tricks(self) -> bool:
        """Whether the seat's contract is not yet made, and still can be."""
        return self.is_card and 0 < self.tricks_needed(self.seat) <= len(self.request["hand"])

    @property
    def can_set(self) -> bool:
        """Whether an opponent's contract is still open."""
        left = len(self.request["hand"])
        return self.is_card and any(0 < self.tricks_needed(seat) <= left for seat in self.opponents)

    @cached_property
    def winner(self) -> int | None:
        """The seat that is winning the trick so far."""
        if not self.table:
            return None
        leader: int = self.request["trick"]["leader"]
        return (leader + self.rules.layout.winning_turn(self.table)) % self.rules.players

    def can_catch(self, seat: int) -> bool:
        """Whether the seat may still win this trick: it is winning, or is yet to play."""
        turns_away = (seat - self.seat) % self.rules.players
        return self.winner == seat or 0 < turns_away < self.rules.players - len(self.table)

    def takes(self, card: str) -> bool:
        """Whether the card would be winning the trick.

        A lead must be the best left in its suit, with no opponent known to be able to trump it.
        """
        if self.is_lead:
            return self.higher_out(card) == 0 and not self.may_be_trumped(card[1])
        return self.rules.layout.winning_turn([*self.table, card]) == len(self.table)

    def tries_harder(self, card: str, other: str) -> bool:
        """Whether the card does more than the other to win this trick."""
        if self.takes(card) != self.takes(other):
            return self.takes(card)
        is_higher = card[1] == other[1] and self.rank(card) > self.rank(other)
        return is_higher and (self.is_lead or self.takes(card))

    def is_dearer(self, card: str, other: str) -> bool:
        """Whether the card is plainly the likelier of the two to win a later trick."""
        if card[1] == other[1]:
            return self.rank(card) > self.rank(other)
        if "S" in (card[1], other[1]):
            return card[1] == "S"
        return self.rank(card) >= max(TEN, self.rank(other) + 2)

    def rank(self, card: str) -> int:
        """Return a card's rank, with 14 for an ace. House rules may put other spades above that."""
        order = self.rules.layout.order
        return ACE + order[card] - order[f"A{card[1]}"]

    def held(self, suit: str) -> list[str]:
        """Return the seat's cards of a suit, the lowest first."""
        return [card for card in self.request["hand"] if card[1] == suit]

    def higher_out(self, card: str) -> int:
        """Count the cards of its suit that are above the card, and may be in another hand."""
        order = self.rules.layout.order
        suit = (other for other in self.rules.deck if other[1] == card[1])
        return self._count_out({other for other in suit if order[other] > order[card]})

    def _count_out(self, cards: set[str]) -> int:
        """Count the copies of these cards that may be in another hand."""
        request, layout = self.request, self.rules.layout
        seen = [*request["hand"], *request.get("discards", ()), *self.table]
        seen += (card for trick in request["tricks"] for card in trick["cards"])
        decks = 2 if len(layout.deck) > len(layout.order) else 1
        return decks * len(cards) - sum(card in cards for card in seen)

    def has_void(self, seats: list[int], suit: str) -> bool:
        """Whether any of the seats has shown that it lacks the suit."""
        return any(SUIT_NUMBERS[f"A{suit}"] in self._voids[seat] for seat in seats)

    def may_be_trumped(self, suit: str) -> bool:
        """Whether an opponent has shown that it lacks the suit, and may still hold a spade."""
        if suit == "S" or not self._count_out({card for card in self.rules.deck if card[1] == "S"}):
            return False
        return any(
            self.has_void([seat], suit) and not self.has_void([seat], "S")
            for seat in self.opponents
        )

    @cached_property
    def _voids(self) -> list[set[int]]:
        tricks = [*self.request["tricks"], self.request["trick"]]
        return voids_in(tricks, self.rules.players, not self.rules.break_spades)
