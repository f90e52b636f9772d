"""Opening a results file. A file that isn't ours, or is from a newer release, is left untouched.

A results file holds a seed, so we write it such that only its owner may read it.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO
from weakref import WeakValueDictionary

import msgspec

from arena.errors import HostError, InputError
from arena.options import Message, Option
from arena.records.signature import APPLICATION_ID
from arena.records.terms import Terms
from arena.results.paths import lock_of, reviews_of
from arena.results.store.migrations import upgrade, version_of
from arena.results.store.rows import as_json
from arena.results.store.schema import FORMAT_VERSION, TABLES
from arena.results.store.setup import Setup
from arena.system import system
from arena.userfiles.databases import header_of, uri_of
from arena.userfiles.locks import Held, holding, is_held
from arena.userfiles.writing import (
    create_private,
    make_private,
    new_private_file,
    try_to_remove,
    writing_to,
)

# A commit holds readers up for a moment. The wait is this long in case the disk is very slow.
_BUSY_S = 30
_EXPORT = b'{"version"'


@contextmanager
def connect(path: Path, to_write: bool = False) -> Iterator[sqlite3.Connection]:
    """Yield a connection to a results file, in the current format.

    An older file is upgraded only if `to_write` is set. A reader gets an upgraded copy. Raises
    InputError if the file is damaged or can't be opened, and HostError if the host is at fault.
    """
    if held := _held.get(path):
        yield held
        return
    with suppress(sqlite3.Error):  # opening the file, below, will explain the error
        _check_header(path)
    try:
        # Even a reader needs permission to write, to undo a commit that a kill cut short.
        mode = "rw" if os.access(path, os.W_OK) else "ro"
        if to_write and mode == "ro":
            raise InputError(f"Can't write {path}: Permission denied.")
        if to_write:
            keep_private(path)
        uri = f"{uri_of(path)}?mode={mode}"
        # A caller that runs trio itself has its games stored by another thread, while it waits.
        connection = sqlite3.connect(uri, timeout=_BUSY_S, uri=True, check_same_thread=False)
        with closing(connection):
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.execute("PRAGMA fullfsync = ON")  # or on macOS a power cut may corrupt it
            version = version_of(connection)  # any read undoes that commit
            refuse_if_cut_short(connection, path)
            if version < FORMAT_VERSION:
                if not to_write:
                    yield _upgraded_copy(connection, path)
                    return
                upgrade(connection)
            yield connection
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise _explained(error, path) from None


def refuse_if_cut_short(connection: sqlite3.Connection, path: Path) -> None:
    """Raise sqlite3.DatabaseError if the file ends in the middle of a page.

    SQLite notices a missing page, but reads the missing part of a page as zeros.
    """
    ((page_bytes,),) = connection.execute("PRAGMA page_size")
    if path.stat().st_size % page_bytes:
        raise sqlite3.DatabaseError("its end is missing, as after a copy that was cut short")


class _Copy(sqlite3.Connection):
    """A temporary file, which SQLite removes however the process ends."""

    def __del__(self) -> None:
        self.close()


# One command opens a file several times, so the last copy is kept.
_last_copy: dict[tuple[int, ...], _Copy] = {}
_held: WeakValueDictionary[Path, _Copy] = WeakValueDictionary()


def _copy_of(original: sqlite3.Connection, path: Path) -> _Copy:
    """Return a temporary copy, in the current format."""
    copy = sqlite3.connect("", factory=_Copy, check_same_thread=False)
    copy.execute("PRAGMA trusted_schema = OFF")
    with _copying(path, "the temporary folder, which TMPDIR chooses"):
        original.backup(copy)
        upgrade(copy)
    return copy


@contextmanager
def _copying(path: Path, place: Path | str) -> Iterator[None]:
    """Raise HostError if there is no room at `place`.

    Otherwise `connect` would blame the original file.
    """
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname not in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
            raise
        raise HostError(f"Can't copy {path} to {place}: {error}.") from None


def hold(path: Path) -> tuple[Path, object]:
    """Copy the results as they stand. Return a path that reads the copy, and a handle.

    The copy lasts until the handle is dropped, whatever becomes of the file.
    """
    alias = Path(os.devnull, os.urandom(16).hex(), path.name)  # no real file can have this path
    with connect(path) as original:
        _held[alias] = copy = _copy_of(original, path)
    return alias, copy


def as_bytes(path: Path) -> bytes:
    with connect(path) as connection:
        return connection.serialize()


@contextmanager
def unnamed_copy(path: Path, folder: Path) -> Iterator[IO[bytes]]:
    """Yield the results as they stand at one moment, in a file on the disk of `folder`. Except on
    Windows, it has no name by the time that it holds anything, so a kill leaves no seed about."""
    with writing_to(folder):
        descriptor, name = tempfile.mkstemp(prefix=".arena-", dir=folder)
    with ExitStack() as afterwards, open(descriptor, "rb") as file:
        try:
            copy = sqlite3.connect(name)
        finally:
            if not try_to_remove(Path(name)):
                afterwards.callback(os.unlink, name)
        with closing(copy), connect(path) as original, _copying(path, folder):
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            original.backup(copy)
        yield file


def save_copy(path: Path, target: Path) -> None:
    """Write a new results file, which appears whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with unnamed_copy(path, target.absolute().parent) as copy, new_private_file(target) as file:
        shutil.copyfileobj(copy, file)


