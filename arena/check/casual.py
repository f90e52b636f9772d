"""Moves for the seats that only keep a game going."""

from arena.spades.decisions import BID, BLIND, Move, Request, kind_of

# A casual player goes blind one time in this many.
_BLIND_ODDS = 4


def casual_move(request: Request) -> Move:
    """Choose by the request's seed alone. Bids stay near a fair share, so that a game can end."""
    kind, legal = kind_of(request), request["legal"]
    if kind is BLIND:
        return "look" if request["seed"] % _BLIND_ODDS else "blind_nil"
    if kind is BID:
        legal = legal[: len(request["hand"]) // len(request["bids"]) + 2]
    move: Move = legal[request["seed"] % len(legal)]
    return move
