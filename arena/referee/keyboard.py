"""Lines from standard input, read so that the table's other tasks go on meanwhile."""

import os
import sys

import trio

# No move is nearly this long. It bounds the memory that endless piped input can take.
_MAX_LINE_BYTES = 1024


async def read_line() -> str | None:
    """None at the end of input."""
    if sys.stdin is None:  # it was closed, and descriptor 0 is now something of ours
        return None
    # A thread, since input may be a plain file, which can't be waited for.
    line = await trio.to_thread.run_sync(_read_line, abandon_on_cancel=True)
    return line.decode(errors="replace") if line else None


def _read_line() -> bytes:
    """Not through `sys.stdin`, whose lock an abandoned thread would hold as Python exits."""
    line = b""
    while not line.endswith(b"\n") and len(line) < _MAX_LINE_BYTES and (byte := os.read(0, 1)):
        line += byte
    return line
