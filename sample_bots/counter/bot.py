"""Counts cards: it knows which are still out, and who has run out of which suit.

That tells it when a card is sure to win, when a winner would be trumped, and what to lead to
help or to break a nil. Its bids allow for the bids before them.
"""

import json
import sys
from typing import Any

Message = dict[str, Any]

RANK: dict[str, int] = {}
# What it costs to give a card up: any spade is dearer than any other card.
WORTH: dict[str, int] = {}
HIGHER: dict[str, list[str]] = {}
SUIT_SIZES: dict[str, int] = {}
TEN, JACK, QUEEN, KING, ACE = range(10, 15)

# Hands are valued as if four were playing, then scaled to the size of the table.
TABLE_SCALE = {2: 0.9, 3: 1.15, 4: 1.0, 6: 0.57, 8: 0.41}

# The chance that a nil gets away with the lowest, second and third card of a suit, by rank.
NIL_SAFETY = (
    (1.0, 1.0, 0.99, 0.98, 0.97, 0.95, 0.92, 0.88, 0.83, 0.76, 0.68, 0.55, 0.35),
    (1.0, 1.0, 1.0, 1.0, 1.0, 0.99, 0.98, 0.96, 0.93, 0.89, 0.83, 0.74, 0.60),
    (1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.99, 0.98, 0.96, 0.93, 0.89, 0.82),
)
# The same for any spade, which can never be thrown away on another suit.
SPADE_NIL_SAFETY = (0.99, 0.99, 0.98, 0.98, 0.97, 0.96, 0.94, 0.91, 0.86, 0.76, 0.6, 0.35, 0.0)


def learn_ranks(deck: list[str]) -> None:
    """The top card of each suit is 14, as an ace is. House rules put other spades above that."""
    RANK.clear()
    for place, card in enumerate(deck):
        higher = [other for other in deck[place + 1 :] if other[1] == card[1]]
        RANK[card] = 14 - len(higher)
        WORTH[card] = RANK[card] + 20 * (card[1] == "S")
        HIGHER[card] = higher
    SUIT_SIZES.update({suit: sum(card[1] == suit for card in deck) for suit in "CDHS"})


learn_ranks([rank + suit for suit in "CDHS" for rank in "23456789TJQKA"])


def usual_spades(hand: list[str]) -> int:
    return len(hand) * sum(card[1] == "S" for card in RANK) // 52


def nearest(legal: list[int], tricks: int) -> int:
    """House rules may allow only some bids. It is nil only if nothing else is."""
    return min([bid for bid in legal if bid] or legal, key=lambda bid: abs(bid - tricks))


def by_suit(cards: list[str]) -> dict[str, list[int]]:
    """The ranks held in each suit, lowest first, as the referee sends them."""
    suits: dict[str, list[int]] = {"C": [], "D": [], "H": [], "S": []}
    for card in cards:
        suits[card[1]].append(RANK[card])
    return suits


def expected_tricks(hand: list[str]) -> float:
    suits = by_suit(hand)
    spades = suits.pop("S")
    usual_length = len(hand) // 4
    tricks = 0.0
    for place, rank in enumerate(reversed(spades)):
        higher_out = ACE - rank - place
        if higher_out == 0 or place >= usual_spades(hand) + 1:
            tricks += 1.0
        elif higher_out < len(spades) - place and rank >= TEN:
            tricks += 0.9 - 0.1 * higher_out
        else:
            tricks += 0.6 if place == usual_spades(hand) else 0.2
    spare_spades = len(spades) - tricks

    ruffs = 0.0
    for ranks in suits.values():
        extra_length = max(0, len(ranks) - usual_length)
        if ACE in ranks:
            tricks += 0.95 - 0.04 * extra_length
        if KING in ranks:
            tricks += max(0.1, 0.7 - 0.14 * extra_length) if len(ranks) > 1 else 0.2
        if QUEEN in ranks and len(ranks) > 1:
            tricks += max(0.0, 0.3 - 0.1 * extra_length)
        ruffs += 0.35 * max(0, usual_length - len(ranks))
    return tricks + min(ruffs, 0.8 * spare_spades)


def danger(card: str) -> int:
    """To a nil."""
    return RANK[card] + 3 * (card[1] == "S")


