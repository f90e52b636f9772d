"""A lock between processes, which is released when its holder ends.

The lock's file exists only while the lock is held, or after a kill. The file alone means nothing.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.userfiles.writing import try_to_remove


class Held(Exception):
    """The error raised when someone else holds the lock."""


@contextmanager
def holding(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold the lock at `path`, making its folder if need be.

    Raises `OSError`. Without `wait`, raises `Held` if someone else holds the lock.
    """
    from filelock import lock_descriptor  # slow to import, and most commands only read

    while True:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, is_left = _open(path, os.O_CREAT), False
        try:
            if not lock_descriptor(descriptor, blocking=wait):
                raise Held
            if os.fstat(descriptor).st_nlink:  # otherwise its last holder has just removed it
                try:
                    yield
                finally:
                    is_left = not try_to_remove(path)
                return
        finally:
            os.close(descriptor)
            if is_left:  # Windows removes it only while nobody has it open
                try_to_remove(path)


def is_held(path: Path) -> bool:
    try:
        descriptor = _open(path)
    except OSError:
        return False
    from filelock import lock_descriptor

    try:
        return not lock_descriptor(descriptor, blocking=False)
    finally:
        os.close(descriptor)


def _open(path: Path, flags: int = 0) -> int:
    """Open the lock's file, for writing if that is allowed.

    NFS locks only a file that is open for writing, but another user's file may not allow that.
    """
    is_anothers = os.path.exists(path) and not os.access(path, os.W_OK)
    return os.open(path, flags | (os.O_RDONLY if is_anothers else os.O_RDWR), 0o666)
