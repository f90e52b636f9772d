"""The CPU time of a process and all that it has started. Linux only."""

import os
import time
from contextlib import suppress
from pathlib import Path

_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")


def cpu_seconds(pid: int) -> float | None:
    try:
        stat = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        # What clock_getcpuclockid(3) gives. It counts nanoseconds, where `stat` counts ticks.
        total = time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return None
    total += (int(stat[13]) + int(stat[14])) / _TICKS_A_SECOND  # children that have ended
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            children = Path(f"/proc/{pid}/task/{thread}/children").read_bytes().split()
            total += sum(cpu_seconds(int(child)) or 0 for child in children)
    return total
