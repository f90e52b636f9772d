"""How many tricks to bid. 0 is nil."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.errors import IllegalMove
from arena.spades.layout import LAYOUTS
from arena.spades.rules import Rules

_MOST_CARDS = max(layout.cards_each for layout in LAYOUTS.values())


class Bid(Kind):
    tag = "bid"
    codes = {bid: 64 + bid for bid in range(_MOST_CARDS + 1)}
    stage = 3
    steps = {"bids": "Bid a number from `legal`. In `bids`, a seat that has not bid yet is null."}

    def default(self, request: Request) -> Move:
        """The lowest that is not a nil, if there is one."""
        return next(filter(None, request["legal"]), 0)

    def casual(self, request: Request) -> Move:
        share = len(request["hand"]) // len(request["bids"])
        return super().casual(request | {"legal": request["legal"][: share + 2]})

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        bid: int | None = hand["bids"][request["seat"]]
        return bid

    def heading(self, request: Request) -> str:
        return "The bids"

    def moment(self, request: Request) -> str:
        return f"in hand {request['hand_number']}, at its bid"

    def deed(self, request: Request, move: Move, gained: Iterable[str] | None) -> str:
        return f"bids {move or 'nil'}"

    def why_not(self, request: Request, move: object, holder: str = "it holds") -> str:
        quotes = ", not in quotes" if isinstance(move, str) else ""
        if _is_limited(request):
            return f"the house rules allow it only {_spans(request['legal'], '0')}{quotes}"
        return f"a bid is a whole number from 0 to {request['legal'][-1]}{quotes}"

    def why_not_asked(self, rules: Rules, seat: int, hand: int) -> str:
        return f"seat {seat} bid blind nil in hand {hand}. That choice is --blind"

    def prompt(self, request: Request) -> str:
        return f"Your bid ({_spans(request['legal'], 'nil')})?"

    def read(self, request: Request, typed: str) -> Move:
        legal = request["legal"]
        bids: dict[str, int] = {"nil": 0, "n": 0} | {str(bid): bid for bid in legal}
        if not typed and len(legal) == 1:
            return int(legal[0])
        if bids.get(typed) not in legal and _is_limited(request):
            raise IllegalMove(f"The house rules allow you only {_spans(legal, 'nil')}.")
        if bids.get(typed) not in legal:
            raise IllegalMove(f"A bid is nil, or a number of tricks from 1 to {legal[-1]}.")
        return bids[typed]


def _is_limited(request: Request) -> bool:
    return len(request["legal"]) <= len(request["hand"])


def _spans(legal: Sequence[int], nil: str) -> str:
    """The bids above nil are always one run."""
    tricks = [bid for bid in legal if bid]
    run = " to ".join(map(str, dict.fromkeys(tricks[:1] + tricks[-1:])))
    return ", or ".join(filter(None, [nil * (0 in legal), run]))
