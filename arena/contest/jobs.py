"""The work that a contest does in processes of its own. A job is sent pickled, and news of it
comes back as JSON lines."""

import asyncio
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from subprocess import PIPE

import msgspec
from msgspec import Struct

from arena.bots.sandbox.child import describe_exit
from arena.bots.source.entry import Entry
from arena.check.steps import Step
from arena.executors.executor import Hosting
from arena.tournament.config.settings import Tournament

# A warning may quote the build logs of a whole field.
_MAX_LINE_BYTES = 2**26


class CheckJob(Struct, frozen=True):
    tournament: Tournament
    hosting: Hosting
    entry: Entry


class PlayJob(Struct, frozen=True):
    tournament: Tournament
    hosting: Hosting
    out: Path


class SurveyJob(Struct, frozen=True):
    """Warn of each house bot that can't play."""

    tournament: Tournament


Job = CheckJob | PlayJob | SurveyJob


class News(Struct, frozen=True):
    """Any number of warnings, and then how the job ended. A check that is done has its `steps`."""

    warning: str | None = None
    trouble: str | None = None
    done: bool = False
    steps: list[Step] | None = None


async def run_job(job: Job, warn: Callable[[str], None]) -> News:
    """How it ended: `done`, or else with `trouble`. Cancelling it stops the job in good order."""
    try:
        # As for a worker: -P imports nothing from the working folder, and in a session of its own
        # it gets no Ctrl-C.
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "arena.contest.worker",
            stdin=PIPE, stdout=PIPE, start_new_session=True, limit=_MAX_LINE_BYTES,
        )  # fmt: skip
    except OSError as error:
        return News(trouble=f"Can't start a process: {error.strerror}.")
    assert process.stdin and process.stdout
    news = News()
    try:
        process.stdin.write(pickle.dumps(job))
        while (line := await process.stdout.readline()).endswith(b"\n"):
            news = msgspec.json.decode(line, type=News)
            if news.warning:
                warn(news.warning)
    finally:
        process.stdin.close()
        status = await process.wait()
    if news.done or news.trouble:
        return news
    return News(trouble=f"Its process {describe_exit(status)} before it was done.")
