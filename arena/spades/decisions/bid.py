"""The decision of how many tricks to bid. 0 is nil."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.layout import LAYOUTS

_MOST_CARDS = max(layout.cards_each for layout in LAYOUTS.values())


class Bid(Kind):
    tag = "bid"
    codes = {bid: 64 + bid for bid in range(_MOST_CARDS + 1)}

    def default(self, request: Request) -> Move:
        """Return the lowest bid that is not a nil, if there is one."""
        return next(filter(None, request["legal"]), 0)

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        bid: int | None = hand["bids"][request["seat"]]
        return bid

    def moment(self, request: Request) -> str:
        return f"in hand {request['hand_number']}, at its bid"

    def why_not(self, request: Request, move: object, holder: str = "it holds") -> str:
        quotes = ", not in quotes" if isinstance(move, str) else ""
        if is_limited(request):
            return f"the house rules allow it only {spans(request['legal'], '0')}{quotes}"
        return f"a bid is a whole number from 0 to {request['legal'][-1]}{quotes}"


def is_limited(request: Request) -> bool:
    return len(request["legal"]) <= len(request["hand"])


def spans(legal: Sequence[int], nil: str) -> str:
    """Write the legal bids as in "nil, or 4 to 13". The bids above nil never have a gap."""
    tricks = [bid for bid in legal if bid]
    run = " to ".join(map(str, dict.fromkeys(tricks[:1] + tricks[-1:])))
    return ", or ".join(filter(None, [nil if 0 in legal else "", run]))


BID = Bid()
