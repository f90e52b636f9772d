"""A bot's files, unwrapped and fixed in the cache. A snapshot appears whole or not at all, and
never changes. An archive and the folder that it came from give the same one."""

import posixpath
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.bots import cache
from arena.bots.source import fingerprint
from arena.bots.source.archives import Unpacked, unpack
from arena.bots.source.entry import Entry
from arena.bots.source.files import Files, bot_files, check_size, is_results, left_out, lfs_note
from arena.bots.source.names import inner_folder, is_archive, stem_of
from arena.errors import InputError
from arena.text import listing, shorten

# A student's zip of a tar, in the zip that a course site makes of their files.
MAX_ARCHIVE_DEPTH = 3

IsCode = Callable[[str, Path], bool]


class Unwrapped(NamedTuple):
    """A bot's files, and the names of the folders and archives round them, outermost first."""

    files: Files
    wrappers: list[str]


def source_folder(snapshot: str) -> Path:
    return cache.folder() / snapshot / "source"


@contextmanager
def unwrapped(
    entry: Entry, is_code: IsCode, leave_out: Container[Path] = ()
) -> Iterator[Unwrapped]:
    """Yield an entry's files, taken out of any folders and archives that only wrap them.

    An archive among a bot's code is its data, and stays shut.
    """
    assert entry.path
    with cache.scratch_folder() as scratch:
        unpacked = Unpacked()

        def opened(archive: Path, number: int, only: dict[str, str] | None = None) -> Files:
            folder = Path(scratch, str(number))
            notes = unpack(archive, folder, unpacked, only)
            files = bot_files(folder)
            files.notes[:0] = notes
            return files

        depth = 0
        wrappers: list[str] = []
        if entry.path.is_file() and is_archive(entry.path.name):
            files = opened(entry.path, 0, entry.parts or None)
            depth = 0 if entry.parts else 1  # a class's download is not the bot's own archive
        elif entry.added_files and entry.own_name and entry.path.is_file():
            files = Files({entry.own_name: entry.path})  # the name that the course's code knows
        else:
            files = _gathered(entry.path, entry.parts, leave_out)
        while True:
            files = _less_wrappers(files, wrappers)
            inner = _inner_archive(files, is_code)
            if not inner:
                break
            depth += 1
            if depth > MAX_ARCHIVE_DEPTH:
                raise InputError(
                    f"its archives are nested over {MAX_ARCHIVE_DEPTH} deep, which is the limit."
                )
            held = opened(files.paths[inner], depth)
            files.drop(inner)
            files.add(held, _free_name(files, inner))
        _drop_results(files)
        sizes = {name: path.stat().st_size for name, path in files.paths.items()}
        check_size(sizes, len(sizes), sum(sizes.values()))
        if note := lfs_note(files):
            files.notes.insert(0, note)  # first, since a long list of notes is cut short
        yield Unwrapped(files, wrappers)


def _gathered(path: Path, parts: dict[str, str], leave_out: Container[Path]) -> Files:
    if not parts:
        return bot_files(path, leave_out)
    files = Files()
    for old, new in parts.items():
        found = bot_files(path / old, leave_out)
        if (path / old).is_dir():
            files.add(found, new)
        else:
            files.paths[new] = path / old
    return files


def _less_wrappers(files: Files, wrappers: list[str]) -> Files:
    folders = [posixpath.dirname(name) for name in (*files.paths, *files.links)]
    common = PurePosixPath(posixpath.commonpath(folders) if folders else "")
    wrappers += common.parts
    return files.within(common)


def _inner_archive(files: Files, is_code: IsCode) -> str | None:
    archives = sorted(filter(is_archive, files.paths))
    if not archives or any(is_code(name, path) for name, path in files.paths.items()):
        return None
    if len(archives) > 1:
        raise InputError(
            f"it holds {shorten(listing(archives))}, and any of them could be the bot. Keep one, "
            "or if each is a bot, enter each by itself."
        )
    return archives[0]


def _free_name(files: Files, archive: str) -> str:
    """Return a name for the folder that takes an archive's place."""
    name = PurePosixPath(archive).with_name(stem_of(archive).lstrip(".") or "bot")
    taken = (PurePosixPath(other).is_relative_to(name) for other in (*files.paths, *files.links))
    return archive if any(taken) else str(name)


def _drop_results(files: Files) -> None:
    """Leave out the folder `results`. `bot_files` did so only at the top, which may have been a
    wrapper."""
    for folder in {PurePosixPath(), inner_folder(files.paths)}:
        held = files.within(folder / "results").paths
        if "." not in held:  # otherwise `results` is a file, which stays
            files.drop(str(folder / "results"))
            if not all(map(is_results, held.values())):
                files.notes.append(left_out("results", "the folder for tournaments' results"))


def keep(files: Files) -> str:
    """Save the files in the cache as a snapshot, unless they are there, and return its name."""
    snapshot = fingerprint.of_layout(files)
    cache.claim(snapshot)
    if source_folder(snapshot).is_dir():
        return snapshot
    with cache.scratch_folder() as scratch:
        copy = Path(scratch, "source")
        files.copy_to(copy)
        # The author may have saved a file since, so the copy is what gets the name.
        copied = {name: copy / name for name in files.paths}
        snapshot = fingerprint.of_layout(Files(copied, files.links, files.folders))
        cache.claim(snapshot)
        source_folder(snapshot).parent.mkdir(exist_ok=True)
        cache.publish(copy, source_folder(snapshot))
    return snapshot
