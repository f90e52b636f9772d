"""Each kind of decision, described once. A new kind is a file with a `Kind` in it, a line here,
its rule in `state.py` and `view.py`, and its message in `protocol`."""

from arena.spades.decisions.bid import Bid
from arena.spades.decisions.blind import Blind
from arena.spades.decisions.draw import Draw
from arena.spades.decisions.kind import Kind, Move, Request
from arena.spades.decisions.passing import Pass
from arena.spades.decisions.play import Play

__all__ = ["BID", "BLIND", "DRAW", "KINDS", "MOVES", "MOVE_CODES", "PASS", "PLAY", "Kind", "Move",
           "Request", "kind_of", "moment"]  # fmt: skip

BLIND, BID, PLAY, DRAW, PASS = Blind(), Bid(), Play(), Draw(), Pass()
# The bots' seeds are dealt in this order, so a new kind goes last.
KINDS: dict[str, Kind] = {kind.tag: kind for kind in (BLIND, BID, PLAY, DRAW, PASS)}

MOVE_CODES = {move: code for kind in KINDS.values() for move, code in kind.codes.items()}
MOVES = {code: move for move, code in MOVE_CODES.items()}


def kind_of(request: Request) -> Kind:
    """A request that is no part of a hand, as `hello` is, gets the plain `Kind`."""
    return KINDS.get(request["type"]) or Kind()


def moment(request: Request) -> str:
    """When a decision is made, such as "in hand 3, trick 5"."""
    return kind_of(request).moment(request)
