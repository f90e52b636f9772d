"""The values that a bot gives its moves, and their stored form of five bytes a move."""

import struct

from arena.spades.decisions import MOVE_CODES, MOVES

# The key is the move as text, since JSON has no other kind of key.
Values = dict[str, float]
# What a judge expects after each move, such as the chance that a nil is made. It is not stored.
Outcomes = dict[str, dict[str, float]]

LARGEST = 1e30
_ENTRY = struct.Struct("<Bf")
_CODES = {str(move): code for move, code in MOVE_CODES.items()}


def packed(values: Values) -> bytes:
    return b"".join(_ENTRY.pack(_CODES[move], value) for move, value in values.items())


def unpacked(data: bytes) -> Values:
    return {str(MOVES[code]): float(f"{value:.6g}") for code, value in _ENTRY.iter_unpack(data)}


def are_chances(values: Values) -> bool:
    return all(0 <= value <= 1 for value in values.values())
