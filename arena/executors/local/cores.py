"""Which cores each table gets.

Left to the scheduler, every message wakes an idle core, which costs several times the move.
So a worker and its bots keep to cores of their own.
"""

import math
import os
import socket
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

# Several kernel ticks, so that a busy core shows.
_SAMPLE_S = 0.04


def usable_cores() -> int:
    """The cores that we may run on, or fewer if a container's quota allows less."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(1, min(cores, math.floor(int(quota) / int(period))))
    return cores


def choose_cores(tables: int, each: int, claims: ExitStack) -> list[list[int]]:
    """Cores for each table, idle and unclaimed ones first. They stay claimed until `claims` ends.
    If there are too few, tables share."""
    if sys.platform != "linux":
        return [[] for _ in range(tables)]
    cores = sorted(os.sched_getaffinity(0))
    needed = tables * each
    if needed < len(cores):
        before = _idle_ticks()
        time.sleep(_SAMPLE_S)
        after = _idle_ticks()
        cores.sort(key=lambda core: before.get(core, 0) - after.get(core, 0))

    claimed: list[int] = []
    for core in cores:
        if len(claimed) < needed and _claim(core, claims):
            claimed.append(core)
    order = claimed + [core for core in cores if core not in claimed]
    return [
        [order[(table * each + n) % len(order)] for n in range(each)] for table in range(tables)
    ]


def _claim(core: int, claims: ExitStack) -> bool:
    """Two runs that start together see the same idle core. An abstract socket's name is a lock
    that every user shares, and that goes with its process. Nothing listens on it."""
    claim = claims.enter_context(socket.socket(socket.AF_UNIX))
    try:
        claim.bind(f"\0spades-arena-core-{core}")
    except OSError:
        claim.close()
        return False
    return True


def _idle_ticks() -> dict[int, int]:
    try:
        rows = [line.split() for line in Path("/proc/stat").read_text().splitlines()]
    except OSError:
        return {}
    return {int(row[0][3:]): int(row[4]) for row in rows if row[0][3:].isdigit()}
