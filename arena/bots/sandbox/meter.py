"""Readings of one running program and of the cores that it runs on, for a `Stopwatch`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from arena.bots.sandbox import host, linux_host, linux_threads
from arena.bots.sandbox.linux_threads import Process, Thread

# How stale the counts may be when a request is sent. Keeping them so takes a thousandth of the
# time, where reading them for every request would take ten times as long as an instant move.
_CPU_TIME_KEEPS_S, _READING_KEEPS_S = 0.01, 1.0
# Through psutil, a CPU time costs ten times as much to read.
_PORTABLE_CPU_TIME_KEEPS_S = 0.05


class Reading(NamedTuple):
    """It was begun `at` a time by the monotonic clock, and `took_s`. There are no `threads` where
    the system does not count waits. `idle_s` is the sum over the program's cores, and `stolen_s`
    the mean. `our_wait_s` is how long the reader itself has waited for a core."""

    at: float
    processes: dict[int, Process]
    threads: dict[int, Thread] | None
    idle_s: float = 0
    stolen_s: float = 0
    throttlings: int = 0
    our_wait_s: float = 0
    took_s: float = 0


class Meter:
    """`cores` is how many the program can keep busy. One that `hides_children` has had a child
    end uncounted, so nobody knows how much of its waiting is its own doing."""

    def __init__(self, group: int, pid: int) -> None:
        self.pid = pid
        self.hides_children = False
        self._group = group
        self._core_ids, self._quotas = host.our_cores(), linux_host.quotas()
        self.cores = max(1.0, min([len(self._core_ids), *self._quotas.values()]))
        self._counts_waits = linux_threads.counts_waits()
        self._reaped_faults = 0
        self._has_forked = False
        self.last = Reading(0, {}, None)
        self.read()

    def read(self) -> Reading:
        at, our_wait_s = _now_and_our_wait_s() if self._counts_waits else (monotonic(), 0)
        cores = [times for core, times in host.core_times().items() if core in self._core_ids]
        processes, threads = self._walk() if self._counts_waits else (self._ask_psutil(), None)
        reaped_faults = sum(each.reaped_faults for each in processes.values())
        self._has_forked, self._reaped_faults = reaped_faults != self._reaped_faults, reaped_faults
        self.last = Reading(
            at, processes, threads,
            idle_s=sum(each.idle_s for each in cores),
            stolen_s=sum(each.stolen_s for each in cores) / len(self._core_ids),
            throttlings=linux_host.throttlings(self._quotas),
            our_wait_s=our_wait_s,
            took_s=monotonic() - at,
        )  # fmt: skip
        return self.last

    def refresh(self) -> float:
        """Bring the CPU times in `last` up to date. Return when that is next due."""
        now, processes = monotonic(), self.last.processes
        if self._has_forked or now > self.last.at + _READING_KEEPS_S:
            self.read()
        elif self._counts_waits:
            for pid, each in processes.items():
                with suppress(ProcessLookupError):
                    processes[pid] = Process(linux_threads.own_seconds(pid), *each[1:])
        else:
            processes.update(_times_of(list(processes)))
        return now + (_CPU_TIME_KEEPS_S if self._counts_waits else _PORTABLE_CPU_TIME_KEEPS_S)

    def _walk(self) -> tuple[dict[int, Process], dict[int, Thread]]:
        (tree := linux_threads.Tree()).add(self.pid)
        # A process whose parent has exited is no longer in the tree, but is still in the group.
        for pid in self._in_group([*self.last.processes, *linux_threads.our_children()]):
            tree.add(pid)
        return tree.processes, tree.threads

    def _ask_psutil(self) -> dict[int, Process]:
        import psutil

        return dict(_times_of({self.pid, *self._in_group(psutil.pids())}))

    def _in_group(self, pids: Iterable[int]) -> Iterator[int]:
        for pid in pids:
            with suppress(*linux_threads.GONE):
                if pid and pid != self._group and os.getpgid(pid) == self._group:
                    yield pid


def _now_and_our_wait_s() -> tuple[float, float]:
    """Return both as of one moment. We may lose the core between reading them."""
    while True:
        waited_s, now = linux_threads.our_wait_s(), monotonic()
        if linux_threads.our_wait_s() == waited_s:
            return now, waited_s


def _times_of(pids: Iterable[int]) -> Iterator[tuple[int, Process]]:
    import psutil

    for pid in pids:
        with suppress(psutil.Error):
            own = psutil.Process(pid).cpu_times()
            yield pid, Process(own.user + own.system, own.children_user + own.children_system)
