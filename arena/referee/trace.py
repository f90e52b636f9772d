"""`--trace`: every line to (>>) and from (<<) a bot, on standard error."""

import sys
from contextlib import suppress

from arena.referee.link import Trace
from arena.text import one_line


def tracer(name: str, seat: int | None = None) -> Trace:
    who = name if seat is None else f"{name} (seat {seat})"

    def trace(arrow: str, data: bytes) -> None:
        lines = data.decode(errors="backslashreplace").splitlines()
        text = "".join(one_line(f"{who} {arrow} {line}") + "\n" for line in lines)
        with suppress(BrokenPipeError):
            sys.stderr.write(text)
            sys.stderr.flush()

    return trace
