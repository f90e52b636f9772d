"""Linux's figures for the machine: its cgroups' quotas, and how its cores spend their time."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

TICK_S = 1 / os.sysconf("SC_CLK_TCK")


def quotas(root: Path = Path("/")) -> dict[Path, float]:
    """Return the cores allowed by each cgroup that we are in or under, if it has a quota."""
    found = {}
    for folder in _cgroups(root):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # "no quota" is `max` in cgroups v2, and -1 in v1
                quota, period = map(int, b" ".join(read(f"{folder}/{n}") for n in names).split())
                if quota > 0:
                    found[folder] = quota / period
    return found


def _cgroups(root: Path) -> Iterator[Path]:
    """Yield our cgroups and all above them. A container's own cgroup is the top of the mount."""
    with suppress(OSError):
        for line in os.fsdecode(read(f"{root}/proc/self/cgroup")).splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                mount, path = root / "sys/fs/cgroup" / controllers, Path(name.lstrip("/"))
                yield from (mount / cgroup for cgroup in (path, *path.parents))


def throttlings(cgroups: Collection[Path]) -> int:
    """Count the times that these cgroups have been halted for using up their quotas."""
    total = 0
    for folder in cgroups:
        with suppress(OSError):
            total += sum(map(int, re.findall(rb"nr_throttled (\d+)", read(f"{folder}/cpu.stat"))))
    return total


def idle_and_stolen_s(root: str = "") -> Iterator[tuple[int, float, float]]:
    """Yield each core's number, its idle time, and the time that a hypervisor has kept from it."""
    with suppress(OSError):
        for core, row in re.findall(rb"\ncpu(\d+) (.*)", read(f"{root}/proc/stat")):
            _, _, _, idle, on_disk, _, _, stolen, *_ = row.split()
            yield int(core), (int(idle) + int(on_disk)) * TICK_S, int(stolen) * TICK_S


def read(path: str) -> bytes:
    """Read one of the kernel's files, at a third of the cost of `open`. Raises `OSError`."""
    fd, data = os.open(path, os.O_RDONLY), b""
    try:
        while more := os.read(fd, 2**14):
            data += more
        return data
    finally:
        os.close(fd)
