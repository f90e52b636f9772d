"""The joint between the runner and whatever plays its games."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from arena.records.key import Pairing
from arena.records.record import GameRecord
from arena.records.terms import Terms
from arena.spades.dealing import Deal


class Tls(Struct, frozen=True):
    ca_file: str
    cert: str
    key: str


class Hosting(Struct, frozen=True):
    """The settings for where a run's games are played. They change no result.

    `cluster` is a Dask scheduler's address. Without one, the games are played on this machine.
    """

    jobs: int | None = None
    pin: bool = True
    trace: bool = False
    cluster: str | None = None
    tls: Tls | None = None


class Fixture(Struct, frozen=True, array_like=True):
    """A game of a sitting. `deal` is its line of the tournament's `deals`."""

    id: int
    set_number: int
    deal: Deal | None = None


class Sitting(Struct, frozen=True):
    """Games with one seating, each on different deals, for one group of warm processes.

    A set's other rotations go to other sittings, so no process meets a deal twice. `terms` has no
    `deals`: each fixture carries its own. `bots` are names, by seat. `awaited` names the bots that
    this `table` will need again, soonest first, and so may keep warm.
    """

    pairing: Pairing
    rotation: int
    bots: tuple[str, ...]
    fixtures: tuple[Fixture, ...]
    terms: Terms
    faults_allowed: int
    seconds: float
    table: int = 0
    awaited: tuple[str, ...] = ()


# A sitting may last this many times its bots' loading time, so slow loaders get a longer one.
LOADINGS_PER_SITTING = 10


def sitting_seconds(tables: int) -> float:
    """Return how long a sitting should last.

    It is short, so that a lost sitting costs little and no worker holds games that an idle one
    could play. On a large cluster it is long enough that no more than 50 end each second.
    """
    return max(2.0, tables / 50)


Deliver = Callable[[list[GameRecord]], None]


class WorkerLost(Exception):
    """The error raised when a worker dies. Games that it had not delivered can be played again."""


class Executor(Protocol):
    @property
    def capacity(self) -> int:
        """The number of sittings that may run at once. It can change."""

    async def play(self, sitting: Sitting, deliver: Deliver) -> None:
        """Stream the records of the first fixtures, as many as fit the sitting's time."""
