"""Linux's counts of how long a process and its descendants have run, and waited for a core."""

import os
import time
from contextlib import suppress
from functools import cache

from arena.system.group import Process, Thread
from arena.system.linux_host import TICK_S, read

# Whatever else goes wrong in reading /proc is the host's trouble, and must not be billed.
GONE = (FileNotFoundError, ProcessLookupError, PermissionError)


class Tree:
    """Processes and threads, by their ids."""

    def __init__(self) -> None:
        self.processes: dict[int, Process] = {}
        self.threads: dict[int, Thread] = {}

    def add(self, pid: int) -> None:
        """Add a process and its descendants, unless it has gone."""
        if pid in self.processes:
            return
        with suppress(*GONE):
            # A child may be reaped while we read. Its time must not count twice, so reaped time is
            # read before the children. Its faults must not be missed, so they are read after.
            before = _stat(f"/proc/{pid}")
            for thread in os.listdir(f"/proc/{pid}/task"):
                with suppress(*GONE):
                    self._add_thread(f"/proc/{pid}/task/{thread}", int(thread))
            after = _stat(f"/proc/{pid}")
            reaped_s = (int(before[13]) + int(before[14])) * TICK_S
            self.processes[pid] = Process(own_seconds(pid), reaped_s, int(after[7]), int(after[8]))

    def _add_thread(self, folder: str, number: int) -> None:
        # The state comes first, so that a wait which ends between the two reads shows in one.
        is_ready = _stat(folder)[0] == b"R"
        if counts_waits():
            ran, waited, _ = read(f"{folder}/schedstat").split()
            self.threads[number] = Thread(int(ran) / 1e9, int(waited) / 1e9, is_ready)
        for child in read(f"{folder}/children").split():
            self.add(int(child))


def _stat(folder: str) -> list[bytes]:
    return read(f"{folder}/stat").rpartition(b")")[2].split(maxsplit=15)


def own_seconds(pid: int) -> float:
    """Return the CPU time of every thread that a process has had. Raises `ProcessLookupError`."""
    try:
        # What clock_getcpuclockid(3) gives. It counts nanoseconds, where `stat` counts ticks.
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        raise ProcessLookupError from None


def cpu_seconds(pid: int) -> float | None:
    """Return the CPU time of a process and all that it has started, if the system tells."""
    tree = Tree()
    tree.add(pid)
    return sum(p.cpu_s + p.reaped_s for p in tree.processes.values()) if tree.processes else None


@cache
def counts_waits() -> bool:
    """Return whether this system lists a process's children, and counts each thread's waits."""
    try:
        read("/proc/thread-self/children")
        return int(read("/proc/thread-self/schedstat").split()[2]) > 0  # 0 if it is switched off
    except GONE:
        return False


def our_wait_s() -> float:
    return int(read("/proc/thread-self/schedstat").split()[1]) / 1e9


def our_children() -> list[int]:
    """List the first thread's children, among which are any orphans that we have adopted."""
    return list(map(int, read(f"/proc/self/task/{os.getpid()}/children").split()))
