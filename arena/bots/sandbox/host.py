"""What this machine can give a program: its cores, and how busy they are."""

import math
import os
import sys
from typing import NamedTuple

from arena.bots.sandbox.linux_host import idle_and_stolen_s, quotas


class CoreTimes(NamedTuple):
    """Since the machine started. `stolen_s` is time that a hypervisor gave to another guest."""

    idle_s: float
    stolen_s: float


def our_cores() -> set[int]:
    return os.sched_getaffinity(0) if sys.platform == "linux" else set(range(os.cpu_count() or 1))


def usable_cores() -> int:
    """Count the cores that we may run on, or fewer if a cgroup's quota allows less."""
    return max(1, math.floor(min([len(our_cores()), *quotas().values()])))


def core_times() -> dict[int, CoreTimes]:
    if sys.platform == "linux":
        return {core: CoreTimes(idle, stolen) for core, idle, stolen in idle_and_stolen_s()}
    import psutil

    return {n: CoreTimes(each.idle, 0) for n, each in enumerate(psutil.cpu_times(percpu=True))}
