"""`--trace`: every line to (>>) and from (<<) a bot, on standard error."""

import sys
from contextlib import suppress

from arena.referee.pipes import Trace
from arena.text import one_line


def tracer(name: str, seat: int | None = None) -> Trace:
    who = name if seat is None else f"{name} (seat {seat})"

    partial = b""

    def trace(arrow: str, data: bytes) -> None:
        """Print each whole line. A reply may come in pieces, and one that never ends is quoted by
        its fault instead."""
        nonlocal partial
        if arrow == "<<":
            data, _, partial = (partial + data).rpartition(b"\n")
        else:
            data = data.rpartition(b"\n")[0]
        lines = data.decode(errors="backslashreplace").split("\n") if data else []
        text = "".join(one_line(f"{who} {arrow} {line}") + "\n" for line in lines)
        with suppress(BrokenPipeError):
            sys.stderr.write(text)
            sys.stderr.flush()

    return trace
