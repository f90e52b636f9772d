"""A sandbox's memory and CPU time, read from its own /proc, where no process can hide."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.bots.sandbox.launch import Confinement

# The kernel's memory for one file in the scratch space. Empty files count against no size cap.
_KB_PER_FILE = 1


class Usage(NamedTuple):
    memory_mb: float
    cpu_s: float


def measure(root: Path, confinement: Confinement) -> Usage | None:
    """Return a sandbox's usage, or None while it is being set up or once it has gone."""
    try:
        proc = root / "proc"
        if proc.stat().st_dev == os.stat("/proc").st_dev:
            return None
        processes = [f"{proc}/{name}" for name in os.listdir(proc) if name.isdigit()]
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return None

    ticks = peak_kb = 0
    resident_kb = {}
    for process in processes:
        # User and system time, its own and that of children it has waited for.
        ticks += sum(map(int, _read(process, "stat").rpartition(b")")[2].split()[11:15]))
        status = _memory_status(process)
        peak_kb = max(peak_kb, _field(status, b"VmHWM"))
        resident_kb[process] = _field(status, b"RssAnon") + _field(status, b"RssShmem")

    total_kb = sum(resident_kb.values())
    if total_kb > confinement.memory_mb * 1024 >= peak_kb:
        # Forked processes share pages, so the sum may overstate. The exact figure is slower.
        total_kb = sum(
            _field(_read(process, "smaps_rollup"), b"Pss") or rough
            for process, rough in resident_kb.items()
        )
    for folder in confinement.scratch:
        with suppress(OSError):
            space = os.statvfs(f"{root}{folder}")
            total_kb += (space.f_files - space.f_ffree) * _KB_PER_FILE
            if not confinement.is_capped:
                total_kb += (space.f_blocks - space.f_bfree) * space.f_frsize // 1024
    return Usage(max(peak_kb, total_kb) / 1024, ticks / os.sysconf("SC_CLK_TCK"))


def _memory_status(process: str) -> bytes:
    """Return a /proc status that shows the process's memory. If its first thread has exited, only
    another thread's status does."""
    status = _read(process, "status")
    if b"\nVmHWM:" in status:
        return status
    try:
        threads = os.listdir(f"{process}/task")
    except OSError:
        return b""
    statuses = (_read(process, f"task/{thread}/status") for thread in threads)
    return next((status for status in statuses if b"\nVmHWM:" in status), b"")


def _read(process: str, name: str) -> bytes:
    try:
        with open(f"{process}/{name}", "rb", buffering=0) as file:
            return file.read(8192)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def _field(text: bytes, name: bytes) -> int:
    found = re.search(b"\n%s:\\s+(\\d+)" % name, text)
    return int(found[1]) if found else 0
