"""A Job object, which holds a program and all that it starts, and which none of them can leave.

We have its only handle. However we end, Windows closes that, and kills all that is in the job.
"""

import errno
import subprocess
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import psutil
import pywintypes
import win32api
import win32con
import win32event
import win32job
import winerror

from arena.system.group import Command, Counts, Group, Process
from arena.system.windows_pipes import Reader, Writer, as_os_error
from arena.system.windows_programs import command_line

# The second rule keeps a crash from opening a dialog that waits for a click.
_RULES = (
    win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
)
_TICKS_A_SECOND = 10**7
# A killed process keeps its files open for a moment, and they can't be removed meanwhile.
_DYING_S = 0.5
# The errors that come of asking about a process just as it ends.
_GONE = (psutil.Error, OSError)

_new_job: Callable[[None, str], Any] = win32job.CreateJobObject  # whose stub says it returns None


class JobGroup(Group):
    def __init__(self, ours: ExitStack, theirs: ExitStack) -> None:
        with _as_os_errors():
            self._job = _new_job(None, "")
            ours.callback(self._job.Close)
            self._input = Writer(ours, theirs)
            self._output, self._log = Reader(ours, theirs), Reader(ours, theirs)
        self.their_ends = self._input.their_end, self._output.their_end, self._log.their_end
        self.write, self.read, self.poll = self._input.write, self._output.read, self._poll
        self._open = [self._output, self._log]
        self._stopped: list[psutil.Process] = []

    def start(self, command: Command) -> None:
        """Start the program suspended, so that it is in the job before it can start another."""
        program, line = command_line(command.argv)
        their_in, their_out, their_log = self.their_ends
        options, env = apart(), command.env
        if command.is_attended:
            options, env = {"creationflags": 0}, env | {"ARENA_KEYBOARD": "CONIN$"}
        options["creationflags"] |= win32con.CREATE_SUSPENDED
        try:
            self._process = subprocess.Popen(
                line, executable=program, stdin=their_in, stdout=their_out,
                stderr=None if command.is_attended else their_log,
                env=env, cwd=command.cwd, **options,
            )  # fmt: skip
        except OSError as error:
            if error.winerror == winerror.ERROR_EXE_MACHINE_TYPE_MISMATCH:
                raise OSError(errno.ENOEXEC, error.strerror) from None
            raise
        self.pid = self._process.pid
        self.ids = (self.pid,)
        with ExitStack() as undo, _as_os_errors():
            undo.callback(self._process.kill)
            _set_rules(self._job, command.memory_mb)
            rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
            process = win32api.OpenProcess(rights, False, self.pid)
            win32job.AssignProcessToJobObject(self._job, process)
            psutil.Process(self.pid).resume()
            undo.pop_all()

    def _poll(self, timeout_ms: int) -> bool:
        if not (events := [pipe.event for pipe in self._open]):
            time.sleep(timeout_ms / 1000)
            return False
        woken_by = win32event.WaitForMultipleObjects(events, False, timeout_ms)
        return bool(woken_by != win32event.WAIT_TIMEOUT)

    def receive(self, timeout_ms: int, size: int) -> list[tuple[bool, bytes]]:
        ready = list(self._open) if self._poll(timeout_ms) else []
        news = [(pipe is self._output, self._read(pipe, size)) for pipe in ready]
        return [(is_output, data) for is_output, data in news if data is not None]

    def read_log(self, size: int) -> bytes:
        if self._log not in self._open:
            return b""
        return self._read(self._log, size) or b""

    def _read(self, pipe: Reader, size: int) -> bytes | None:
        if (data := pipe.read(size)) == b"":
            self._open.remove(pipe)
        return data

    def has_output(self) -> bool:
        return self._output in self._open and self._output.is_ready()

    def waits(self, to_write: bool) -> list[Callable[[], Awaitable[None]]]:
        from trio.lowlevel import WaitForSingleObject

        pipes: list[Reader | Writer] = [*self._open]
        if to_write:
            pipes.append(self._input)
        return [partial(WaitForSingleObject, int(pipe.event)) for pipe in pipes]

    def close_input(self) -> None:
        self._input.close()

    def exit_status(self) -> int | None:
        return self._process.poll()

    def stop(self) -> None:
        """Suspend each process that is not yet suspended, since Windows counts suspensions."""
        for process in self._members():
            if process not in self._stopped:
                with suppress(*_GONE):
                    process.suspend()
                    self._stopped.append(process)

    def resume(self) -> None:
        while self._stopped:
            with suppress(*_GONE):
                self._stopped.pop().resume()

    def ask_to_end(self) -> None:
        """Kill the group, since Windows has no SIGTERM."""
        self.kill()

    def kill(self) -> None:
        win32job.TerminateJobObject(self._job, 1)

    def wait(self) -> None:
        self._process.wait()
        with suppress(*_GONE):
            psutil.wait_procs(list(self._members()), _DYING_S)

    def counts(self, known: Iterable[int] = ()) -> Counts:
        """Return the job's counts as if it were one process, with the time of all its members, past
        and present."""
        used = _ask(self._job, win32job.JobObjectBasicAccountingInformation)
        cpu_s = (used["TotalUserTime"] + used["TotalKernelTime"]) / _TICKS_A_SECOND
        return {self.pid: Process(cpu_s)}, None

    def resident_mb(self) -> float:
        """Return the sum of each process's working set or requested memory, whichever is less.

        Both overstate: the working set includes shared libraries, and the requested memory includes
        pages that were never touched.
        """
        total = 0
        for process in self._members():
            with suppress(*_GONE):
                memory = process.memory_info()
                total += min(memory.rss, memory.vms)
        return total / 2**20

    def _members(self) -> Iterator[psutil.Process]:
        for pid in _ask(self._job, win32job.JobObjectBasicProcessIdList):
            with suppress(*_GONE):
                yield psutil.Process(pid)


def apart() -> dict[str, Any]:
    """Return `Popen`'s options for a new process group, which gets no Ctrl-C. If we have no
    console, the one that it gets is hidden."""
    hidden = subprocess.STARTUPINFO(
        dwFlags=subprocess.STARTF_USESHOWWINDOW, wShowWindow=subprocess.SW_HIDE
    )
    return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP, "startupinfo": hidden}


def join_own_job() -> None:
    """Put this process in a job, so that its end also kills any program that it has started and not
    yet moved to a job of its own."""
    with _as_os_errors():
        job = _new_job(None, "")
        _set_rules(job, None)
        win32job.AssignProcessToJobObject(job.Detach(), win32api.GetCurrentProcess())


def _set_rules(job: Any, memory_mb: int | None) -> None:
    limits = _ask(job, win32job.JobObjectExtendedLimitInformation)
    limits["BasicLimitInformation"]["LimitFlags"] = _RULES
    if memory_mb:
        limits["BasicLimitInformation"]["LimitFlags"] |= win32job.JOB_OBJECT_LIMIT_JOB_MEMORY
        limits["JobMemoryLimit"] = memory_mb * 2**20
    win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)


def _ask(job: Any, question: int) -> Any:
    with _as_os_errors():
        return win32job.QueryInformationJobObject(job, question)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except pywintypes.error as error:
        raise as_os_error(error) from None
