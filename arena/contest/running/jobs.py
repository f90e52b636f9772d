"""The work that a contest does in processes of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from msgspec import Struct

from arena.bots.sandbox.child import describe_exit
from arena.bots.source.entry import Entry
from arena.check.steps import Step
from arena.contest.ledger.contents import Final
from arena.contest.workbench.messages import PracticeJob
from arena.errors import HostError
from arena.executors.job_pipes import JobPipes, Share
from arena.tournament.config.settings import Tournament


class CheckJob(Struct, frozen=True):
    tournament: Tournament
    entry: Entry
    cores: list[int]


class PlayJob(Struct, frozen=True):
    """A job to play a field. A later job, sent to the same process, changes the field during play.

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
    """The job's place among those that were sent to this process."""


class CallJob(Struct, frozen=True):
    """A call to a function that is too slow for the site's own process, or that opens its files."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


Job = CheckJob | PlayJob | PracticeJob | CallJob


class News(Struct, frozen=True, omit_defaults=True):
    """A message from a job's process: a warning, a pulse, a value, or how the job ended.

    A `pulse` says what play is waiting for, if anything. A check that is `done` has its `steps`. A
    call that is done has its `value`, and play has the number of the job that it finished. Before
    that, practice sends its progress as values, and play sends whether its tables are idle.
    """

    warning: str | None = None
    pulse: str | None = None
    trouble: str | None = None
    done: bool = False
    steps: list[Step] = []
    value: Any = None


class JobProcess:
    """A process that runs jobs. It starts with its first job, and again after any trouble."""

    def __init__(self, warn: Callable[[str], None], share: Share | None = None) -> None:
        self._warn, self._share = warn, share
        self._pipes: JobPipes | None = None

    @property
    def has_started(self) -> bool:
        return self._pipes is not None

    async def run(
        self,
        job: Job,
        on_pulse: Callable[[str], None] = lambda _: None,
        on_value: Callable[[Any], None] = lambda _: None,
    ) -> News:
        """Run a job, and return the news of how it ended: `done`, or else with `trouble`."""
        try:
            pipes = self._pipes or await self._start()
        except OSError as error:
            return News(trouble=f"Can't start a process: {error.strerror}.")
        pipes.send(job)
        while news := await pipes.hear(News):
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
        self._pipes = None
        return News(trouble=f"Its process {describe_exit(await pipes.close())} too soon.")

    async def _start(self) -> JobPipes:
        self._pipes = pipes = await JobPipes.start("arena.contest.running.worker")
        if self._share:
            await pipes.hold_to(self._share)
        return pipes

    def send(self, job: Job) -> bool:
        """Send a job to the running process. Return False if there is no process to hear it."""
        return self._pipes is not None and self._pipes.send(job)

    async def close(self) -> None:
        """End the process. Any job stops in good order."""
        pipes, self._pipes = self._pipes, None
        if pipes:
            await pipes.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


async def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Call a function in a new process, and return its value as JSON gives it.

    Raises HostError if the call fails.
    """
    async with JobProcess(lambda _: None) as process:
        news = await process.run(CallJob(function, arguments))
    if not news.done:
        raise HostError(news.trouble)
    return news.value


_RETRY_S = (1, 2, 5, 15, 60)


def pause_after(failures: int) -> float:
    """Return how many seconds to wait after so many failures.

    The first pauses are short, since trouble is often brief, as when a killed site's run has yet to
    let go of the results file.
    """
    return _RETRY_S[min(failures, len(_RETRY_S)) - 1]
