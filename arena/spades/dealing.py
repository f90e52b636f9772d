"""Secret, repeatable deals. Stored games are dealt again by this file, so it may never change
what a given seed yields.

HMAC-SHA-256 keys a SHAKE-256 stream, which gives each card a 64-bit sort key. Nothing here
depends on Python's `random`, whose shuffle may change between versions.
"""

import hashlib
import hmac
import struct

from msgspec import Struct

from arena.spades.layout import Layout


class Deal(Struct, frozen=True, array_like=True):
    """Card codes in dealt order: seat 0's hand, then seat 1's; or the stock, top card first."""

    dealer: int
    cards: bytes


class Deals(Struct, frozen=True):
    """The deals of one duplicate set. `first` stands in for the first shuffle."""

    seed: str
    set_name: str
    set_number: int
    first: Deal | None = None

    def deal(self, layout: Layout, hand_number: int) -> Deal:
        if self.first and hand_number == 1:
            return self.first
        first_dealer = self.first.dealer if self.first else self.set_number
        deck = layout.deck
        keys = struct.unpack(f"<{len(deck)}Q", self._stream("deal", hand_number, 8 * len(deck)))
        order = bytes(sorted(range(len(deck)), key=keys.__getitem__))
        return Deal(
            (first_dealer + hand_number - 1) % layout.players, order.translate(deck.ljust(256))
        )

    def dice(self, hand_number: int, count: int) -> tuple[int, ...]:
        """Seeds for the bots. They come from another key than the cards, so betray none."""
        stream = bytearray(self._stream("dice", hand_number, 4 * count))
        stream[3::4] = stream[3::4].translate(_WITHOUT_TOP_BIT)
        return struct.unpack(f"<{count}I", stream)

    def _stream(self, purpose: str, hand_number: int, size: int) -> bytes:
        message = f"{purpose}/{self.set_name}/{hand_number}"
        key = hmac.digest(self.seed.encode(), message.encode(), "sha256")
        return hashlib.shake_256(key).digest(size)


_WITHOUT_TOP_BIT = bytes(range(128)) * 2
