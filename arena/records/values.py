"""What a bot says that its moves are worth, as it is stored: five bytes a move."""

import struct

from arena.spades.decisions import MOVE_CODES, MOVES

# By the move as text, since a JSON key can be nothing else.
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
