"""Moves at one byte each. These codes are on disk, so they may never change."""

from arena.spades.deck import CODES
from protocol.messages import Move

_FIRST_BID = 64
_MOST_CARDS = 17

MOVE_CODES: dict[Move, int] = {
    **{card: code for card, code in CODES.items()},  # noqa: C416 - widens the key's type
    **{bid: _FIRST_BID + bid for bid in range(_MOST_CARDS + 1)},
    "keep": 96,
    "discard": 97,
    "look": 98,
    "blind_nil": 99,
}
MOVES = {code: move for move, code in MOVE_CODES.items()}
