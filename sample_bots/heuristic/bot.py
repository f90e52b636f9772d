"""Rules of thumb: a sound bid, then play for the contract, its own nil or its partner's.

It looks only at its hand, the bids, the score and the trick on the table. It remembers no cards.
"""

import json
import sys
from typing import Any

Message = dict[str, Any]

RANK: dict[str, int] = {}
# What it costs to give a card up: any spade is dearer than any other card.
WORTH: dict[str, int] = {}
TEN, JACK, QUEEN, KING, ACE = range(10, 15)

# Hands are valued as if four were playing, then scaled to the size of the table.
TABLE_SCALE = {2: 0.95, 3: 1.25, 4: 1.0, 6: 0.62, 8: 0.45}


def learn_ranks(deck: list[str]) -> None:
    """The top card of each suit is 14, as an ace is. House rules put other spades above that."""
    RANK.clear()
    for place, card in enumerate(deck):
        higher = [other for other in deck[place + 1 :] if other[1] == card[1]]
        RANK[card] = 14 - len(higher)
        WORTH[card] = RANK[card] + 20 * (card[1] == "S")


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
    # A spade honour needs a small spade to spare for each higher one.
    honours = sum(rank >= QUEEN and len(spades) > ACE - rank for rank in spades)
    long_spades = max(0, len(spades) - usual_spades(hand))
    tricks = float(min(len(spades), honours + long_spades))

    ruffs = 0.0
    for ranks in suits.values():
        if ACE in ranks:
            tricks += 1.0
        if KING in ranks and len(ranks) > 1:
            tricks += 0.7 if len(ranks) <= usual_length + 1 else 0.4
        if QUEEN in ranks and 2 < len(ranks) <= usual_length + 1:
            tricks += 0.3
        ruffs += 0.5 * max(0, usual_length - 1 - len(ranks))
    return tricks + min(ruffs, max(0, len(spades) - honours - long_spades))


def nil_dangers(hand: list[str]) -> int:
    """How many cards might be forced to win, for want of low ones to play before them."""
    suits = by_suit(hand)
    spades = suits.pop("S")
    dangers = 2 * sum(rank >= QUEEN for rank in spades) + 2 * max(0, len(spades) - 3)
    for ranks in (spades, *suits.values()):
        dangers += sum(rank > safe for rank, safe in zip(ranks, (7, TEN, QUEEN), strict=False))
    return dangers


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
    return rival - own >= 60 and (
        request["hand_number"] == rules["max_hands"]
        or (rules["target"] is not None and rival + 60 >= rules["target"])
    )


def draw(request: Message, rules: Message) -> str:
    return "keep" if WORTH[request["card"]] >= KING else "discard"


def blind(request: Message, rules: Message) -> str:
    own, rival = own_and_rival_scores(request)
    desperate = about_to_lose(request, rules) and rival - own > 150
    return "blind_nil" if desperate and partner_bid(request) != 0 else "look"


def bid(request: Message, rules: Message) -> int:
    hand, partner = request["hand"], partner_bid(request)
    tricks = expected_tricks(hand) * TABLE_SCALE[rules["players"]]

    # Nobody covers a player alone, so its nil is a last resort.
    dangers_allowed = (1 if rules["players"] >= 4 else -1) + about_to_lose(request, rules)
    # House rules may leave only a bid that is far too high, and a nil may pass its worst cards.
    stretch = int(max(0, nearest(request["legal"], round(tricks)) - max(tricks, 1) - 0.5))
    dangers_allowed += stretch + (rules["nil_pass"] or 0)
    nil_pays = rules["nil"] > 20 * tricks and ACE not in by_suit(hand)["S"]
    if 0 in request["legal"] and nil_pays and partner != 0 and nil_dangers(hand) <= dangers_allowed:
        return 0

    team = request["seat"] % len(request["scores"])
    if rules["bag_limit"] is not None and request["bags"][team] >= rules["bag_limit"] - 2:
        tricks += 0.3
    promise = round(tricks)

    own, rival = own_and_rival_scores(request)
    if partner and rules["target"] is not None and own > rival + 60:
        enough_to_win = (rules["target"] - own + 9) // 10 - partner
        promise = min(promise, enough_to_win)
    return nearest(request["legal"], min(promise, len(hand) - (partner or 0)))


def beats(card: str, best: str) -> bool:
    if card[1] == best[1]:
        return RANK[card] >= RANK[best]  # of two identical cards, the later wins
    return card[1] == "S"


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
        self.last_to_play = len(self.trick) == self.players - 1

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
        return any(0 < self.tricks_needed(other) >= left - 1 for other in range(self.teams))

    def duck(self) -> str:
        """Lose the trick, and be rid of the highest card that can go safely."""
        if not self.trick:
            return min(self.legal, key=RANK.__getitem__)
        losers = [card for card in self.legal if card not in self.winners]
        if losers:
            return max(losers, key=RANK.__getitem__)
        return self.legal[-1] if self.last_to_play else self.legal[0]

    def cover(self) -> str:
        """Play high, so that the partner can stay underneath."""
        if not self.trick:
            return max(self.legal, key=RANK.__getitem__)
        if not self.winners:
            return self.legal[0]
        following_suit = self.winners[0][1] == self.trick[0][1]
        return self.winners[-1] if following_suit else self.winners[0]

    def lead(self) -> str:
        for card in self.legal:
            if RANK[card] == ACE:
                return card
        # Emptying a short suit makes room to trump it.
        suits = by_suit(self.legal)
        return min(self.legal, key=lambda card: (card[1] == "S", len(suits[card[1]])))

    def win(self) -> str:
        if not self.trick:
            return self.lead()
        partner_has_it = self.winner == self.partner and (
            self.last_to_play or WORTH[self.best] >= QUEEN
        )
        if partner_has_it or not self.winners:
            return self.legal[0]
        if self.last_to_play or self.winners[0][1] != self.trick[0][1]:
            return self.winners[0]
        if len(self.trick) == 1 and RANK[self.winners[-1]] < KING:
            return self.legal[0]  # second hand low
        return self.winners[-1]

    def choose(self) -> str:
        if self.on_nil(self.seat):
            return self.duck()
        if self.on_nil(self.partner):
            partner_to_play = (self.seat - self.partner) % self.players > len(self.trick)
            if partner_to_play or self.winner == self.partner:
                return self.cover()
        elif self.trick and self.on_nil(self.winner):
            return self.duck()  # leave the opponent's nil holding the trick
        return self.win() if self.wants_tricks() else self.duck()


def play(request: Message, rules: Message) -> str:
    return Turn(request, rules).choose()


def pass_card(request: Message, rules: Message) -> str:
    """A nil is rid of its highest cards, and its partner gives it the lowest."""
    legal: list[str] = request["legal"]
    if request["bids"][request["seat"]] == 0:
        return max(legal, key=lambda card: RANK[card] + 3 * (card[1] == "S"))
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
