"""The decision of which card to play."""

from collections.abc import Mapping
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request, choices_of
from arena.spades.deck import CODES, SUIT_NAMES, read_card
from arena.spades.rules import Rules


class Play(Kind):
    tag, unit = "play", "trick"
    codes = CODES

    def most(self, rules: Rules) -> int:
        return rules.layout.cards_each

    def number(self, request: Request) -> int:
        return len(request["tricks"]) + 1

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        turn = len(request["tricks"]) * len(request["bids"]) + len(request["trick"]["cards"])
        return next(iter(hand["plays"][turn:]), None)

    def why_not(self, request: Request, move: object, holder: str = "it holds") -> str:
        hand, legal, table = request["hand"], request["legal"], request["trick"]["cards"]
        if not (isinstance(move, str) and move in CODES):
            meant = read_card(move) if isinstance(move, str) else None
            spelling = f'that card is spelt "{meant}"' if meant else 'a card is text, such as "TH"'
            return f"{spelling}: rank then suit, in capitals. It may play {choices_of(request)}"
        if move not in hand:
            return f"{holder} no such card, only {' '.join(hand)}"
        if table:
            return f"{SUIT_NAMES[table[0][1]]} were led and {holder} {' '.join(legal)}"
        return f"no spade has been played yet and {holder} other suits: {' '.join(legal)}"


PLAY = Play()
