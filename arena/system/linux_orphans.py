"""Ending what bots leave behind.

A bot's child that starts a session of its own escapes the group that is killed. As a subreaper
the worker inherits such orphans, and can end them.
"""

import os
import signal
from collections.abc import Container
from contextlib import suppress

from arena.system.linux_threads import our_children

_PR_SET_CHILD_SUBREAPER = 36


def adopt() -> None:
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def end_strays() -> None:
    """Kill and reap every child of this process. Call it only when no bot is seated."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            if not (children := _children()):
                return
            for pid in children:
                os.kill(pid, signal.SIGKILL)
            os.wait()


def has_strays(known: Container[int]) -> bool:
    """Return whether a child that is not `known` still runs, and reap any that have exited."""
    try:
        listed = our_children()
    except OSError:  # the kernel keeps no such list
        return False
    others = [pid for pid in listed if pid not in known]
    reaped = [pid for pid in others if os.waitpid(pid, os.WNOHANG)[0]]
    return len(reaped) < len(others)


def _children() -> list[int]:
    import psutil

    return [child.pid for child in psutil.Process().children()]