def nil_chance(hand: list[str]) -> float:
    suits = by_suit(hand)
    spades = suits.pop("S")
    chance = 0.9 if len(spades) == 3 else 0.4 ** max(0, len(spades) - 3)
    for rank in spades:
        chance *= SPADE_NIL_SAFETY[max(0, rank - 2)]
    for ranks in suits.values():
        for rank, safety in zip(ranks, NIL_SAFETY, strict=False):
            chance *= safety[rank - 2]
    # A short suit soon lets dangerous cards be thrown away.
    return chance**0.75 if min(map(len, suits.values())) <= 1 else chance


def partner_bid(request: Message) -> int | None:
    """None until the partner has bid, and always for a player alone."""
    bids: list[int | None] = request["bids"]
    partner: int = (request["seat"] + len(request["scores"])) % len(bids)
    return bids[partner]


def own_and_rival_scores(request: Message) -> tuple[int, int]:
    scores = list(request["scores"])
    own = scores.pop(request["seat"] % len(scores))
    return own, max(scores)


def about_to_lose(request: Message, rules: Message) -> bool:
    """Whether an ordinary hand would probably end the game in somebody else's favour."""
    own, rival = own_and_rival_scores(request)
    return rival - own >= 40 and (
        request["hand_number"] == rules["max_hands"]
        or (rules["target"] is not None and rival + 60 >= rules["target"])
    )


def draw(request: Message, rules: Message) -> str:
    return "keep" if WORTH[request["card"]] >= KING else "discard"


def blind(request: Message, rules: Message) -> str:
    own, rival = own_and_rival_scores(request)
    desperate = about_to_lose(request, rules) and rival - own > 150
    return "blind_nil" if desperate and partner_bid(request) != 0 else "look"


def bids_nil(request: Message, rules: Message, tricks: float) -> bool:
    kept = sorted(request["hand"], key=danger)[: len(request["hand"]) - (rules["nil_pass"] or 0)]
    chance = nil_chance([card for card in request["hand"] if card in kept])
    partner = partner_bid(request)
    # House rules may leave only a bid that is far too high.
    stretch = max(0, nearest(request["legal"], round(tricks)) - max(tricks, 1) - 0.5)
    if rules["players"] < 4:
        chance *= 0.4  # nobody covers a player alone
    if partner == 0:
        # A double nil costs nothing if it fails, but it gives up the partner's likely bonus.
        return bool((rules["double_nil"] or 0) * chance * 0.25 > rules["nil"] * 0.5 + 10 * tricks)
    if partner is not None:
        chance **= 1.45 - 0.13 * min(partner, 7)  # a strong partner covers more
    if about_to_lose(request, rules):
        chance *= 1.7
    return bool(rules["nil"] * (2 * chance - 1) > 8 * tricks - 5 - 30 * stretch)


def bid(request: Message, rules: Message) -> int:
    hand, partner = request["hand"], partner_bid(request)
    tricks = expected_tricks(hand) * TABLE_SCALE[rules["players"]]
    if 0 in request["legal"] and bids_nil(request, rules, tricks):
        return 0

    # The tricks that others have claimed are less likely to come here, and the reverse.
    fair_share = len(hand) / rules["players"]
    earlier = [other for other in request["bids"] if other is not None]
    surplus = len(hand) - sum(earlier) - tricks - fair_share * (rules["players"] - len(earlier) - 1)
    tricks += 0.3 * (surplus - 1) * len(earlier) / rules["players"]

    team = request["seat"] % len(request["scores"])
    if rules["bag_limit"] is None or not rules["bag_penalty"]:
        margin = 0.6  # spare tricks cost nothing, and being set costs a lot
    else:
        margin = 0.3 if request["bags"][team] < rules["bag_limit"] - 2 else 0.0
    promise = round(tricks - margin * TABLE_SCALE[rules["players"]])

    own, rival = own_and_rival_scores(request)
    if partner and rules["target"] is not None and own > rival + 60:
        enough_to_win = (rules["target"] - own + 9) // 10 - partner
        promise = min(promise, enough_to_win)
    return nearest(request["legal"], min(promise, len(hand) - (partner or 0)))


def beats(card: str, best: str) -> bool:
    if card[1] == best[1]:
        return RANK[card] >= RANK[best]  # of two identical cards, the later wins
    return card[1] == "S"


