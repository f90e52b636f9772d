"""A beginner: counts high cards to bid, and wins every trick that it can from its opponents.

It never bids nil, and pays no attention to anybody else's.
"""

import json
import sys
from typing import Any

Message = dict[str, Any]

RANK = {rank + suit: value for value, rank in enumerate("23456789TJQKA", 2) for suit in "CDHS"}
# What it costs to give a card up: any spade is dearer than any other card.
WORTH = {card: rank + 13 * (card[1] == "S") for card, rank in RANK.items()}
QUEEN, KING = 12, 13

# What a high card is worth at each size of table, in tricks.
HIGH_CARD_TRICKS = {2: 0.95, 3: 1.2, 4: 0.85, 6: 0.55, 8: 0.42}


def beats(card: str, best: str) -> bool:
    if card[1] == best[1]:
        return RANK[card] >= RANK[best]  # of two identical cards, the later wins
    return card[1] == "S"


def draw(request: Message, rules: Message) -> str:
    return "keep" if WORTH[request["card"]] >= QUEEN else "discard"


def bid(request: Message, rules: Message) -> int:
    hand, scores = request["hand"], request["scores"]
    high_cards = sum(RANK[card] >= KING or card == "QS" for card in hand)
    long_spades = max(0, sum(card[1] == "S" for card in hand) - len(hand) // 4)
    tricks = round((high_cards + long_spades) * HIGH_CARD_TRICKS[rules["players"]])

    # Close to the target, there is no point in promising more than it takes to get there.
    score = scores[request["seat"] % len(scores)]
    if rules["target"] is not None and score == max(scores) and score < rules["target"]:
        tricks = min(tricks, (rules["target"] - score + 9) // 10)
    return max(1, min(tricks, len(hand)))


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


DECISIONS = {"draw": draw, "bid": bid, "play": play}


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


if __name__ == "__main__":
    main()
