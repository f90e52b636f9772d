"""The decision of whether to bid nil without seeing the hand."""

from collections.abc import Mapping
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.rules import Rules


class Blind(Kind):
    tag = "blind"
    codes = {"look": 98, "blind_nil": 99}
    is_rare = True

    def is_asked(self, rules: Rules) -> bool:
        return rules.blind_nil is not None

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move:
        return "blind_nil" if request["seat"] in hand["blind"] else "look"

    def moment(self, request: Request) -> str:
        return f"in hand {request['hand_number']}, at the blind choice"


BLIND = Blind()
