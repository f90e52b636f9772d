"""Sets of cards as 64-bit words, in arrays."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.spades.deck import CODES, PLAIN_CARDS, SUIT_NUMBERS, SUITS
from arena.spades.layout import LAYOUTS

Array = NDArray[Any]


def _word(cards: Iterable[str]) -> int:
    return sum(1 << CODES[card] for card in cards)


# By action, so any that is no card has no bit.
BIT = np.array([1 << code for code in range(len(PLAIN_CARDS))] + [0] * 76, np.uint64)
SUIT = np.array([SUIT_NUMBERS[card] for card in PLAIN_CARDS], np.uint8)
SUIT_WORDS = np.array([_word(c for c in PLAIN_CARDS if c[1] == suit) for suit in SUITS], np.uint64)
BEATING = np.array([_word(LAYOUTS[4].beating[best]) for best in PLAIN_CARDS], np.uint64)
BEATS = np.array([card in LAYOUTS[4].beating[best] for best in PLAIN_CARDS for card in PLAIN_CARDS])

# For each byte, where its first, second and later bits are.
_NTH_BIT = np.array(
    [([n for n in range(8) if byte >> n & 1] + [0] * 8)[:8] for byte in range(256)], np.uint8
).reshape(-1)


def words_of(hands: Sequence[Sequence[str]], decks: int) -> list[list[int]]:
    """For each hand, the cards that it has at least once. With two decks, then twice."""
    counts = list(map(Counter, hands))
    return [[_word(c for c in each if each[c] > copy) for each in counts] for copy in range(decks)]


def unpacked(words: Array) -> Array:
    """With one more axis, of a 0 or a 1 for each card."""
    as_bytes = np.ascontiguousarray(words, "<u8")[..., None].view(np.uint8)
    flat = np.unpackbits(as_bytes.reshape(-1), bitorder="little")
    return flat.reshape(*words.shape, 64)[..., : len(PLAIN_CARDS)]


def any_bit(words: Array, dice: Array) -> Array:
    """One bit of each word, chosen by a number from 0 up to 1. It halves a word down to a byte."""
    wanted = (dice * np.bitwise_count(words)).astype(np.uint8)
    start = np.zeros(len(words), np.uint8)
    for width, half in ((32, np.uint32), (16, np.uint16), (8, np.uint8)):
        below = np.bitwise_count(words.astype(half))
        is_above = wanted >= below
        wanted -= below * is_above
        shift = is_above * np.uint8(width)
        words, start = (words >> shift).astype(half), start + shift
    found: Array = start + _NTH_BIT.take(words.astype(np.uint16) << 3 | wanted)
    return found.astype(np.intp)