class Memory:
    """What the cards played so far say about the other hands."""

    def __init__(self, request: Message, players: int) -> None:
        self.decks = 2 if players > 4 else 1
        self.voids: set[tuple[int, str]] = set()
        seen = request["hand"] + request.get("discards", [])
        for trick in (*request["tricks"], request["trick"]):
            cards = trick["cards"]
            seen += cards
            for seat, card in enumerate(cards, trick["leader"]):
                if card[1] != cards[0][1]:
                    self.voids.add((seat % players, cards[0][1]))
        self.seen = " ".join(seen)  # as text, because searching text is quick
        self.suits_seen = self.seen[1::3]

    def still_out(self, suit: str) -> int:
        return SUIT_SIZES[suit] * self.decks - self.suits_seen.count(suit)

    def higher_out(self, card: str) -> int:
        higher = HIGHER[card]
        return len(higher) * self.decks - sum(map(self.seen.count, higher))

    def lower_out(self, card: str) -> int:
        return self.still_out(card[1]) - self.higher_out(card)

    def is_void(self, seat: int, suit: str) -> bool:
        return (seat, suit) in self.voids or self.still_out(suit) == 0

    def can_trump(self, seat: int, suit: str) -> bool:
        return suit != "S" and self.is_void(seat, suit) and not self.is_void(seat, "S")


