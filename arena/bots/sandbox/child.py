"""A started program and everything it starts, as one `Group` that can't outlive us.

Start children from a thread that outlives them: bubblewrap dies with its parent *thread*.
"""

import errno
import os
from contextlib import ExitStack

from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.limits import most_asked_mb
from arena.bots.sandbox.usage import Usage
from arena.errors import HostError, cannot_start
from arena.system import system
from arena.system.group import Command

# bubblewrap, like a shell, reports a death by a signal as this plus the signal's number. A program
# may also choose such a status, as `dotnet` does 131, and the two can't be told apart.
SIGNAL_BASE = 128
# The signals that end a program which crashes, or passes a limit.
_CRASHES = ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGTRAP", "SIGKILL", "SIGXFSZ")
# Windows has statuses for these instead. They are read on any system, since results files travel.
_WINDOWS_CRASHES = {
    0xC0000005: "an access violation",
    0xC000001D: "an illegal instruction",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a missing DLL",
    0xC0000374: "a corrupt heap",
    0xC0000409: "an abort",
}


class Unstartable(Exception):
    """The error for a file that the system won't run, when the machine is not to blame."""


class SandboxFailure(HostError):
    """A failure to set the sandbox up. Its argument is bubblewrap's own complaint."""

    def __str__(self) -> str:
        return f"The sandbox could not be set up: {self.args[0]}"


class Child:
    """A started program with no sandbox. `limit_mb` is the limit on its memory, if it has one."""

    def __init__(self, launch: Launch) -> None:
        self.confinement = launch.confinement
        self.limit_mb = launch.memory_limit_mb
        self._is_killed = False
        try:
            with ExitStack() as ours, ExitStack() as theirs:
                self.group = system.new_group(ours, theirs)
                self.group.start(self._command(launch, ours, theirs))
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

    def _command(self, launch: Launch, ours: ExitStack, theirs: ExitStack) -> Command:
        return Command(
            list(launch.argv), {**os.environ, **system.bot_variables, **launch.env}, launch.cwd,
            is_attended=launch.is_attended,
            memory_mb=launch.memory_mb and most_asked_mb(launch.memory_mb),
        )  # fmt: skip

    def exit_status(self) -> int | None:
        """Return the exit status, or None while it runs. A known signal is negative."""
        return self.group.exit_status()

    def sandbox_failed(self) -> bool:
        """Return whether the sandbox gave up before it could start the program."""
        return False

    def was_killed_for_memory(self) -> bool:
        """Return whether the kernel killed the program for memory. A confined program is held to
        its own limit, so that means that the host ran short."""
        return False

    def usage(self) -> Usage | None:
        """Return what the program uses. That is known only in a sandbox that is still running."""
        return None

    def kill(self) -> None:
        """End the whole group and release everything. Safe to call twice."""
        if not self._is_killed:
            self.group.kill()
            self.group.wait()
            self._is_killed = True
            self._cleanup.close()


def describe_exit(status: int) -> str:
    if status < 0:
        name = system.signal_name(-status)
        return f"was killed by signal {-status}" + (f", {name}" if name else "")
    if crash := _WINDOWS_CRASHES.get(status):
        return f"exited with status 0x{status:X} (which means {crash})"
    if status > SIGNAL_BASE and (likely := system.signal_name(status - SIGNAL_BASE)) in _CRASHES:
        return f"exited with status {status} (which usually means {likely})"
    return f"exited with status {status}"
