"""Readings of one running program and of the cores that it runs on, for a `Stopwatch`."""

from typing import NamedTuple

from arena.system import monotonic, system
from arena.system.group import Group, Process, Thread

# How stale a whole reading may be when a request is sent.
_READING_KEEPS_S = 1.0


class Reading(NamedTuple):
    """The counts of a program and its cores at one moment.

    The reading began `at` a time by the monotonic clock, and `took_s` to make. `threads` is None
    where the system does not count waits. `idle_s` is the sum over the program's cores, and
    `stolen_s` the mean. `our_wait_s` is how long the reader itself has waited for a core.
    """

    at: float
    processes: dict[int, Process]
    threads: dict[int, Thread] | None
    idle_s: float = 0
    stolen_s: float = 0
    throttlings: int = 0
    our_wait_s: float = 0
    took_s: float = 0


class Meter:
    """The source of one program's readings.

    `cores` is how many the program can keep busy. `hides_children` is set once a child has ended
    uncounted, after which nobody knows how much of the program's waiting is its own doing.
    """

    def __init__(self, group: Group) -> None:
        self.pid = group.pid
        self.hides_children = False
        self._group = group
        self._core_ids, self._quotas = system.our_cores(), system.quotas()
        self.cores = max(1.0, min([len(self._core_ids), *self._quotas.values()]))
        self._reaped_faults = 0
        self._has_forked = False
        self.last = Reading(0, {}, None)
        self.read()

    def read(self) -> Reading:
        at, our_wait_s = system.now_and_our_wait_s()
        cores = [times for core, times in system.core_times().items() if core in self._core_ids]
        processes, threads = self._group.counts(self.last.processes)
        reaped_faults = sum(process.reaped_faults for process in processes.values())
        self._has_forked, self._reaped_faults = reaped_faults != self._reaped_faults, reaped_faults
        self.last = Reading(
            at, processes, threads,
            idle_s=sum(core.idle_s for core in cores),
            stolen_s=sum(core.stolen_s for core in cores) / len(self._core_ids),
            throttlings=system.throttlings(self._quotas),
            our_wait_s=our_wait_s,
            took_s=monotonic() - at,
        )  # fmt: skip
        return self.last

    def refresh(self) -> float:
        """Bring the CPU times in `last` up to date. Return when that is next due."""
        now = monotonic()
        if self._has_forked or now > self.last.at + _READING_KEEPS_S:
            self.read()
        return now + self._group.refresh(self.last.processes)
