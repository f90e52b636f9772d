"""The command line that confines a program."""

import os
import resource
from pathlib import Path

from arena.bots.languages.toolchains import find_tool
from arena.bots.sandbox.launch import Confinement, Launch

SCRATCH_MB = 64
BUILD_MB = 1000
# Threads count too, and a JVM starts some for each core.
PROCESSES, PROCESSES_PER_CORE = 64, 4
OPEN_FILES = 1024

_DEVICES = ("null", "zero", "full", "random", "urandom")
_DEVICE_LINKS = {
    "fd": "/proc/self/fd",
    "stdin": "/proc/self/fd/0",
    "stdout": "/proc/self/fd/1",
    "stderr": "/proc/self/fd/2",
    "shm": "/tmp",
}


def seat_user(group: int) -> int | None:
    """The user to drop to, when we are root: process limits don't bind root, and it may write
    to /proc/sys. A process group's id is unique while the seat lives, so this is too."""
    if os.geteuid() != 0:
        return None
    mapped = sum(int(line.split()[2]) for line in Path("/proc/self/uid_map").read_text().split("\n")
                 if line)  # fmt: skip
    return 2_000_000_000 + group if mapped > 2**31 else 30_000 + group % 30_000


def command(
    launch: Launch, confinement: Confinement, user: int | None, seccomp_fd: int, status_fd: int
) -> list[str]:
    words = [str(find_tool("bwrap") or "bwrap"), "--die-with-parent", "--hostname", "arena"]
    words += [f"--unshare-{each}" for each in ("ipc", "pid", "net", "uts", "cgroup-try")]
    words += ["--seccomp", str(seccomp_fd), "--json-status-fd", str(status_fd), "--cap-drop", "ALL"]
    words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"] if user else ["--unshare-user"]

    # Not --dev, which brings the user's terminal and a tmpfs with no cap.
    words += ["--proc", "/proc", "--dir", "/dev"]
    for name in _DEVICES:
        words += ["--dev-bind", f"/dev/{name}", f"/dev/{name}"]
    for name, target in _DEVICE_LINKS.items():
        words += ["--symlink", target, f"/dev/{name}"]
    scratch_mb = BUILD_MB if confinement.writable else SCRATCH_MB
    words += ["--perms", "1777", "--size", str(scratch_mb * 2**20), "--tmpfs", "/tmp"]
    words += [*confinement.mounts, "--remount-ro", "/", "--chdir", launch.cwd]

    words += ["--", *_inner_limits(confinement)]
    if user:
        words += ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", "--"]
    # The bot's variables come last: LD_PRELOAD must not reach a program that is still root.
    variables = [f"{name}={value}" for name, value in launch.env.items()]
    # env would take a program with = in its path for one more variable.
    shield = ["/bin/sh", "-c", 'exec "$0" "$@"'] if "=" in launch.argv[0] else []
    return [*words, "env", "-i", "--", *variables, *shield, *launch.argv]


def _inner_limits(confinement: Confinement) -> list[str]:
    # The warden enforces the memory limit itself. This only stops a runaway between two of its
    # looks, and leaves room for the heap that a JVM or Node reserves and never touches.
    data_mb = confinement.memory_mb + max(1024, confinement.memory_mb)
    processes = PROCESSES + PROCESSES_PER_CORE * len(os.sched_getaffinity(0))
    limits = [
        ("data", resource.RLIMIT_DATA, data_mb * 2**20),
        ("nproc", resource.RLIMIT_NPROC, processes),
        ("nofile", resource.RLIMIT_NOFILE, OPEN_FILES),
        ("fsize", resource.RLIMIT_FSIZE, BUILD_MB * 2**20),
        ("core", resource.RLIMIT_CORE, 0),
    ]
    options = []
    for name, kind, wanted in limits:
        _, ours = resource.getrlimit(kind)  # a limit can only be lowered
        options.append(f"--{name}={wanted if ours < 0 else min(wanted, ours)}")
    return ["prlimit", *options, "--"]
