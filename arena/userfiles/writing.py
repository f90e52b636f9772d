"""Writing files that hold secrets, on disks that may be full, in a process that may be killed."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import IO

from arena.errors import InputError
from arena.system import system
from arena.userfiles.databases import may_be_database

PRIVATE = 0o600
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def writing_to(place: Path | str) -> Iterator[None]:
    """Make an OSError from a full disk name `place`. It would otherwise name a temporary file, the
    source of a copy, or nothing."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            raise OSError(error.errno, error.strerror, str(place)) from None
        raise


def file_name_for(name: str, taken: set[str]) -> str:
    """Return a file name that any system allows and that is not `taken`, ignoring letter case. The
    name is added to `taken`."""
    safe = (
        re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$', "_", name).encode()[:200].decode(errors="ignore")
    )
    safe = system.file_name(safe)
    spellings = chain([safe], (f"{safe} ({number})" for number in count(2)))
    free = next(spelling for spelling in spellings if spelling.casefold() not in taken)
    taken.add(free.casefold())
    return free


def starts_with(path: Path, mark: bytes) -> bool:
    """Return whether `path` is a file that begins with `mark`, as one that we wrote does."""
    if not path.is_file() or may_be_database(path):
        return False
    with path.open("rb") as file:
        return file.read(len(mark)) == mark


def refuse_to_replace(path: Path, mark: bytes) -> None:
    """Raise InputError if `--save` would write over anything but an earlier file of its own."""
    if path.is_file() and path.stat().st_size and not starts_with(path, mark):
        raise InputError(f"{path} holds something else. Give --save another name.")


def create_private(path: Path) -> None:
    """Make an empty file that only its owner can read.

    Raises FileExistsError if there is one already, and so never opens a file that SQLite has
    locked. SQLite gives a journal the same mode as its database.
    """
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, PRIVATE))


def make_private(*files: Path | int) -> None:
    """Shut everyone but the owner out of these files or folders, given by path or descriptor.

    A file is skipped if it is missing, is a device or a pipe, or has a mode that we can't change,
    as on Windows or on a disk that keeps no modes.
    """
    for file in files:
        with suppress(OSError):
            system.make_private(file)


@contextmanager
def new_private_file(target: Path) -> Iterator[IO[bytes]]:
    """Yield a file that becomes `target` once it is whole and on the disk. Raises OSError.

    Until then it has no name, so a kill leaves nothing. On a disk that can't do that, such as NFS,
    it is a private `.NAME.part`, which the next attempt removes."""
    part = target.with_name(f".{target.name}.part")
    part.unlink(missing_ok=True)
    unnamed = system.open_unnamed(target.parent, PRIVATE)
    try:
        if unnamed is None:
            create_private(part)
        with writing_to(target), open(part if unnamed is None else unnamed, "wb") as file:
            yield file
            file.flush()
            system.sync(file.fileno())
            if unnamed is not None:
                system.give_name(unnamed, target)
        if unnamed is None:
            system.rename(part, target)
    finally:
        part.unlink(missing_ok=True)


def try_to_remove(path: Path) -> bool:
    """Remove a file, and return whether it has gone. Windows can't remove one that is open."""
    with suppress(PermissionError):
        path.unlink(missing_ok=True)
        return True
    return False
