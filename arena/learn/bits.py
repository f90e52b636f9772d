"""Sets of cards as 64-bit words, in arrays. A card's bit is its place in the sorted deck, which is
also its action."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.spades.deck import CARDS, PLAIN_CARDS, SUIT_NUMBERS, SUITS
from arena.spades.layout import Layout

Array = NDArray[Any]

# The bit for each action. An action that is not a card has none.
BIT = np.array([1 << place for place in range(len(PLAIN_CARDS))] + [0] * 76, np.uint64)

# For each byte, where its first, second and later bits are.
_NTH_BIT = np.array(
    [([n for n in range(8) if byte >> n & 1] + [0] * 8)[:8] for byte in range(256)], np.uint8
).reshape(-1)


class Deck:
    """Tables for one deck, by the cards' places. `copies` is how many it has of each card."""

    def __init__(self, layout: Layout) -> None:
        self.order, self.cards = layout.order, tuple(layout.order)
        self.copies = len(layout.deck) // len(set(layout.deck))
        self.place_of_code = np.array([layout.order.get(card, 0) for card in CARDS], np.uint8)
        self.suit = np.array([SUIT_NUMBERS[card] for card in self.cards], np.uint8)
        suits = ([card for card in self.cards if card[1] == suit] for suit in SUITS)
        self.suit_words = np.array(list(map(self._word, suits)), np.uint64)
        self.beating = np.array([self._word(layout.beating[c]) for c in self.cards], np.uint64)
        self.beats = np.array(
            [c in layout.beating[best] for best in self.cards for c in self.cards]
        )

    def words_of(self, hands: Sequence[Sequence[str]]) -> list[list[int]]:
        """Return a word for each hand, of the cards that it holds at least once.

        With two decks, a second list has the cards that each hand holds twice.
        """
        counts = list(map(Counter, hands))
        return [
            [self._word(card for card in each if each[card] > copy) for each in counts]
            for copy in range(self.copies)
        ]

    def packed(self, places: Array) -> Array:
        """Pack hands into words. Their cards lie along the last axis, and the result is by copy."""
        cards = BIT.take(places)
        once = np.bitwise_or.reduce(cards, -1)
        return np.stack([once, cards.sum(-1) - once] if self.copies > 1 else [once])

    def _word(self, cards: Iterable[str]) -> int:
        return sum(1 << self.order[card] for card in cards)


deck_of = cache(Deck)


def put(words: Array, at: Array, bit: Array) -> None:
    """Add a card to one hand of each row.

    The first axis of `words` is the copy, and `at` is a flat index into the other axes.
    """
    once, *twice = words.reshape(len(words), -1)
    if twice:
        twice[0][at] |= once[at] & bit
    once[at] |= bit


def take(words: Array, at: Array, bit: Array) -> None:
    """Take a card out of one hand of each row, as `put` adds one."""
    once, *twice = words.reshape(len(words), -1)
    if twice:
        second = twice[0][at] & bit
        twice[0][at] ^= second
        bit = bit ^ second
    once[at] ^= bit


def unpacked(words: Array) -> Array:
    """Return the words with one more axis, of a 0 or a 1 for each card."""
    as_bytes = np.ascontiguousarray(words, "<u8")[..., None].view(np.uint8)
    flat = np.unpackbits(as_bytes.reshape(-1), bitorder="little")
    return flat.reshape(*words.shape, 64)[..., : len(PLAIN_CARDS)]


def any_bit(words: Array, dice: Array) -> Array:
    """Return the place of one set bit of each word, chosen by a number from 0 up to 1.

    It halves each word until one byte is left, and then looks that up.
    """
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
