"""Which card to pass to a partner, after a nil."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.decisions.play import read_a_card
from arena.spades.deck import CODES
from arena.spades.rules import Rules


class Pass(Kind):
    tag = flag = "pass"
    flag_help = "This card of those that the seat passes."
    codes = CODES
    stage, is_numbered, is_rare = 4, True, True
    steps = {"passes": "Answer each `pass` with one card of `legal`, which goes to your partner."}

    @property
    def plural(self) -> str:
        return "passing"

    def most(self, rules: Rules) -> int:
        return max(rules.nil_pass or 0, rules.blind_nil_pass or 0)

    def is_asked(self, rules: Rules) -> bool:
        return self.most(rules) > 0

    def number(self, request: Request) -> int:
        return len(request["passed"]) + 1

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        passed = dict(enumerate(hand["passed"])).get(request["seat"], [])
        return next(iter(passed[len(request["passed"]) :]), None)

    def deed(self, request: Request, move: Move, gained: Iterable[str] | None) -> str:
        return f"passes {'a card' if gained is None else move}"

    def why_not(self, request: Request, move: object, holder: str = "it holds") -> str:
        return f"{holder} only {' '.join(request['hand'])}"

    def why_not_asked(self, rules: Rules, seat: int, hand: int) -> str:
        return f"seat {seat} passed no such card in hand {hand}"

    def prompt(self, request: Request) -> str:
        return f"Card {self.number(request)} of {request['count']} to pass to your partner?"

    def read(self, request: Request, typed: str) -> Move:
        return read_a_card(self, request, typed, "pass")
