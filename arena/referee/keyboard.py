"""Lines from standard input, read so that the table's other tasks go on meanwhile."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Full, Queue

import trio

from arena.system import system

# No move is nearly this long. It bounds the memory that endless piped input can take.
_MAX_LINE_BYTES = 1024
_MOST_WAITING = 1000


async def read_line() -> str | None:
    """Return the next line of standard input, or None at its end."""
    if sys.stdin is None:  # it was closed, and descriptor 0 is now something of ours
        return None
    # A thread, since input may be a plain file, which can't be waited for.
    line = await trio.to_thread.run_sync(_read_line, abandon_on_cancel=True)
    return line.decode(errors="replace") if line else None


def _read_line(fd: int = 0) -> bytes:
    """Read a line from the descriptor. This avoids `sys.stdin`, whose lock an abandoned thread
    would still hold as Python exits."""
    line = b""
    while not line.endswith(b"\n") and len(line) < _MAX_LINE_BYTES and (byte := os.read(fd, 1)):
        line += byte
    return line


class PipedLines:
    """Lines from the process that started us. They are read as they come, so that we see that
    process end even while a bot is thinking."""

    def __init__(self) -> None:
        self._lines: Queue[bytes] = Queue(_MOST_WAITING)

    def listen(self, at_the_end: Callable[[], None]) -> None:
        def relay(fd: int) -> None:
            while line := _read_line(fd):
                with suppress(Full):
                    self._lines.put_nowait(line)
            at_the_end()

        threading.Thread(target=relay, args=[system.own_input()], daemon=True).start()

    async def read_line(self) -> bytes:
        return await trio.to_thread.run_sync(self._lines.get, abandon_on_cancel=True)
