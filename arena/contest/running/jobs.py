"""The work that a contest does in processes of its own. Jobs are sent pickled, and news of them
comes back as JSON lines."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple, Self

import msgspec
from msgspec import Struct

from arena.bots.sandbox.child import describe_exit
from arena.bots.source.entry import Entry
from arena.check.steps import Step
from arena.contest.ledger.contents import Final
from arena.contest.workbench.messages import PracticeJob
from arena.errors import HostError
from arena.tournament.config.settings import Tournament

# A warning may quote the build logs of a whole field.
_MAX_LINE_BYTES = 2**26


class CheckJob(Struct, frozen=True):
    tournament: Tournament
    entry: Entry
    cores: list[int]


class PlayJob(Struct, frozen=True):
    """A later one, sent to the same process, changes the field while it plays.

    An entrant that is `required` keeps its games while it can't be made ready. The games of the
    `struck_out` count for nothing, even in a ladder. Of the `cores`, the first `tables` are used.
    A final's bots get the packages that they played with in the `practice` file.
    A job that `keeps_others` is for a few entrants, and leaves the rest of the file as it is.
    """

    tournament: Tournament
    out: Path
    practice: Path
    final: Final | None
    required: frozenset[str]
    struck_out: frozenset[str]
    removed: frozenset[str]
    renames: tuple[tuple[str, str], ...]
    keeps_others: bool
    cores: list[list[int]]
    tables: int
    number: int = 0
    """Its place among those that were sent to this process."""


class CallJob(Struct, frozen=True):
    """Any function that is too slow for the site's own process, or that opens its files."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


Job = CheckJob | PlayJob | PracticeJob | CallJob


class News(Struct, frozen=True, omit_defaults=True):
    """Any number of warnings and pulses, and then how the job ended. A `pulse` says what play is
    waiting for, if anything. A check that is done has its `steps`. A call has its `value`, and
    play the number of the job that it finished. On the way, practice sends its progress as
    values, and play whether its tables are idle."""

    warning: str | None = None
    pulse: str | None = None
    trouble: str | None = None
    done: bool = False
    steps: list[Step] = []
    value: Any = None


class Share(NamedTuple):
    """What a process and its bots get of the machine: these cores, if any, at a lower priority."""

    cores: Sequence[int]
    niceness: int


class JobProcess:
    """It starts with its first job, and again after any trouble."""

    def __init__(self, warn: Callable[[str], None], share: Share | None = None) -> None:
        self._warn, self._share = warn, share
        self._process: asyncio.subprocess.Process | None = None

    @property
    def has_started(self) -> bool:
        return self._process is not None

    async def run(
        self,
        job: Job,
        on_pulse: Callable[[str], None] = lambda _: None,
        on_value: Callable[[Any], None] = lambda _: None,
    ) -> News:
        """How it ended: `done`, or else with `trouble`."""
        try:
            process = self._process or await self._start()
        except OSError as error:
            return News(trouble=f"Can't start a process: {error.strerror}.")
        assert process.stdout
        self.send(job)
        while (line := await process.stdout.readline()).endswith(b"\n"):
            news = msgspec.json.decode(line, type=News)
            if news.warning:
                self._warn(news.warning)
            elif news.pulse is not None:
                on_pulse(news.pulse)
            elif news.value is not None and not news.done:
                on_value(news.value)
            else:
                if news.trouble:
                    await self.close()
                return news
        await self.close()
        return News(trouble=f"Its process {describe_exit(process.returncode or 0)} too soon.")

    async def _start(self) -> asyncio.subprocess.Process:
        # As for a worker: -P imports nothing from the working folder, and in a session of its
        # own it gets no Ctrl-C.
        self._process = process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "arena.contest.running.worker",
            stdin=PIPE, stdout=PIPE, start_new_session=True, limit=_MAX_LINE_BYTES,
        )  # fmt: skip
        if self._share:
            await _hold_to(self._share, process.pid)
        return process

    def send(self, job: Job) -> bool:
        """False if there is no process to hear it."""
        if not (self._process and self._process.stdin) or self._process.stdin.is_closing():
            return False
        self._process.stdin.write(pickle.dumps(job))
        return True

    async def close(self) -> None:
        """Any job stops in good order."""
        process, self._process = self._process, None
        if process and process.stdin:
            process.stdin.close()
            await process.communicate()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


async def _hold_to(share: Share, process: int) -> None:
    cores, niceness = share
    with suppress(OSError):
        if cores:
            os.sched_setaffinity(process, cores)
        os.setpriority(os.PRIO_PROCESS, process, os.getpriority(os.PRIO_PROCESS, 0) + niceness)
        # Linux may share a core out by sessions first. It takes ten such changes a second.
        for _ in range(20):
            with suppress(BlockingIOError):
                Path(f"/proc/{process}/autogroup").write_text(str(niceness))
                return
            await asyncio.sleep(0.1)


async def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Its value, as JSON gives it."""
    async with JobProcess(lambda _: None) as process:
        news = await process.run(CallJob(function, arguments))
    if not news.done:
        raise HostError(news.trouble)
    return news.value


_RETRY_S = (1, 2, 5, 15, 60)


def pause_after(failures: int) -> float:
    """Trouble is often brief, as when a killed site's run has yet to let go of the results file."""
    return _RETRY_S[min(failures, len(_RETRY_S)) - 1]
