"""The sandbox's system-call filter, as classic BPF.

libseccomp's Python binding needs a compiler and system headers, which an install of the
arena must not. The filter is small enough to assemble here.
"""

import errno
import platform
import struct
from typing import NamedTuple

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

# System-call numbers on (x86_64, aarch64).
_DENIED = {
    # These hold memory that no process's resident size shows.
    "memfd_create": (319, 279), "memfd_secret": (447, 447), "shmget": (29, 194),
    "msgget": (68, 186), "semget": (64, 190), "mq_open": (240, 180),
    # A new namespace would give a fresh, uncapped tmpfs. C libraries fall back from clone3.
    "unshare": (272, 97), "setns": (308, 268), "clone3": (435, 435),
    # These carry messages between sandboxes.
    "inotify_init": (253, None), "inotify_init1": (294, 26), "fanotify_init": (300, 262),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    # These go round the filter, or are mostly used against the kernel.
    "io_uring_setup": (425, 425), "bpf": (321, 280), "perf_event_open": (298, 241),
    "userfaultfd": (323, 282), "ptrace": (101, 117),
}  # fmt: skip
# Honest programs make these calls, and break if they fail. The calls would let a process leave its
# cores, or the group that is stopped and killed, so they do nothing and report success.
_IGNORED = {"sched_setaffinity": (203, 122), "setsid": (112, 157), "setpgid": (109, 154)}
_CLONE, _FCNTL, _FLOCK, _SOCKET = (56, 220), (72, 25), (73, 32), (41, 198)

_NEW_USER_NAMESPACE = 0x10000000
_VSOCK = 40  # reaches the hypervisor from any network namespace
_X32 = 0x40000000
# F_SETLK and F_SETLKW, and their open-file forms. With none ever set, F_GETLK has nothing to tell.
_LOCK_COMMANDS = (6, 7, 37, 38)
# F_SETLEASE and F_NOTIFY.
_WATCH_COMMANDS = (1024, 1026)

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000


class _Step(NamedTuple):
    code: int
    skip_if_true: int
    skip_if_false: int
    value: int


def is_supported() -> bool:
    return platform.machine() in _ARCHITECTURES


def program(allow_locks: bool) -> bytes:
    """Return the filter, assembled for this processor.

    Partners could signal through locks on a file that both can read. SQLite won't do without locks,
    so taking one does nothing and reports success. `allow_locks` is for a build, which has no
    partner.
    """
    column, architecture = _ARCHITECTURES[platform.machine()]
    steps = [
        _load(_ARCHITECTURE),
        _Step(_IF_EQUAL, 1, 0, architecture),
        _Step(_RETURN, 0, 0, _KILL),
        _load(_NUMBER),
        *_fail(_IF_AT_LEAST, _X32, errno.ENOSYS),
    ]
    for calls, error in ((_DENIED, errno.ENOSYS), (_IGNORED, 0)):
        for numbers in calls.values():
            if (number := numbers[column]) is not None:
                steps += _fail(_IF_EQUAL, number, error)
    new_namespace = _fail(_IF_ANY_BIT, _NEW_USER_NAMESPACE, errno.EPERM)
    steps += _by_argument(_CLONE[column], _FIRST_ARGUMENT, new_namespace)
    steps += _by_argument(_SOCKET[column], _FIRST_ARGUMENT, _fail(_IF_EQUAL, _VSOCK, errno.EPERM))
    if not allow_locks:
        locks = [step for command in _LOCK_COMMANDS for step in _fail(_IF_EQUAL, command, 0)]
        locks += [
            step for command in _WATCH_COMMANDS for step in _fail(_IF_EQUAL, command, errno.ENOLCK)
        ]
        steps += _fail(_IF_EQUAL, _FLOCK[column], 0)
        steps += _by_argument(_FCNTL[column], _SECOND_ARGUMENT, locks)
    steps.append(_Step(_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("=HBBI", *step) for step in steps)


def _load(offset: int) -> _Step:
    return _Step(_LOAD, 0, 0, offset)


def _fail(test: int, value: int, error: int) -> list[_Step]:
    return [_Step(test, 0, 1, value), _Step(_RETURN, 0, 0, _FAIL | error)]


def _by_argument(call: int, argument: int, tests: list[_Step]) -> list[_Step]:
    body = [_load(argument), *tests, _Step(_RETURN, 0, 0, _ALLOW)]
    return [_Step(_IF_EQUAL, 0, len(body), call), *body]
