"""A started program and everything it starts, as one process group that can't outlive us.

The group's leader is a tiny shell that waits on a pipe from us. However we end, `kill -9`
included, the pipe closes and the shell kills the group. It is there before the program is, so
there is no moment at which the program would be missed, and the group's id can't be reused.

Start children from a thread that outlives them: bubblewrap dies with its parent *thread*.
"""

import errno
import os
import re
import signal
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

from arena.bots.sandbox import bubblewrap, seccomp
from arena.bots.sandbox.launch import Confinement, Launch
from arena.errors import HostError, cannot_start

_LIFELINE = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]
_SANDBOX_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


class Unstartable(Exception):
    """The system won't run this file, and the machine is not to blame."""


class SandboxFailure(HostError):
    """Takes bubblewrap's own complaint."""

    def __str__(self) -> str:
        return f"The sandbox could not be set up: {self.args[0]}"


class Child:
    """`stdin`, `stdout` and `stderr` are our ends of its pipes, and never block."""

    def __init__(self, launch: Launch) -> None:
        self.confinement = launch.confinement
        self._status_fd: int | None = None
        self._status = b""
        self._memory_kills = _memory_kills() if self.confinement else 0
        try:
            with ExitStack() as ours, ExitStack() as theirs:
                self._start(launch, ours, theirs)
                self._cleanup = ours.pop_all()
        except OSError as error:
            if error.errno in (errno.ENOEXEC, errno.E2BIG):
                raise Unstartable(error.strerror) from None
            program = launch.argv[0]
            if (
                error.errno in (errno.ENOENT, errno.EACCES)
                and error.filename == program
                and os.path.isfile(program)
            ):
                raise Unstartable("it needs a loader that this machine can't run") from None
            raise cannot_start(program, error) from None

    def _start(self, launch: Launch, ours: ExitStack, theirs: ExitStack) -> None:
        self._lifeline = subprocess.Popen(
            _LIFELINE, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, env={}, cwd="/", process_group=0,
        )  # fmt: skip
        ours.enter_context(self._lifeline)
        group = self._lifeline.pid

        their_in, our_in = os.pipe()
        theirs.callback(os.close, their_in)
        self._input = ours.enter_context(os.fdopen(our_in, "wb", buffering=0))
        self.stdin = our_in
        os.set_blocking(our_in, False)
        self.stdout, their_out = _pipe(ours, theirs)
        self.stderr, their_err = _pipe(ours, theirs)

        argv, env, cwd = list(launch.argv), {**os.environ, **launch.env}, launch.cwd
        passed: tuple[int, ...] = ()
        if launch.confinement:
            user = bubblewrap.seat_user(group)
            if user:  # /dev/stdout opens the pipe again, which only its owner may
                for fd in (their_in, their_out, their_err):
                    os.fchown(fd, user, user)
                _hand_over(launch.confinement, user)
            self._status_fd, status = _pipe(ours, theirs)
            passed = (_filter(launch.confinement, theirs), status)
            argv = bubblewrap.command(launch, launch.confinement, user, *passed)
            env, cwd = {"PATH": _SANDBOX_PATH}, "/"  # the bot can read bubblewrap's environment

        self._process = subprocess.Popen(
            argv, stdin=their_in, stdout=their_out, stderr=their_err,
            env=env, cwd=cwd, pass_fds=passed, process_group=group,
        )  # fmt: skip

    def exit_status(self) -> int | None:
        """None while it runs. A signal is negative."""
        status = self._process.poll()
        if self.confinement and status is not None and 128 < status <= 128 + signal.NSIG:
            return 128 - status
        return status

    def sandbox_failed(self) -> bool:
        """Whether bubblewrap gave up before it could start the program."""
        return bool(self.confinement) and self.exit_status() == 1 and not self._told(b"exit-code")

    def was_killed_for_memory(self) -> bool:
        """By the kernel. A confined program is held to its own limit, so the host was short."""
        is_killed = bool(self.confinement) and self.exit_status() == -signal.SIGKILL
        return is_killed and _memory_kills() > self._memory_kills

    def sandbox_root(self) -> Path | None:
        """The sandbox's file system, seen from outside."""
        pid = self._told(b"child-pid")
        return Path("/proc", pid.decode(), "root") if pid else None

    def _told(self, key: bytes) -> bytes | None:
        if self._status_fd is not None:
            with suppress(BlockingIOError):
                self._status += os.read(self._status_fd, 4096)
        found = re.search(b'"%s": (\\d+)\\D' % key, self._status)
        return found[1] if found else None

    def close_input(self) -> None:
        self._input.close()

    def send(self, number: signal.Signals) -> None:
        # macOS says EPERM for a group of zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._lifeline.pid, number)

    def kill(self) -> None:
        """End the whole group and release everything. Safe to call twice."""
        if self._lifeline.returncode is None:
            self.send(signal.SIGKILL)
            self._process.kill()  # it may have left the group
            self._process.wait()
            self._status_fd = None
            self._cleanup.close()


def _memory_kills() -> int:
    with suppress(FileNotFoundError, PermissionError):
        if found := re.search(rb"oom_kill (\d+)", Path("/proc/vmstat").read_bytes()):
            return int(found[1])
    return 0


def _pipe(ours: ExitStack, theirs: ExitStack) -> tuple[int, int]:
    read_end, write_end = os.pipe()
    ours.callback(os.close, read_end)
    theirs.callback(os.close, write_end)
    os.set_blocking(read_end, False)
    return read_end, write_end


def _filter(confinement: Confinement, theirs: ExitStack) -> int:
    read_end, write_end = os.pipe()
    theirs.callback(os.close, read_end)
    with os.fdopen(write_end, "wb") as pipe:
        pipe.write(seccomp.program(allow_locks=confinement.writable is not None))
    return read_end


def _hand_over(confinement: Confinement, user: int) -> None:
    if confinement.writable:
        folder = Path(confinement.writable)
        for path in (folder, *folder.rglob("*")):
            os.lchown(path, user, user)


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    try:
        name = signal.Signals(-status).name
    except ValueError:
        return f"was killed by signal {-status}"
    return f"was killed by signal {-status}, {name}"
