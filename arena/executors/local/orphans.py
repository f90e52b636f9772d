"""Ending what bots leave behind. Linux only.

A bot's child that starts a session of its own escapes the group that is killed. As a subreaper
the worker inherits such orphans, and can end them.
"""

import ctypes
import os
import signal
import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def end_strays() -> None:
    """Kill and reap every child of this process. Call it only when no bot is seated."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            if not (children := list(_children())):
                return
            for pid in children:
                os.kill(pid, signal.SIGKILL)
            os.wait()


def has_strays(known: Container[int]) -> bool:
    """Whether a child that is not `known` still runs. Those that have exited are reaped."""
    try:
        listed = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    except OSError:  # the kernel keeps no such list, or it is not Linux
        return False
    others = [pid for pid in map(int, listed) if pid not in known]
    return sum(bool(os.waitpid(pid, os.WNOHANG)[0]) for pid in others) < len(others)


@contextmanager
def leaving_no_strays() -> Iterator[None]:
    """For a command that seats bots in its own process, with no worker."""
    adopt_orphans()
    try:
        yield
    finally:
        end_strays()


def _children() -> Iterator[int]:
    for stat in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((stat / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                yield int(stat.name)
