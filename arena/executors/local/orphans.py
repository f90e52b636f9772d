"""Ending what bots leave behind, for a command that seats them itself, with no worker."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.system import system


@contextmanager
def leaving_no_strays() -> Iterator[None]:
    system.adopt_orphans()
    try:
        yield
    finally:
        system.end_strays()
