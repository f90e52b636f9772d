"""A process group whose counts come from /proc, which has the waits that psutil lacks."""

import os
from collections.abc import Iterable
from contextlib import suppress

from arena.system import linux_host, linux_threads
from arena.system.group import Counts, Process
from arena.system.posix_group import PosixGroup

# Keeping the CPU times this fresh costs a thousandth of the running time. Reading them for every
# request would take ten times as long as an instant move.
_CPU_TIME_KEEPS_S = 0.01


class LinuxGroup(PosixGroup):
    def counts(self, known: Iterable[int] = ()) -> Counts:
        if not linux_threads.counts_waits():
            return super().counts(known)
        tree = linux_threads.Tree()
        tree.add(self.pid)
        # A process whose parent has exited is no longer in the tree, but is still in the group.
        for pid in self._members_among([*known, *linux_threads.our_children()]):
            tree.add(pid)
        return tree.processes, tree.threads

    def refresh(self, processes: dict[int, Process]) -> float:
        if not linux_threads.counts_waits():
            return super().refresh(processes)
        for pid, process in processes.items():
            with suppress(ProcessLookupError):
                processes[pid] = Process(linux_threads.own_seconds(pid), *process[1:])
        return _CPU_TIME_KEEPS_S

    def cpu_seconds(self) -> float | None:
        return linux_threads.cpu_seconds(self.pid)

    def resident_mb(self) -> float:
        with suppress(*linux_threads.GONE):
            _, resident, shared, *_ = map(int, linux_host.read(f"/proc/{self.pid}/statm").split())
            return (resident - shared) * os.sysconf("SC_PAGE_SIZE") / 2**20
        return 0
