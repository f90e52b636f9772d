"""A started program and all that it starts: its pipes, its counts and its end.

A group can't outlive us. That takes no code of ours to run, so it holds after we are killed.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

# How stale a CPU time may be when a request is sent, if it is dear to read.
_CPU_TIME_KEEPS_S = 0.05


class Command(NamedTuple):
    """One that `is_attended` shares our terminal, and finds our keyboard by `ARENA_KEYBOARD`.
    `memory_mb` is the most that it may ask for, where the system `can_cap_memory`."""

    argv: list[str]
    env: dict[str, str]
    cwd: str
    passed: tuple[int, ...] = ()
    is_attended: bool = False
    memory_mb: int | None = None


class Process(NamedTuple):
    """A child's counts pass to `reaped_s` and `reaped_faults` when its parent waits for it. The
    time is in whole ticks, so only the page faults show that a brief child has been counted."""

    cpu_s: float
    reaped_s: float = 0
    faults: int = 0
    reaped_faults: int = 0


class Thread(NamedTuple):
    """`waited_s` is the time that it was ready and had no core, throttling included. A wait is
    added only once it is over, so one that `is_ready` may be in the middle of another."""

    ran_s: float = 0
    waited_s: float = 0
    is_ready: bool = False


# By their ids. There are no threads where the system does not count waits.
Counts = tuple[dict[int, Process], dict[int, Thread] | None]


class Group(ABC):
    """No read or write here ever blocks. The first three are attributes, so that they can be the
    system's own calls: a quick move costs nothing else."""

    write: Callable[[bytes], int | None]
    """Write to its input. Return how much was taken, or raise `BrokenPipeError`."""
    read: Callable[[int], bytes | None]
    """Read up to so much of its output. Return None if there is none yet, and b"" at its end."""
    poll: Callable[[int], object]
    """Wait up to so many milliseconds for its output or its log. True if either has news."""

    pid: int
    ids: tuple[int, ...]
    """Of the processes that we started for it."""
    their_ends: tuple[int, int, int]
    """The descriptors that the program gets as its input, output and log."""

    @abstractmethod
    def start(self, command: Command) -> None:
        """Start the program. Raise `OSError`."""

    @abstractmethod
    def receive(self, timeout_ms: int, size: int) -> list[tuple[bool, bytes]]:
        """Read once from each pipe that has news. Return whether it is the output, and its bytes.
        A pipe's end comes once, as b""."""

    @abstractmethod
    def read_log(self, size: int) -> bytes: ...

    @abstractmethod
    def has_output(self) -> bool: ...

    @abstractmethod
    def waits(self, to_write: bool) -> list[Callable[[], Awaitable[None]]]:
        """Return trio's waits for news in each open pipe, and perhaps for room to write."""

    @abstractmethod
    def close_input(self) -> None: ...

    @abstractmethod
    def exit_status(self) -> int | None:
        """Return None while the program runs. A signal is negative."""

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def resume(self) -> None: ...

    @abstractmethod
    def ask_to_end(self) -> None: ...

    @abstractmethod
    def kill(self) -> None: ...

    @abstractmethod
    def wait(self) -> None:
        """Wait for a group that has been killed."""

    @abstractmethod
    def counts(self, known: Iterable[int] = ()) -> Counts:
        """Read what it has used. `known` are the processes of the last reading."""

    def refresh(self, processes: dict[int, Process]) -> float:
        """Bring a reading's CPU times up to date. Return for how many seconds they will do."""
        processes.update(self.counts(processes)[0])
        return _CPU_TIME_KEEPS_S

    def cpu_seconds(self) -> float | None:
        """Return the CPU time of it all, or None if it has gone."""
        processes = self.counts()[0].values()
        return sum(each.cpu_s + each.reaped_s for each in processes) if processes else None

    @abstractmethod
    def resident_mb(self) -> float: ...
