"""A bot that has been admitted: its files are fixed and it has a fingerprint."""

import errno
import hashlib
import os
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from arena.bots.languages.recipe import recipe_of, starting_point
from arena.bots.source.entry import Entry, missing, resolve
from arena.bots.source.files import fingerprint
from arena.bots.source.snapshot import source_folder, take_snapshot
from arena.errors import InputError
from arena.text import printable

_HOST_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN,
                errno.EFBIG, errno.EIO)  # fmt: skip


class Bot(Struct, frozen=True):
    """Runs in its `snapshot`, or without one in `home`. `home` is where the user keeps it."""

    name: str
    fingerprint: str
    snapshot: str | None
    home: str
    command: tuple[str, ...]
    build: tuple[str, ...] = ()
    env: dict[str, str] = {}
    single_file: bool = False


def admit(entry: Entry, leave_out: Container[Path] = ()) -> Bot:
    """`leave_out` are real paths that must not go into its snapshot."""
    with blaming_the_bot():
        if entry.path is None:
            return _admit_command(entry)
        return _admit_files(entry, entry.path, leave_out)


@contextmanager
def blaming_the_bot() -> Iterator[None]:
    """An unreadable file is the bot's problem. A full disk is not."""
    try:
        yield
    except OSError as error:
        if error.errno in _HOST_ERRORS:
            raise
        raise InputError(f"can't use {error.filename or 'it'}: {error.strerror}.") from None


def _admit_files(entry: Entry, path: Path, leave_out: Container[Path]) -> Bot:
    if not (path.is_file() or path.is_dir()):
        raise InputError(missing(path))
    snapshot = take_snapshot(path, leave_out)
    source = source_folder(snapshot)
    recipe, start = recipe_of(source, path.stem), starting_point(source, path.stem)
    return Bot(
        name=entry.name,
        fingerprint=_digest(f"{snapshot}/{printable(start.name)}", entry),
        snapshot=snapshot,
        home=str(path),
        command=recipe.command + entry.args,
        build=recipe.build,
        env=entry.env,
        single_file=path.is_file() and path.suffix.lower() != ".zip",
    )


def _admit_command(entry: Entry) -> Bot:
    home = resolve(entry.dir, entry.base)
    if not home.is_dir():
        raise InputError(f"its `dir`, {entry.dir}, is not a folder.")
    command = entry.command + entry.args
    files = {word: path for word, path in named_paths(command, home).items() if path.is_file()}
    return Bot(
        name=entry.name,
        fingerprint=_digest(fingerprint(files), entry),
        snapshot=None,
        home=str(home),
        command=command,
        env=entry.env,
    )


def named_paths(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """The files and folders that a command's words name, `--option=path` included."""
    words = list(command if "/" in command[0] else command[1:])  # a bare program is on PATH
    words += [word.partition("=")[2] for word in words]
    paths = {word: Path(os.path.abspath(folder / word)) for word in words if word}
    return {word: p for word, p in paths.items() if os.path.isfile(p) or os.path.isdir(p)}


def _digest(files: str, entry: Entry) -> str:
    """Results files hold this, so what goes into it may never change."""
    parts = [files, entry.command, entry.dir, entry.args, sorted(entry.env.items())]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
