"""A beginner: counts high cards to bid, and wins every trick that it can from its opponents.

It bids nil only if it must, and pays no attention to anybody else's.
"""

import json
import sys
from typing import Any

Message = dict[str, Any]

RANK: dict[str, int] = {}
# What it costs to give a card up: any spade is dearer than any other card.
WORTH: dict[str, int] = {}
QUEEN, KING = 12, 13

# What a high card is worth at each size of table, in tricks.
HIGH_CARD_TRICKS = {2: 0.95, 3: 1.2, 4: 0.85, 6: 0.55, 8: 0.42}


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


def beats(card: str, best: str) -> bool:
    if card[1] == best[1]:
        return RANK[card] >= RANK[best]  # of two identical cards, the later wins
    return card[1] == "S"


def draw(request: Message, rules: Message) -> str:
    return "keep" if WORTH[request["card"]] >= QUEEN else "discard"


def bid(request: Message, rules: Message) -> int:
    hand, scores = request["hand"], request["scores"]
    high_cards = sum(RANK[card] >= KING or (card[1], RANK[card]) == ("S", QUEEN) for card in hand)
    long_spades = max(0, sum(card[1] == "S" for card in hand) - usual_spades(hand))
    tricks = round((high_cards + long_spades) * HIGH_CARD_TRICKS[rules["players"]])

    # Close to the target, there is no point in promising more than it takes to get there.
    score = scores[request["seat"] % len(scores)]
    if rules["target"] is not None and score == max(scores) and score < rules["target"]:
        tricks = min(tricks, (rules["target"] - score + 9) // 10)
    return nearest(request["legal"], tricks)


def fears_bags(request: Message, rules: Message) -> bool:
    """Whether the contract is made and the bag penalty is near."""
    if rules["bag_limit"] is None or not rules["bag_penalty"]:
        return False
    teams = len(request["scores"])
    team = request["seat"] % teams
    over = sum(request["taken"][team::teams]) - sum(request["bids"][team::teams])
    return bool(over >= 0 and request["bags"][team] + over >= rules["bag_limit"] - 3)


def play(request: Message, rules: Message) -> str:
    legal: list[str] = sorted(request["legal"], key=WORTH.__getitem__)
    trick = request["trick"]["cards"]
    if fears_bags(request, rules):
        return legal[0]
    if not trick:
        return max(legal, key=RANK.__getitem__)

    best = trick[0]
    for card in trick:
        if beats(card, best):
            best = card
    winners = [card for card in legal if beats(card, best)]
    teams = len(request["scores"])
    partner_winning = len(trick) >= teams and trick[-teams] == best
    if partner_winning or not winners:
        return legal[0]
    following_suit = winners[0][1] == trick[0][1]
    last_to_play = len(trick) == rules["players"] - 1
    return winners[-1] if following_suit and not last_to_play else winners[0]


def pass_card(request: Message, rules: Message) -> str:
    legal: list[str] = request["legal"]
    return min(legal, key=WORTH.__getitem__)


DECISIONS = {"draw": draw, "bid": bid, "pass": pass_card, "play": play}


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
