"""A hand of Spades, from the deal to the score. This is the only engine: the referee, replays
and searching bots all make their moves here, through its subclass `State`.

Nearly every move is a card, so `apply` deals with those itself, and calls as little as it can.
"""

from bisect import insort
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Self, TypedDict

from arena.spades.bidding import legal_bids, passes
from arena.spades.dealing import Deal
from arena.spades.decisions import BID, BLIND, DRAW, PASS, PLAY, Kind, Request
from arena.spades.deck import CARDS, SPADES, SUIT_NUMBERS
from arena.spades.errors import IllegalMove, InputError
from arena.spades.layout import LAYOUTS
from arena.spades.rules import Rules
from arena.spades.scoring import End, Score, end_of_game, places_by_score, score_team
from arena.spades.view import detached, played_in

Turn = tuple[Kind, int]

# Every bid from 0 up, indexed by the number of cards in a hand.
_BIDS = [[*range(most + 1)] for most in range(len(BID.codes))]


class Trick(TypedDict):
    """A finished trick. Its cards start with the leader's."""

    leader: int
    cards: list[str]
    winner: int


class Hand:
    """A hand in play: the cards, the bids, the tricks and whose turn it is.

    `seat` is to make a decision of this `kind`, choosing from `moves`. `trick` has the cards on the
    table. `points`, `scores` and `bags` change when the hand is over. `passers` lists the seats
    that pass, in turn, each with its number of cards. Lists are indexed by seat or by team, and
    callers must not change them.
    """

    __slots__ = (
        "_beaten_by",
        "_beating",
        "_bids_freely",
        "_led",
        "_next",
        "_suits",
        "_two_decks",
        "_winner",
        "agenda",
        "bags",
        "bags_before",
        "bids",
        "blind",
        "dealer",
        "discards",
        "draws",
        "hand_number",
        "is_over",
        "kind",
        "leader",
        "moves",
        "passed",
        "passers",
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
        self.passers: list[tuple[int, int]] = []
        self.passed: list[list[str]] = []
        self.taken = [0] * players
        self.tricks: list[Trick] = []
        self.trick: list[str] = []
        self.leader = (deal.dealer + 1) % players
        self.spades_broken = False

        self._led, self._beating, self._winner = 0, frozenset[str](), 0
        self._beaten_by = layout.beating
        self._bids_freely = rules.bidding == "free" and rules.allow_nil and not rules.min_team_bid

        self._suits: list[list[list[str]]] = [[[], [], [], []] for _ in range(players)]
        if layout.drawn:
            self.stock, self.discards = [CARDS[code] for code in deal.cards], [[], []]
        else:
            size = layout.cards_each
            self.replace_hands(
                {seat: deal.cards[seat * size : (seat + 1) * size] for seat in range(players)}
            )
        self._two_decks = len(layout.deck) > len(layout.order)
        self._next = _next_seats(players)
        self.agenda = _agenda(players, self.leader, _may_go_blind(rules, scores))
        self._take_next_turn()

    def copy(self) -> Self:
        """Return an independent copy. It shares only what never changes in place."""
        other = object.__new__(type(self))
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
        other.passers, other.passed = self.passers, self.passed
        other._beaten_by = self._beaten_by
        other.leader = self.leader
        other.spades_broken = self.spades_broken
        other.kind = self.kind
        other.seat = self.seat
        other._two_decks, other._bids_freely = self._two_decks, self._bids_freely
        other._next = self._next
        other._led, other._beating, other._winner = self._led, self._beating, self._winner
        other.agenda = self.agenda
        other.moves = self.moves.copy()
        other.bids = self.bids.copy()
        other.taken = self.taken.copy()
        other.tricks = self.tricks.copy()
        other.trick = self.trick.copy()
        other.draws, other.discards = self.draws, self.discards
        if self.stock:
            other.draws, other.discards = self.draws.copy(), list(map(list.copy, self.discards))
        other._suits = [[c.copy(), d.copy(), h.copy(), s.copy()] for c, d, h, s in self._suits]
        return other

    __copy__ = copy

    def __repr__(self) -> str:
        due = "over" if self.is_over else f"seat {self.seat} to {self.kind.tag}"
        hands = " / ".join(map(" ".join, self.hands))
        return f"<State: {due}, bids {self.bids}, taken {self.taken}, trick {self.trick}: {hands}>"

    def legal(self) -> list[Any]:
        """Return the moves that `seat` may make, in the protocol's order, or [] after the hand."""
        return self.moves.copy()

    def view(self) -> Request:
        """Return what the seat to move may know. Every request is made from this.

        It shares the hand's lists for speed, so encode or copy it before the next move."""
        kind, seat = self.kind, self.seat
        view: Request = {
            "type": kind.tag,
            "seat": seat,
            "dealer": self.dealer,
            "hand_number": self.hand_number,
            "blind": self.blind,
            "scores": self.scores_before,
            "bags": self.bags_before,
            "legal": self.moves,
        }
        if kind is not BLIND:
            view["hand"] = self.hand_of(seat)
            if self.stock:
                view["discards"] = self.discards[seat]
        if kind is DRAW:
            view["card"] = self.stock[2 * len(self.draws)]
        else:
            view["bids"] = self.bids
        if self.passers:
            view["passers"] = [passer for passer, _ in self.passers]
            view["passed"] = self.passed[seat]
            view["received"] = self.passed[self.rules.layout.partner_of(seat)]
        if kind is PASS:
            view["count"] = dict(self.passers)[seat]
        if kind is PLAY:
            view["taken"] = self.taken
            view["tricks"] = self.tricks
            view["trick"] = {"leader": self.leader, "cards": self.trick}
            view["spades_broken"] = self.spades_broken
        return view

    def request(self) -> Request:
        """Return the request that `seat` would be sent, without the id, the seed and the clock.

        Raise InputError if the hand is over.
        """
        if self.is_over:
            raise InputError("The hand is over, so nothing more is asked.")
        request: Request = detached(self.view())
        return request

    def apply(self, move: Any) -> None:
        """Make the move for `seat`, or raise `IllegalMove` and change nothing."""
        try:
            if self.kind is not PLAY:
                return self._apply_before_play(move)
            suit = SUIT_NUMBERS[move]
            self.moves.remove(move)
        except (KeyError, TypeError, ValueError):
            raise self.refusal(move) from None
        seat, trick = self.seat, self.trick
        # A seat that follows suit has that suit's own list as its moves.
        if (cards := self._suits[seat][suit]) is not self.moves:
            cards.remove(move)
        if not trick:
            self._led = suit
        if not trick or move in self._beating:
            self._beating = self._beaten_by[move]
            self._winner = seat
            if suit == SPADES:  # a hand's first spade is always winning when it is played
                self.spades_broken = True
        trick.append(move)
        self.seat = seat = self._next[seat]
        if seat != self.leader:
            suits = self._suits[seat]
            self.moves = suits[self._led] or [*suits[0], *suits[1], *suits[2], *suits[3]]
        else:
            winner = self.leader = self.seat = self._winner
            self.tricks.append({"leader": seat, "cards": trick, "winner": winner})
            self.trick = []
            self.taken[winner] += 1
            self.moves = self._leads(winner)
            if not self.moves:
                self._score()
        if self._two_decks:
            self.moves = list(dict.fromkeys(self.moves))

    def hand_of(self, seat: int) -> list[str]:
        """Return a new list of the cards that a seat holds, in the protocol's order."""
        clubs, diamonds, hearts, spades = self._suits[seat]
        return [*clubs, *diamonds, *hearts, *spades]

    def _leads(self, seat: int) -> list[str]:
        clubs, diamonds, hearts, spades = self._suits[seat]
        if self.spades_broken or not self.rules.break_spades:
            return [*clubs, *diamonds, *hearts, *spades]
        return [*clubs, *diamonds, *hearts] or spades

    def _apply_before_play(self, move: Any) -> None:
        if move not in self.moves or move is True or move is False:
            raise self.refusal(move)
        seat, kind = self.seat, self.kind
        if kind is BID:
            self.bids[seat] = int(move)
            # The usual case, which is worth a short cut: the next seat may make any bid too.
            if self.agenda and self.agenda[0][0] is BID and self._bids_freely:
                self.seat, self.agenda = self.agenda[0][1], self.agenda[1:]
                return
        elif kind is DRAW:
            self._draw(seat, move)
        elif kind is PASS:
            self._pass(seat, move)
        elif move == "blind_nil":
            self.blind = sorted([*self.blind, seat])
            self.bids[seat] = 0
            self.agenda = tuple(turn for turn in self.agenda if turn != (BID, seat))
        self._take_next_turn()

    def _draw(self, seat: int, choice: str) -> None:
        top, under = self.stock[2 * len(self.draws) : 2 * len(self.draws) + 2]
        kept, discarded = (top, under) if choice == "keep" else (under, top)
        self._give(seat, kept)
        self.discards[seat].append(discarded)
        self.draws.append(choice)

    def _pass(self, seat: int, card: str) -> None:
        self._suits[seat][SUIT_NUMBERS[card]].remove(card)
        self._give(self.rules.layout.partner_of(seat), card)
        # Copies of the hand share `passed`, so it must not change in place.
        self.passed = [cards.copy() for cards in self.passed]
        self.passed[seat].append(card)

    def _give(self, seat: int, card: str) -> None:
        suit = self._suits[seat][SUIT_NUMBERS[card]]
        insort(suit, card, key=self.rules.layout.order.__getitem__)

    def _take_next_turn(self) -> None:
        agenda, rules = self.agenda, self.rules
        if not (agenda or self.passers) and (rules.nil_pass or rules.blind_nil_pass):
            self.passers = list(passes(rules, self.leader, self.bids, self.blind))
            self.passed = [[] for _ in self.bids] if self.passers else []
            agenda = tuple((PASS, seat) for seat, size in self.passers for _ in range(size))
        if not agenda:
            self.kind, self.seat = PLAY, self.leader
            leads = self._leads(self.leader)
            self.moves = list(dict.fromkeys(leads)) if self._two_decks else leads
            return
        self.kind, self.seat = agenda[0]
        self.agenda = agenda[1:]
        kind, seat = agenda[0]
        if kind is BID and self._bids_freely:
            self.moves = _BIDS[rules.layout.cards_each]
        elif kind is BID:
            self.moves = legal_bids(rules, self.bids, seat, len(self._suits[seat][SPADES]))
        elif kind is BLIND and 0 not in legal_bids(rules, self.bids, seat, 0):
            self._take_next_turn()
        else:
            self.moves = list(dict.fromkeys(self.hand_of(seat) if kind is PASS else kind.codes))

    def replace_hands(self, hands: Mapping[int, Iterable[int]]) -> None:
        """Give some seats other cards, by their codes. The seat to play must keep its own."""
        order = self.rules.layout.code_order
        for seat, codes in hands.items():
            suits: list[list[str]] = [[], [], [], []]
            for code in sorted(codes, key=order):
                card = CARDS[code]
                suits[SUIT_NUMBERS[card]].append(card)
            self._suits[seat] = suits

    def keep_every_card(self) -> None:
        """Make all the draws of a new hand at once, even if blind choices are still to come."""
        turns = [(self.kind, self.seat), *self.agenda]
        for kind, seat in turns:
            if kind is DRAW:
                self._draw(seat, "keep")
        self.agenda = tuple(turn for turn in turns if turn[0] is not DRAW)
        self._take_next_turn()

    def _score(self) -> None:
        rules, bids, taken, blind = self.rules, self.bids, self.taken, self.blind
        self.is_over = True
        result, points, scores, bags = [], [], [], []
        for team, seats in enumerate(rules.layout.partners):
            score = score_team(rules, seats, bids, taken, blind, self.bags_before[team])
            result.append(score)
            points.append(score.points)
            scores.append(self.scores_before[team] + score.points)
            bags.append(score.bags)
        self.result, self.points, self.scores, self.bags = result, points, scores, bags

    def refusal(self, move: object) -> IllegalMove:
        if self.is_over:
            return IllegalMove(f"{move!r:.60} can't be played: the hand is over.")
        view, plain = self.view(), move if isinstance(move, Hashable) else repr(move)
        return IllegalMove(
            f"Seat {self.seat} can't answer {move!r:.60} {self.kind.moment(view)}: "
            f"{self.kind.why_not(view, plain)}."
        )

    def team_of(self, seat: int) -> int:
        return seat % len(self.scores_before)

    @property
    def is_passing(self) -> bool:
        """Whether the card that is due goes to the partner, and not to a trick."""
        return self.kind is PASS

    @property
    def winner(self) -> int | None:
        """The seat that is winning the trick so far. None until a card is led."""
        return self._winner if self.trick else None

    def beats(self, cards: Iterable[str]) -> list[str]:
        """Return the cards among `cards` that would be winning the trick if played now."""
        if isinstance(cards, str):
            cards = cards.split()
        return list(filter(self._beating.__contains__, cards) if self.trick else cards)

    @property
    def hands(self) -> list[list[str]]:
        """The cards that each seat holds now."""
        return [self.hand_of(seat) for seat in range(len(self._suits))]

    @property
    def plays(self) -> list[str]:
        """Every card played so far, in order."""
        return [*(card for trick in self.tricks for card in trick["cards"]), *self.trick]

    @property
    def dealt(self) -> list[list[str]]:
        """The cards that each seat was dealt, or has drawn."""
        tricks: list[Any] = [*self.tricks, {"leader": self.leader, "cards": self.trick}]
        both = zip(self.hands, played_in(tricks, self.rules.players), strict=True)
        hands, layout = [held + played for held, played in both], self.rules.layout
        for seat, cards in enumerate(self.passed):
            hands[seat] += cards
        for seat, cards in enumerate(self.passed):
            for card in cards:
                hands[layout.partner_of(seat)].remove(card)
        return [sorted(hand, key=layout.order.__getitem__) for hand in hands]

    @property
    def end(self) -> End | None:
        """The way in which the game ends with this hand, or None if it does not end."""
        return end_of_game(self.rules, self.scores, self.hand_number) if self.is_over else None

    @property
    def places(self) -> list[int] | None:
        """The place of each team, counted from 1. None while the game goes on."""
        return places_by_score(self.scores) if self.end else None


def _may_go_blind(rules: Rules, scores: Sequence[int]) -> tuple[int, ...]:
    """Return the seats that are offered a blind nil."""
    if rules.blind_nil is None:
        return ()
    behind = [max(scores) - score >= rules.blind_nil_behind for score in scores]
    return tuple(seat for seat in range(rules.players) if behind[seat % len(scores)])


@cache
def _agenda(players: int, leader: int, may_go_blind: tuple[int, ...]) -> tuple[Turn, ...]:
    """Return the blind choices, draws and bids that come before the first lead, in order."""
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
