"""With two players: keep the top card of the stock, or discard it and keep the next."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.rules import Rules


class Draw(Kind):
    tag = flag = "draw"
    flag_help = "This draw of the seat, with two players."
    codes = {"keep": 96, "discard": 97}
    stage, is_numbered, is_rare = 1, True, True
    steps = {"draws": 'Two players draw their hands. Answer each `draw` with "keep" or "discard".'}
    words = {
        **dict.fromkeys(("keep", "k", "yes", "y"), "keep"),
        **dict.fromkeys(("discard", "d", "no", "n"), "discard"),
    }

    def most(self, rules: Rules) -> int:
        return rules.layout.cards_each * self.is_asked(rules)

    def is_asked(self, rules: Rules) -> bool:
        return rules.layout.drawn

    def number(self, request: Request) -> int:
        return len(request["hand"]) + 1

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        turn = 2 * len(request["hand"]) + (request["seat"] == request["dealer"])
        return next(iter(hand["draws"][turn:]), None)

    def deed(self, request: Request, move: Move, gained: Iterable[str] | None) -> str:
        if gained is None:
            return "draws"
        card = request["card"]
        return f"keeps {card}" if move == "keep" else f"discards {card} and takes {''.join(gained)}"

    def why_not_asked(self, rules: Rules, seat: int, hand: int) -> str:
        if not self.is_asked(rules):
            return "only two players draw their hands"
        return super().why_not_asked(rules, seat, hand)

    def prompt(self, request: Request) -> str:
        return "Keep it, or discard it and take the next unseen? (keep/discard)"
