"""The terms of play: what must be equal for games to be counted together."""

from msgspec import Struct

from arena.records.key import GameKey
from arena.spades.dealing import Deal, Deals
from arena.spades.layout import Layout
from arena.spades.rules import Rules


class Clock(Struct, frozen=True):
    move_ms: int = 1000
    bank_ms: int = 5000
    startup_ms: int = 10_000
    enforced: bool = True


class Terms(Struct, frozen=True):
    """In a panel, every entrant gets the same deals."""

    rules: Rules
    clock: Clock
    seed: str
    deals: tuple[Deal, ...] = ()
    is_panel: bool = False

    @property
    def layout(self) -> Layout:
        return self.rules.layout

    def first_deal(self, set_number: int) -> Deal | None:
        return self.deals[set_number] if set_number < len(self.deals) else None

    def deals_of(self, key: GameKey, first: Deal | None = None) -> Deals:
        name, number = key.panel_set_name if self.is_panel else key.set_name, key.set_number
        return Deals(self.seed, name, number, first or self.first_deal(number))
