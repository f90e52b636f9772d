"""The terms of play: what must be equal for games to be counted together."""

import hashlib

from msgspec import Struct

from arena.records.key import GameKey, casual_set_name
from arena.spades.dealing import Deal, Deals, Start
from arena.spades.layout import Layout
from arena.spades.rules import Rules


class Clock(Struct, frozen=True):
    move_ms: int = 1000
    bank_ms: int = 5000
    startup_ms: int = 10_000
    enforced: bool = True


class Terms(Struct, frozen=True):
    """The rules, clock and deals under which games are played.

    In a panel, every entrant gets the same deals. If there are `starts`, each set is a single hand
    that begins from one of them. In casual games a person has a seat, and the deals don't depend on
    who has the other seats.
    """

    rules: Rules
    clock: Clock
    seed: str
    deals: tuple[Deal, ...] = ()
    is_panel: bool = False
    starts: tuple[Start, ...] = ()
    is_casual: bool = False

    @property
    def layout(self) -> Layout:
        return self.rules.layout

    def first_deal(self, set_number: int) -> Deal | None:
        return self.deals[set_number] if set_number < len(self.deals) else None

    def start_number(self, key: GameKey) -> int:
        return int.from_bytes(hashlib.sha256(key.set_name.encode()).digest()[:8]) % len(self.starts)

    def deals_of(self, key: GameKey, first: Deal | None = None) -> Deals:
        name, number = key.panel_set_name if self.is_panel else key.set_name, key.set_number
        name = casual_set_name(number) if self.is_casual else name
        start = self.starts[self.start_number(key)] if self.starts else None
        return Deals(self.seed, name, number, first or self.first_deal(number), start=start)
