"""Linux, which has the sandbox, pins tables to cores, and counts each thread's waits."""

import os
import time
from collections.abc import Collection, Container
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from arena.system import linux_host, linux_orphans, linux_threads
from arena.system.interface import CoreTimes
from arena.system.posix import Posix

if TYPE_CHECKING:
    from arena.system.group import Group


class Linux(Posix):
    can_confine = can_pin = True
    program_marks = (b"\x7fELF",)

    def our_cores(self) -> set[int]:
        return os.sched_getaffinity(0)

    def core_times(self) -> dict[int, CoreTimes]:
        return {n: CoreTimes(idle, stolen) for n, idle, stolen in linux_host.idle_and_stolen_s()}

    def quotas(self) -> dict[Path, float]:
        return linux_host.quotas()

    def throttlings(self, quotas: Collection[Path]) -> int:
        return linux_host.throttlings(quotas)

    def now_and_our_wait_s(self) -> tuple[float, float]:
        while linux_threads.counts_waits():  # we may lose the core between reading the two
            waited_s, now = linux_threads.our_wait_s(), time.perf_counter()
            if linux_threads.our_wait_s() == waited_s:
                return now, waited_s
        return super().now_and_our_wait_s()

    def memory_mb(self) -> float:
        """Return the machine's memory without psutil, which would add a tenth to the start-up time
        of every worker."""
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**20

    def has_desktop(self) -> bool:
        return "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ

    def new_group(self, ours: ExitStack, theirs: ExitStack) -> "Group":
        from arena.system.linux_group import LinuxGroup

        return LinuxGroup(ours, theirs)

    def claim_core(self, core: int, place: int, claims: ExitStack) -> bool:
        """Claim the place by binding an abstract socket, on which nothing listens.

        The socket's name is a lock that every user shares, and that is released when its process
        ends.
        """
        import socket

        claim = claims.enter_context(socket.socket(socket.AF_UNIX))
        try:
            claim.bind(f"\0spades-arena-core-{core}-{place}")
        except OSError:
            claim.close()
            return False
        return True

    def pin(self, cores: Collection[int], pid: int = 0) -> None:
        if cores:
            with suppress(OSError):  # the core has been taken away, and we can play without
                os.sched_setaffinity(pid, cores)

    def session_gives_way(self, niceness: int, pid: int) -> None:
        """Set the session's niceness, since Linux may share a core out among sessions first. Linux
        allows ten such changes a second."""
        Path(f"/proc/{pid}/autogroup").write_bytes(b"%d" % niceness)

    def become_worker(self) -> None:
        from arena.system.linux_timeslice import let_bots_go_first

        self.adopt_orphans()
        let_bots_go_first()

    def adopt_orphans(self) -> None:
        linux_orphans.adopt()

    def has_strays(self, known: Container[int]) -> bool:
        return linux_orphans.has_strays(known)

    def end_strays(self) -> None:
        linux_orphans.end_strays()

    def wheel_platforms(self) -> str:
        return f".*linux.*_{os.uname().machine}"

    def open_unnamed(self, folder: Path, mode: int) -> int | None:
        with suppress(OSError):  # not every file system has it
            return os.open(folder, os.O_WRONLY | os.O_TMPFILE, mode)
        return None

    def give_name(self, unnamed: int, target: Path) -> None:
        # Before Python 3.13, `link` follows a link only if it is given a descriptor.
        os.link(f"/proc/self/fd/{unnamed}", target, src_dir_fd=unnamed)
