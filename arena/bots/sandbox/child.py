"""A started program and everything it starts, as one process group that can't outlive us.

The group's leader is a tiny shell that waits on a pipe from us. However we end, `kill -9`
included, the pipe closes and the shell kills the group. It is there before the program is, so
there is no moment at which the program would be missed, and the group's id can't be reused.

Start children from a thread that outlives them: bubblewrap dies with its parent *thread*.
"""

import errno
import os
import signal
import subprocess
from contextlib import ExitStack, suppress
from typing import NamedTuple

from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.usage import Usage
from arena.errors import HostError, cannot_start

_LIFELINE = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]
_GUESSED_MB = 50

# bubblewrap, like a shell, reports a death by a signal as this plus the signal's number. A program
# may also choose such a status, as `dotnet` does 131, and the two can't be told apart.
SIGNAL_BASE = 128
# The signals that end a program which crashes, or passes a limit.
_CRASHES = ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGTRAP", "SIGKILL", "SIGXFSZ")
_LIKELY_SIGNALS = {SIGNAL_BASE + signal.Signals[name]: name for name in _CRASHES}


class Unstartable(Exception):
    """The system won't run this file, and the machine is not to blame."""


class SandboxFailure(HostError):
    """Takes bubblewrap's own complaint."""

    def __str__(self) -> str:
        return f"The sandbox could not be set up: {self.args[0]}"


class Command(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    cwd: str
    passed: tuple[int, ...] = ()


class Child:
    """An unconfined one. `stdin`, `stdout` and `stderr` are our ends of its pipes, and never
    block."""

    def __init__(self, launch: Launch) -> None:
        self.confinement = launch.confinement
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
        self.stdout, their_out = output_pipe(ours, theirs)
        self.stderr, their_err = output_pipe(ours, theirs)

        pipes = (their_in, their_out, their_err)
        argv, env, cwd, passed = self._command(launch, group, pipes, ours, theirs)
        if is_attended := launch.is_attended:  # only our own group may read the terminal
            theirs.callback(os.close, keyboard := os.dup(0))
            env, passed = env | {"ARENA_KEYBOARD": str(keyboard)}, (keyboard,)
        self._process = subprocess.Popen(
            argv, stdin=their_in, stdout=their_out, stderr=None if is_attended else their_err,
            env=env, cwd=cwd, pass_fds=passed, process_group=None if is_attended else group,
        )  # fmt: skip

    def _command(
        self, launch: Launch, group: int, pipes: tuple[int, ...], ours: ExitStack, theirs: ExitStack
    ) -> Command:
        return Command(list(launch.argv), {**os.environ, **launch.env}, launch.cwd)

    def exit_status(self) -> int | None:
        """Return None while it runs. A signal is negative, if it is known to be one."""
        return self._process.poll()

    def sandbox_failed(self) -> bool:
        """Whether the sandbox gave up before it could start the program."""
        return False

    def was_killed_for_memory(self) -> bool:
        """By the kernel. A confined program is held to its own limit, so the host was short."""
        return False

    def usage(self) -> Usage | None:
        """Known only of a sandbox, while it stands."""
        return None

    def resident_mb(self) -> float:
        """Of its first process, where the system tells. Otherwise a guess."""
        try:
            with open(f"/proc/{self._process.pid}/statm", "rb") as file:
                _, resident, shared, *_ = map(int, file.read().split())
        except OSError:
            return _GUESSED_MB
        return (resident - shared) * os.sysconf("SC_PAGE_SIZE") / 2**20

    @property
    def ids(self) -> tuple[int, int]:
        """Of the processes that we started for it."""
        return self._lifeline.pid, self._process.pid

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
            self._cleanup.close()


def output_pipe(ours: ExitStack, theirs: ExitStack) -> tuple[int, int]:
    read_end, write_end = os.pipe()
    ours.callback(os.close, read_end)
    theirs.callback(os.close, write_end)
    os.set_blocking(read_end, False)
    return read_end, write_end


def describe_exit(status: int) -> str:
    if likely := _LIKELY_SIGNALS.get(status):
        return f"exited with status {status} (which usually means {likely})"
    if status >= 0:
        return f"exited with status {status}"
    try:
        name = signal.Signals(-status).name
    except ValueError:
        return f"was killed by signal {-status}"
    return f"was killed by signal {-status}, {name}"
