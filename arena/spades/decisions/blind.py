"""Whether to bid nil without seeing the hand."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.rules import Rules

# A casual player goes blind one time in this many.
_ODDS = 4


class Blind(Kind):
    tag = flag = "blind"
    flag_help = "The seat's choice of whether to bid blind nil."
    codes = {"look": 98, "blind_nil": 99}
    stage, is_rare = 2, True
    steps = {
        "chooses whether to bid blind": (
            'These rules have blind nil. A `blind` request has no `hand`; "look" declines it.'
        )
    }
    words = {
        **dict.fromkeys(("look", "l"), "look"),
        **dict.fromkeys(("blind", "b", "blind nil", "blind_nil", "nil"), "blind_nil"),
    }

    def is_asked(self, rules: Rules) -> bool:
        return rules.blind_nil is not None

    def casual(self, request: Request) -> Move:
        return "look" if request["seed"] % _ODDS else "blind_nil"

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move:
        return "blind_nil" if request["seat"] in hand["blind"] else "look"

    def round(self, request: Request) -> str:
        return "blind" if _comes_before_a_draw(request) else "bid"

    def heading(self, request: Request) -> str:
        return "Before the draw" if _comes_before_a_draw(request) else "The bids"

    def moment(self, request: Request) -> str:
        return f"in hand {request['hand_number']}, at the blind choice"

    def deed(self, request: Request, move: Move, gained: Iterable[str] | None) -> str:
        if move == "blind_nil":
            return "bids blind nil"
        return "does not bid blind" if _comes_before_a_draw(request) else "looks at the hand"

    def why_not_asked(self, rules: Rules, seat: int, hand: int) -> str:
        return f"seat {seat} was not offered a blind nil in hand {hand}"

    def prompt(self, request: Request) -> str:
        return "Look at your cards, or bid blind nil? (look/blind)"


def _comes_before_a_draw(request: Request) -> bool:
    return len(request["bids"]) == 2
