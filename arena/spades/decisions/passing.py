"""The decision of which card to pass to a partner, after a nil."""

from collections.abc import Mapping
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.deck import CODES
from arena.spades.rules import Rules


class Pass(Kind):
    tag = unit = "pass"
    codes = CODES
    is_rare = True

    def most(self, rules: Rules) -> int:
        return max(rules.nil_pass or 0, rules.blind_nil_pass or 0)

    def is_asked(self, rules: Rules) -> bool:
        return self.most(rules) > 0

    def number(self, request: Request) -> int:
        return len(request["passed"]) + 1

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        passed = dict(enumerate(hand["passed"])).get(request["seat"], [])
        return next(iter(passed[len(request["passed"]) :]), None)

    def why_not(self, request: Request, move: object, holder: str = "it holds") -> str:
        return f"{holder} only {' '.join(request['hand'])}"


PASS = Pass()
