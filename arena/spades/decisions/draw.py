"""The two-player draw: keep the top card of the stock, or discard it and keep the next."""

from collections.abc import Mapping
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.rules import Rules


class Draw(Kind):
    tag = unit = "draw"
    codes = {"keep": 96, "discard": 97}
    is_rare = True

    def most(self, rules: Rules) -> int:
        return rules.layout.cards_each if self.is_asked(rules) else 0

    def is_asked(self, rules: Rules) -> bool:
        return rules.layout.drawn

    def number(self, request: Request) -> int:
        return len(request["hand"]) + 1

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        turn = 2 * len(request["hand"]) + (request["seat"] == request["dealer"])
        return next(iter(hand["draws"][turn:]), None)


DRAW = Draw()
