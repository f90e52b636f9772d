"""A started program and all that it starts: its pipes, its counts and its end.

A group can't outlive us. That takes no code of ours to run, so it holds after we are killed.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

# How stale a CPU time may be when a request is sent, where reading it is slow.
_CPU_TIME_KEEPS_S = 0.05


class Command(NamedTuple):
    """A program to start, with its environment and working folder.

    If it `is_attended`, it shares our terminal and finds our keyboard by `ARENA_KEYBOARD`.
    `memory_mb` is the most that it may ask for, where the system `can_cap_memory`.
    """

    argv: list[str]
    env: dict[str, str]
    cwd: str
    passed: tuple[int, ...] = ()
    is_attended: bool = False
    memory_mb: int | None = None


class Process(NamedTuple):
    """The CPU time and page faults that a process has used.

    A child's counts pass to `reaped_s` and `reaped_faults` when its parent waits for it. That time
    is in whole ticks, so only the page faults show that a brief child has been counted.
    """

    cpu_s: float
    reaped_s: float = 0
    faults: int = 0
    reaped_faults: int = 0


class Thread(NamedTuple):
    """The time that a thread has spent running, and waiting to run.

    `waited_s` is the time that it was ready and had no core, throttling included. A wait is added
    only once it is over, so a thread that `is_ready` may be in the middle of another wait.
    """

    ran_s: float = 0
    waited_s: float = 0
    is_ready: bool = False


# Processes and threads by their ids. The threads are None where the system does not count waits.
Counts = tuple[dict[int, Process], dict[int, Thread] | None]


class Group(ABC):
    """A running program, with every process that it starts. No read or write here ever blocks.

    `write`, `read` and `poll` are attributes so that they can be the system's own calls, with no
    wrapper to slow a quick move.
    """

    write: Callable[[bytes], int | None]
    """Write to the program's input. Return how many bytes it took, or raise `BrokenPipeError`."""
    read: Callable[[int], bytes | None]
    """Read up to this many bytes of output. Return None if there is none yet, or b"" at its end."""
    poll: Callable[[int], object]
    """Wait up to this many milliseconds for the output or the log. True if either can be read."""

    pid: int
    ids: tuple[int, ...]
    """The ids of the processes that we started for this group."""
    their_ends: tuple[int, int, int]
    """The descriptors that the program gets as its input, output and log."""

    @abstractmethod
    def start(self, command: Command) -> None:
        """Start the program. Raises `OSError`."""

    @abstractmethod
    def receive(self, timeout_ms: int, size: int) -> list[tuple[bool, bytes]]:
        """Read once from each pipe that is ready.

        Returns a pair for each: whether that pipe is the output, and the bytes read. A pipe's end
        is reported once, as b"".
        """

    @abstractmethod
    def read_log(self, size: int) -> bytes: ...

    @abstractmethod
    def has_output(self) -> bool: ...

    @abstractmethod
    def waits(self, to_write: bool) -> list[Callable[[], Awaitable[None]]]:
        """Return trio functions that wait until an open pipe can be read. With `to_write`, one more
        waits until the input has room."""

    @abstractmethod
    def close_input(self) -> None: ...

    @abstractmethod
    def exit_status(self) -> int | None:
        """Return the exit status, or None while the program runs. A signal is negative."""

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
        """Return each process's and thread's counts. `known` are the last reading's processes."""

    def refresh(self, processes: dict[int, Process]) -> float:
        """Bring a reading's CPU times up to date. Return for how many seconds they stay usable."""
        processes.update(self.counts(processes)[0])
        return _CPU_TIME_KEEPS_S

    def cpu_seconds(self) -> float | None:
        """Return the CPU time of the whole group, or None if it has gone."""
        processes = self.counts()[0].values()
        return sum(process.cpu_s + process.reaped_s for process in processes) if processes else None

    @abstractmethod
    def resident_mb(self) -> float: ...
