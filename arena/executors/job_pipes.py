"""The pipes between a site and its processes: tables, checks, the contest's play and practice.

A job goes pickled to the process's input, and news comes back as JSON lines. The process must stop
when its input ends, which it does however the site ends, `kill -9` included.
"""

import asyncio
import pickle
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from subprocess import PIPE
from typing import NamedTuple, Self, TypeVar

import msgspec

from arena.system import system

News = TypeVar("News")

# A warning may quote the build logs of a whole field.
_MAX_LINE_BYTES = 2**26
# A process stops its bots in good order well within this.
_GRACE_S = 10
_telling = threading.Lock()


class Share(NamedTuple):
    """The share of the machine that a process and its bots get: these cores, if any are given, at a
    lower priority."""

    cores: Sequence[int]
    niceness: int


class JobPipes:
    """The site's end of the pipes to one of its processes."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout

    @classmethod
    async def start(cls, module: str) -> Self:
        # -P imports nothing from the working folder. `apart` keeps our Ctrl-C from the process.
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", module,
            stdin=PIPE, stdout=PIPE, limit=_MAX_LINE_BYTES, **system.apart(),
        )  # fmt: skip
        return cls(process)

    async def hold_to(self, share: Share) -> None:
        pid, (cores, niceness) = self._process.pid, share
        with suppress(OSError):
            system.pin(cores, pid)
            system.give_way(niceness, pid)
            for _ in range(20):
                with suppress(BlockingIOError):
                    system.session_gives_way(niceness, pid)
                    return
                await asyncio.sleep(0.1)

    def send(self, job: object) -> bool:
        """Send a job. Return False if the process is not there to hear it."""
        return self.write(pickle.dumps(job))

    def write(self, data: bytes) -> bool:
        if self._input.is_closing():
            return False
        self._input.write(data)
        return True

    async def hear(self, kind: type[News]) -> News | None:
        """Return the next news, or None if the process has ended."""
        line = await self._output.readline()
        return msgspec.json.decode(line, type=kind) if line.endswith(b"\n") else None

    async def close(self) -> int:
        """End the process, and return its status. It is waited for even if this is cancelled."""
        try:
            return await self._end()
        except asyncio.CancelledError:
            await self._end()
            raise

    async def _end(self) -> int:
        self._input.close()
        try:
            await asyncio.wait_for(self._process.communicate(), _GRACE_S)
        except TimeoutError:
            self._process.kill()
        return await self._process.wait()


def tell(news: object) -> None:
    """Send news to the site, from any thread of the process. The site may have gone."""
    with _telling, suppress(OSError), open(1, "wb", closefd=False) as site:
        site.write(msgspec.json.encode(news) + b"\n")