class Turn:
    """One turn to play a card, with a method for each thing that the bot may be trying to do."""

    def __init__(self, request: Message, rules: Message) -> None:
        self.request, self.rules = request, rules
        self.seat: int = request["seat"]
        self.players: int = rules["players"]
        self.teams = len(request["scores"])
        self.partner = (self.seat + self.teams) % self.players  # itself, for a player alone
        self.legal: list[str] = sorted(request["legal"], key=WORTH.__getitem__)
        self.trick: list[str] = request["trick"]["cards"]
        self.memory = Memory(request, self.players)
        later = range(self.seat + 1, self.seat + self.players - len(self.trick))
        self.to_play = [seat % self.players for seat in later]
        self.opponents_to_play = [seat for seat in self.to_play if seat != self.partner]

        self.best, self.winner = "", self.seat
        for seat, card in enumerate(self.trick, request["trick"]["leader"]):
            if not self.best or beats(card, self.best):
                self.best, self.winner = card, seat % self.players
        self.winners = [card for card in self.legal if not self.best or beats(card, self.best)]

    def on_nil(self, seat: int) -> bool:
        return bool(self.request["bids"][seat] == 0 and self.request["taken"][seat] == 0)

    def tricks_needed(self, team: int) -> int:
        bids, taken = self.request["bids"], self.request["taken"]
        nil_tricks_count = self.rules["failed_nil_tricks"] == "count"
        needed = 0
        for seat in range(team, self.players, self.teams):
            if bids[seat] or nil_tricks_count:
                needed += bids[seat] - taken[seat]
        return needed

    def wants_tricks(self) -> bool:
        team = self.seat % self.teams
        if self.rules["bag_limit"] is None or not self.rules["bag_penalty"]:
            return True
        if self.tricks_needed(team) > 0:
            return True
        # A bag or two is a fair price for setting an opponent.
        left = len(self.request["hand"])
        return any(0 < self.tricks_needed(other) >= left - 2 for other in range(self.teams))

    def can_spare_a_trick(self) -> bool:
        return self.tricks_needed(self.seat % self.teams) < len(self.request["hand"]) // 2

    def will_hold(self, card: str) -> bool:
        """Whether no opponent still to play is known to be able to beat this card."""
        led = self.trick[0][1] if self.trick else card[1]
        beatable = self.memory.higher_out(card) > 0
        for seat in self.opponents_to_play:
            if self.memory.can_trump(seat, led):
                if card[1] != "S" or beatable:
                    return False
            elif card[1] == led and beatable and not self.memory.is_void(seat, led):
                return False
        return True

    def throw_away(self) -> str:
        """The card that is least likely to be missed."""
        if self.legal[0][1] == self.legal[-1][1]:
            return self.legal[0]
        suits = by_suit(self.legal)

        def loss(card: str) -> int:
            higher, length = self.memory.higher_out(card), len(suits[card[1]])
            return 100 * (card[1] == "S") + 20 * (higher == 0) + 2 * length - higher

        return min(self.legal, key=loss)

    def duck(self) -> str:
        """Lose the trick, and be rid of the most dangerous card that can go safely."""
        memory = self.memory
        if not self.trick:
            return min(
                self.legal, key=lambda card: memory.lower_out(card) - memory.higher_out(card) / 4
            )
        losers = [card for card in self.legal if card not in self.winners]
        if not losers:
            return self.legal[0] if self.to_play else self.legal[-1]
        if losers[-1][1] in (self.trick[0][1], "S"):
            return losers[-1]
        suits = by_suit(losers)
        return max(losers, key=lambda card: memory.lower_out(card) - 2 * len(suits[card[1]]))

    def cover(self) -> str:
        """Play high enough for the partner to stay underneath, and no higher."""
        memory = self.memory
        if not self.trick:
            for card in self.legal:
                if card[1] != "S" and memory.is_void(self.partner, card[1]):
                    return card
            return min(self.legal, key=memory.higher_out)
        if not self.winners:
            return self.throw_away()
        if self.winner == self.partner:
            return self.winners[0]
        if memory.is_void(self.partner, self.trick[0][1]) or memory.higher_out(self.best) <= 2:
            return self.win() if self.tricks_needed(self.seat % self.teams) > 0 else self.legal[0]
        following_suit = self.winners[0][1] == self.trick[0][1]
        return self.winners[-1] if following_suit else self.winners[0]

    def lead(self) -> str:
        memory, suits = self.memory, by_suit(self.legal)
        for card in reversed(self.legal):
            if card[1] != "S" and self.will_hold(card):
                return card

        def promise(card: str) -> float:
            suit = card[1]
            if suit == "S":
                return -3 if memory.higher_out(card) == 0 else -6
            if any(memory.can_trump(seat, suit) for seat in self.opponents_to_play):
                return -7
            if self.partner != self.seat and memory.can_trump(self.partner, suit):
                return 5
            # Empty a short suit to trump it later, but don't lead away from a second-best card.
            top = max((each for each in self.legal if each[1] == suit), key=RANK.__getitem__)
            return -len(suits[suit]) - 2 * (memory.higher_out(top) == 1)

        return max(self.legal, key=promise)

    def win(self) -> str:
        if not self.trick:
            return self.lead()
        if not self.winners or (self.winner == self.partner and self.will_hold(self.best)):
            return self.throw_away()
        if self.winners[0][1] != self.trick[0][1]:
            return self.winners[0]
        for card in self.winners:
            if self.will_hold(card):
                return card
        if self.partner in self.to_play:
            return self.legal[0]  # second hand low
        if self.winner == self.partner and self.memory.higher_out(self.best) <= 2:
            return self.legal[0]
        if any(self.memory.can_trump(seat, self.best[1]) for seat in self.opponents_to_play):
            return self.winners[0]
        return self.winners[-1]

    def choose(self) -> str:
        if self.on_nil(self.seat):
            return self.duck()
        if self.on_nil(self.partner):
            if self.partner in self.to_play or self.winner == self.partner:
                return self.cover()
        elif self.trick and self.on_nil(self.winner):
            return self.duck()  # leave the opponent's nil holding the trick
        elif any(map(self.on_nil, self.opponents_to_play)) and self.can_spare_a_trick():
            return self.duck()  # leave it nothing to hide under
        return self.win() if self.wants_tricks() else self.duck()


def play(request: Message, rules: Message) -> str:
    return Turn(request, rules).choose()


def pass_card(request: Message, rules: Message) -> str:
    """A nil is rid of its highest cards, and its partner gives it the lowest."""
    legal: list[str] = request["legal"]
    if request["bids"][request["seat"]] == 0:
        return max(legal, key=danger)
    return min(legal, key=WORTH.__getitem__)


DECISIONS = {"draw": draw, "blind": blind, "bid": bid, "pass": pass_card, "play": play}


def choose(request: Message, rules: Message) -> object:
    legal = request["legal"]
    if len(legal) > 1 and request["type"] in DECISIONS:
        return DECISIONS[request["type"]](request, rules)
    return legal[0]


def main() -> None:
    rules: Message = {}
    for line in sys.stdin:
        message = json.loads(line)
        if "legal" in message:
            reply = {"id": message["id"], "move": choose(message, rules)}
            sys.stdout.write(json.dumps(reply) + "\n")
            sys.stdout.flush()
        elif message["type"] == "game_start":
            rules = message["rules"]
            learn_ranks(message["deck"])


if __name__ == "__main__":
    main()
