"""Secret, repeatable deals. Stored games are dealt again by this file, so it may never change
what a given seed yields.

HMAC-SHA-256 keys a SHAKE-256 stream, which gives each card a 64-bit sort key. Nothing here
depends on Python's `random`, whose shuffle may change between versions.
"""

import hashlib
import hmac
import struct
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from arena.spades.layout import Layout


class Deal(NamedTuple):
    """A dealer and the cards' codes, in the order in which they are dealt.

    Seat 0's hand comes first, then seat 1's, and so on. With two players, `cards` is the stock, top
    card first.
    """

    dealer: int
    cards: bytes


class Start(NamedTuple):
    """The state of a game before one of its hands."""

    hand_number: int
    scores: tuple[int, ...]
    bags: tuple[int, ...]


@dataclass(frozen=True)
class Deals:
    """The deals of one set.

    `first`, if given, replaces the first hand's shuffle. If there is a `start`, only that one hand
    is played.
    """

    seed: str
    set_name: str
    set_number: int
    first: Deal | None = None
    start: Start | None = field(default=None, kw_only=True)

    def deal(self, layout: Layout, hand_number: int) -> Deal:
        if self.first and hand_number == 1:
            return self.first
        first_dealer = self.first.dealer if self.first else self.set_number
        deck = layout.deck
        keys = struct.unpack(f"<{len(deck)}Q", self.stream("deal", hand_number, 8 * len(deck)))
        order = bytes(sorted(range(len(deck)), key=keys.__getitem__))
        return Deal(
            (first_dealer + hand_number - 1) % layout.players, order.translate(deck.ljust(256))
        )

    def stream(self, purpose: str, hand_number: int, size: int) -> bytes:
        """Return `size` random bytes. Each purpose has its own key, so none reveals another's."""
        message = f"{purpose}/{self.set_name}/{hand_number}"
        keyed = _keyed_by(self.seed).copy()
        keyed.update(message.encode())
        return hashlib.shake_256(keyed.digest()).digest(size)


@lru_cache(maxsize=4)
def _keyed_by(seed: str) -> hmac.HMAC:
    """Return an HMAC keyed by the seed. Callers copy it, which is quicker than keying another."""
    return hmac.new(seed.encode(), digestmod="sha256")
