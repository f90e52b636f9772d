"""The site's side of a job."""

import asyncio
import pickle
import sys
from collections.abc import Callable
from subprocess import PIPE

import msgspec

from arena.bots.sandbox.child import describe_exit
from arena.contest.orders import News, Order

# A warning may quote the build logs of a whole field.
_MAX_LINE_BYTES = 2**26


async def run_job(order: Order, warn: Callable[[str], None]) -> News:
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
        process.stdin.write(pickle.dumps(order))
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
