"""`--trace`: every line to (>>) and from (<<) a bot, on standard error."""

import sys
from contextlib import suppress

from arena.referee.link import Trace
from arena.text import one_line


def tracer(name: str, seat: int) -> Trace:
    def trace(arrow: str, data: bytes) -> None:
        lines = data.decode(errors="backslashreplace").splitlines()
        text = "".join(one_line(f"{name} (seat {seat}) {arrow} {line}") + "\n" for line in lines)
        with suppress(BrokenPipeError):
            sys.stderr.write(text)
            sys.stderr.flush()

    return trace
