"""A process group, whose leader is a tiny shell that waits on a pipe from us.

However we end, `kill -9` included, the pipe closes and the shell kills the group. The shell starts
before the program does, so the program is never unwatched, and the group's id can't be reused. If
the group was stopped, the system continues it once we have gone.
"""

import os
import select
import signal
import subprocess
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache, partial
from io import FileIO
from typing import Any

from arena.system.group import Command, Counts, Group, Process

_LIFELINE = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]


def _start_for_good(*arguments: Any, **options: Any) -> "subprocess.Popen[bytes]":
    """Start a program from a thread that lasts as long as we do. The sandbox asks Linux to kill it
    when its parent ends, and to Linux a parent is a thread."""
    start: Callable[..., subprocess.Popen[bytes]] = subprocess.Popen
    if threading.current_thread() is threading.main_thread():
        return start(*arguments, **options)
    return _lasting_thread(os.getpid()).submit(start, *arguments, **options).result()


@cache
def _lasting_thread(pid: int) -> ThreadPoolExecutor:
    """Return this process's thread for starting programs. The cache is by process id, since a fork
    keeps only the thread that forked."""
    return ThreadPoolExecutor(1, "arena-starter")


class PosixGroup(Group):
    def __init__(self, ours: ExitStack, theirs: ExitStack) -> None:
        lifeline = subprocess.Popen(
            _LIFELINE, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, env={}, cwd="/", process_group=0,
        )  # fmt: skip
        self._leader = ours.enter_context(lifeline).pid
        self.ids = (self._leader,)

        their_in, our_in = os.pipe()
        theirs.callback(os.close, their_in)
        self._input = ours.enter_context(FileIO(our_in, "w"))
        os.set_blocking(our_in, False)
        self._output, their_out = output_pipe(ours, theirs)
        self._log, their_log = output_pipe(ours, theirs)
        self.their_ends = their_in, their_out, their_log

        self._open, self._poll = {self._output, self._log}, select.poll()
        for fd in self._open:
            self._poll.register(fd, select.POLLIN)
        self.write, self.poll = self._input.write, self._poll.poll
        self.read = FileIO(self._output, "r", closefd=False).read

    def start(self, command: Command) -> None:
        argv, env, cwd, passed, is_attended, _ = command
        their_in, their_out, their_log = self.their_ends
        with ExitStack() as theirs:
            if is_attended:  # only our own group may read the terminal
                keyboard = os.dup(0)
                theirs.callback(os.close, keyboard)
                env, passed = env | {"ARENA_KEYBOARD": str(keyboard)}, (keyboard,)
            self._process = _start_for_good(
                argv, stdin=their_in, stdout=their_out, stderr=None if is_attended else their_log,
                env=env, cwd=cwd, pass_fds=passed,
                process_group=None if is_attended else self._leader,
            )  # fmt: skip
        self.pid = self._process.pid
        self.ids += (self.pid,)

    def receive(self, timeout_ms: int, size: int) -> list[tuple[bool, bytes]]:
        return [(fd == self._output, self._read(fd, size)) for fd, _ in self._poll.poll(timeout_ms)]

    def read_log(self, size: int) -> bytes:
        with suppress(BlockingIOError):
            return self._read(self._log, size) if self._log in self._open else b""
        return b""

    def _read(self, fd: int, size: int) -> bytes:
        if not (data := os.read(fd, size)):
            self._open.remove(fd)
            self._poll.unregister(fd)
        return data

    def has_output(self) -> bool:
        return any(fd == self._output for fd, _ in self._poll.poll(0))

    def waits(self, to_write: bool) -> list[Callable[[], Awaitable[None]]]:
        from trio.lowlevel import wait_readable, wait_writable

        room = [partial(wait_writable, self._input)] if to_write else []
        return [*(partial(wait_readable, fd) for fd in self._open), *room]

    def close_input(self) -> None:
        self._input.close()

    def exit_status(self) -> int | None:
        return self._process.poll()

    def stop(self) -> None:
        self._send(signal.SIGSTOP)

    def resume(self) -> None:
        self._send(signal.SIGCONT)

    def ask_to_end(self) -> None:
        self._send(signal.SIGTERM)

    def kill(self) -> None:
        self._send(signal.SIGKILL)
        self._process.kill()  # it may have left the group

    def wait(self) -> None:
        self._process.wait()

    def _send(self, number: signal.Signals) -> None:
        # macOS says EPERM for a group of zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._leader, number)

    def counts(self, known: Iterable[int] = ()) -> Counts:
        import psutil

        processes = {}
        for pid in {self.pid, *self._members_among(psutil.pids())}:
            with suppress(psutil.Error):
                own = psutil.Process(pid).cpu_times()
                reaped_s = own.children_user + own.children_system
                processes[pid] = Process(own.user + own.system, reaped_s)
        return processes, None

    def _members_among(self, pids: Iterable[int]) -> Iterator[int]:
        for pid in pids:
            with suppress(ProcessLookupError, PermissionError):
                if pid and pid != self._leader and os.getpgid(pid) == self._leader:
                    yield pid

    def resident_mb(self) -> float:
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(self.pid).memory_info().rss / 2**20
        return 0


def output_pipe(ours: ExitStack, theirs: ExitStack) -> tuple[int, int]:
    read_end, write_end = os.pipe()
    ours.callback(os.close, read_end)
    theirs.callback(os.close, write_end)
    os.set_blocking(read_end, False)
    return read_end, write_end