def _upgraded_copy(original: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    stat = path.stat()
    key = (stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    if not (copy := _last_copy.get(key)):
        copy = _copy_of(original, path)
        _last_copy.clear()
        _last_copy[key] = copy
    return copy


def _explained(error: Exception, path: Path) -> Exception:
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    if name.startswith(("FULL", "IOERR", "CANTOPEN", "NOMEM", "BUSY", "READONLY")):
        return HostError(f"Can't use {path}: {error}. The games that it held are safe.")
    return InputError(f"{path} is damaged: {error}. Restore it from a whole copy.")


def _check_header(path: Path) -> None:
    try:
        if not (header := header_of(path)):
            with path.open("rb") as file:
                if file.read(len(_EXPORT)) == _EXPORT:
                    raise InputError(
                        f"{path} is an export, and this needs the results file that it came from."
                    )
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
    if not header or header.application_id != APPLICATION_ID:
        raise InputError(f"{path} is not a Spades Arena results file. It was left untouched.")
    if (version := header.user_version) > FORMAT_VERSION:
        raise InputError(
            f"{path} is from a newer release: it has format {version}, and this one reads up to "
            f"{FORMAT_VERSION}. Upgrade spades-arena. The file was left untouched."
        )


def keep_private(path: Path) -> None:
    """Shut other users out of a results file of an earlier release, and of what is beside it."""
    with suppress(InputError, sqlite3.Error):
        _check_header(path)
        make_private(path, Path(f"{path.resolve()}-journal"), reviews_of(path))


def has_results(path: Path) -> bool:
    """Return whether `path` is taken. An empty file, such as mktemp leaves, is free for use."""
    return path.exists() and not (path.is_file() and path.stat().st_size == 0)


def create(path: Path, terms: Terms, setup: Setup) -> None:
    """Create a results file, which appears whole or not at all.

    The file uses the rollback journal, not WAL, so that a copy of the one file has every game.
    """
    path = path.resolve()
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.unlink(missing_ok=True)
        create_private(draft)
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT_VERSION}; BEGIN; {TABLES}"
            )
            meta = {"terms": as_json(terms), "setup": as_json(setup)}
            connection.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
            connection.commit()
        # A journal left by a deleted file would be played back into this one.
        Path(f"{path}-journal").unlink(missing_ok=True)
        system.rename(draft, path)
    except sqlite3.DatabaseError as error:
        raise HostError(f"Can't create {path}: {error}.") from None
    finally:
        draft.unlink(missing_ok=True)


class Busy(InputError):
    """The error when another run is writing to the results file."""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock that lets one run write to `path`. Raises Busy if another run has it.

    The lock is released when the process ends.
    """
    with ExitStack() as lock:
        try:
            lock.enter_context(holding(lock_of(path), wait=False))
        except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
            raise InputError(f"Can't write {path}: {error.strerror}.") from None
        except Held:
            busy = f"Another run is writing to {path}. Wait for it, or choose another "
            raise Busy(Message(busy, Option("out", None), ".")) from None
        keep_private(path)  # even if it is only to be set aside
        yield


def is_locked(path: Path) -> bool:
    """Return whether a run holds the lock.

    A killed run leaves the lock's file, but not the lock.
    """
    return is_held(lock_of(path))
