"""Asking Linux to run a bot as soon as its request is written.

Of two tasks with equal claims, Linux 6.12 and later runs the one with the shorter time slice
first. With a long slice for the worker, a quick bot has replied by the time that the write
returns, and no wait is needed. Nobody's share of the core changes, and older kernels ignore it.
"""

import ctypes
import os
import platform
import struct

_SCHED_SETATTR = {"x86_64": 314, "aarch64": 274}
_RESET_ON_FORK = 1  # so that bots keep the usual slice, of about 3 ms
_SLICE_NS = 20_000_000


def let_bots_go_first() -> None:
    if os.sched_getscheduler(0) != os.SCHED_OTHER:
        return
    if call := _SCHED_SETATTR.get(platform.machine()):
        nice = os.getpriority(os.PRIO_PROCESS, 0)
        fields = (48, os.SCHED_OTHER, _RESET_ON_FORK, nice, 0, _SLICE_NS, 0, 0)
        ctypes.CDLL(None).syscall(call, 0, struct.pack("IIQiIQQQ", *fields), 0)
