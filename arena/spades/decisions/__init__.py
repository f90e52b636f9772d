"""The kinds of decision that a seat is given, with what the rules need to know of each.

How a decision is worded for people is in `arena/views/decisions.py`.
"""

from arena.spades.decisions.bid import BID
from arena.spades.decisions.blind import BLIND
from arena.spades.decisions.draw import DRAW
from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.decisions.passing import PASS
from arena.spades.decisions.play import PLAY

__all__ = ["BID", "BLIND", "DRAW", "KINDS", "MOVES", "MOVE_CODES", "PASS", "PLAY", "Kind", "Move",
           "Request", "kind_of", "moment"]  # fmt: skip

# The bots' seeds are dealt in this order, so a new kind goes last.
KINDS: dict[str, Kind] = {kind.tag: kind for kind in (BLIND, BID, PLAY, DRAW, PASS)}

MOVE_CODES = {move: code for kind in KINDS.values() for move, code in kind.codes.items()}
MOVES = {code: move for move, code in MOVE_CODES.items()}


def kind_of(request: Request) -> Kind:
    """Return a request's kind. A request outside a hand, such as `hello`, gets a bare `Kind`."""
    return KINDS.get(request["type"]) or Kind()


def moment(request: Request) -> str:
    """Say when a decision is made, such as "in hand 3, trick 5"."""
    return kind_of(request).moment(request)
