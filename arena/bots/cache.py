"""The cache: snapshots with their builds, and environments of packages. Any of it can be made
again, so it may be pruned, but never from under a run that has claimed it."""

import errno
import os
import re
import tempfile
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from arena.errors import HostError
from arena.system import system
from arena.system.interface import Lock

PACKAGES = "packages"
_SNAPSHOT = re.compile("[0-9a-f]{64}")
_LABEL = "label"
# No unpacking or fetching lasts this long, so an older scratch folder was left by a kill.
_STALE_S = 24 * 3600
_LEAST_FREE_BYTES = 2**26
USUAL_DAYS = 30

# One descriptor holds every claim, each as a lock on one byte. Closing any would drop them all.
_claims: dict[Path, int] = {}


class Item(Struct):
    """An item in the cache. `path` is relative to the cache's folder, and `used` is a Unix
    time."""

    kind: Literal["bot", "packages", "scratch"]
    label: str
    path: str
    size: int
    used: float


def folder() -> Path:
    return system.cache_folder("spades-arena").absolute()


@contextmanager
def writing() -> Iterator[None]:
    try:
        folder().mkdir(0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise HostError(
            f"Can't write to the cache, {folder()}: {error.strerror}. "
            "XDG_CACHE_HOME chooses another place."
        ) from None


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """Return a temporary folder inside the cache, so that a move from it into the cache is
    atomic."""
    with writing():
        # What can't be removed now, as while a virus scanner has it open, is pruned later.
        return tempfile.TemporaryDirectory(None, "scratch-", folder(), ignore_cleanup_errors=True)


def publish(finished: Path, place: Path) -> None:
    """Move a finished folder to its place, unless another run has put one there first."""
    try:
        system.rename(finished, place)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise


def claim(name: str) -> None:
    """Keep an item from being pruned for as long as this process lives. It need not exist yet."""
    _lock(name, "shared")
    with suppress(FileNotFoundError):
        os.utime(folder() / name)


def release(name: str) -> None:
    """Give up the claim on an item that this process no longer needs."""
    _lock(name, "none")


def is_full(path: Path) -> bool:
    """Return whether the disk that holds `path` has too little room for a build."""
    return system.free_bytes(path) < _LEAST_FREE_BYTES


def label(name: str, text: str) -> None:
    """Save the text that describes an item in `arena cache`."""
    (folder() / name / _LABEL).write_text(text, encoding="utf-8", errors="replace")


def _lock(name: str, lock: Lock) -> bool:
    path = folder() / "claims.lock"
    if path not in _claims or not os.fstat(_claims[path]).st_nlink:
        with writing():
            _claims[path] = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    return system.lock_byte(_claims[path], zlib.crc32(name.encode()), lock)


def items() -> list[Item]:
    """List the cache's items: packages first, since they are few and large, and then the most
    recently used."""
    kinds: dict[Literal["bot", "packages", "scratch"], Iterator[Path]] = {
        "bot": (path for path in folder().glob("*") if _SNAPSHOT.fullmatch(path.name)),
        "packages": folder().glob(f"{PACKAGES}/*"),
        "scratch": folder().glob("scratch-*"),
    }
    found = []
    for kind, paths in kinds.items():
        for path in paths:
            with suppress(FileNotFoundError):  # another process has removed it
                name, used = path.relative_to(folder()).as_posix(), path.stat().st_mtime
                if kind != "scratch" or used < time.time() - _STALE_S:
                    found.append(Item(kind, _label_of(path), name, size_of(path)[0], used))
    return sorted(found, key=lambda item: (item.kind != "packages", -item.used))


def _label_of(path: Path) -> str:
    with suppress(OSError):
        return (path / _LABEL).read_text(encoding="utf-8", errors="replace")
    return ""


def prune(days: float) -> tuple[list[Item], list[Item], list[Item]]:
    """Remove the items that have not been used for this many days.

    Returns three lists: the items removed, the old ones that a run is using, and the newer ones.
    """
    removed: list[Item] = []
    in_use: list[Item] = []
    recent: list[Item] = []
    for item in items():
        is_old = item.used <= time.time() - days * 24 * 3600
        if not is_old:
            recent.append(item)
        elif discard(item):
            removed.append(item)
        else:
            in_use.append(item)
    return removed, in_use, recent


def discard(item: Item) -> bool:
    """Remove an item and return True, or return False if a run is using it."""
    if not _lock(item.path, "sole"):
        return False
    try:
        # Rename it first, so that a kill leaves no half of it to be taken for the whole. A full
        # disk has no room for a new scratch folder, so the item itself becomes one.
        with suppress(FileNotFoundError):
            remove((folder() / item.path).rename(folder() / f"scratch-{uuid.uuid4().hex}"))
    finally:
        _lock(item.path, "none")
    return True


def size_of(path: Path, most_files: float = float("inf")) -> tuple[int, int]:
    """Return a folder's bytes on disk and its number of files. It follows no link, and stops
    counting once it is past `most_files`."""
    size = files = 0
    folders = [str(path)]
    while folders and files <= most_files:
        try:
            with os.scandir(folders.pop()) as children:
                for child in children:
                    with suppress(FileNotFoundError):
                        size += system.bytes_on_disk(child.stat(follow_symlinks=False))
                        files += 1
                        if child.is_dir(follow_symlinks=False):
                            folders.append(child.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # a folder that we can't look into could hold anything
            if most_files < float("inf"):
                return size, int(most_files) + 1
    return size, files


def remove(path: Path) -> None:
    """Remove a folder, even one that a build has left unreadable or too deep for `rmtree`."""
    if path.exists():
        system.remove_tree(path)
