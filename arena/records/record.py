"""A finished game, as it goes from a table to the store. Lists are by seat, or by team."""

from msgspec import Struct

from arena.records.fault import Fault
from arena.records.key import GameKey
from arena.records.tally import Tally
from arena.spades.scoring import End


class Timing(Struct, array_like=True):
    """The time that one seat took in a game.

    CPU time is read only once a sitting. So `cpu_us` covers `cpu_decisions` decisions, from this
    game and earlier ones.
    """

    decisions: int = 0
    total_us: int = 0
    worst_us: int = 0
    cpu_us: int = 0
    cpu_decisions: int = 0


class Trail(Struct, omit_defaults=True):
    """A seat's notes, time bank, log and values in one game.

    The keys number the seat's decisions in the game, from 1.
    """

    notes: dict[int, str] = {}
    banks: dict[int, int] = {}  # `bank_ms` from that decision on
    log: str = ""
    values: dict[int, bytes] = {}

    def __bool__(self) -> bool:
        return bool(self.notes or self.banks or self.log or self.values)


class GameRecord(Struct, array_like=True):
    """A finished game.

    Only a ladder's games have a `date`, which is a Unix time. Other games repeat exactly from their
    seed.

    The last two fields tell the run how its host is doing, and are not stored. `held_s` is how long
    the bots' moves were held up. `was_in_doubt` is whether the game had to be played again, after a
    timeout that may not have been the bot's fault.
    """

    id: int
    key: GameKey
    moves: bytes
    hands: int
    scores: list[int]
    places: list[int]
    end: End
    sandboxed: bool
    tallies: list[Tally]
    timings: list[Timing]
    trails: dict[int, Trail] = {}
    faults: list[Fault] = []
    date: int | None = None
    held_s: float = 0
    was_in_doubt: bool = False

    @property
    def forfeit(self) -> Fault | None:
        """The fault that ended the game."""
        return self.faults[-1] if self.end == "forfeit" and self.faults else None
