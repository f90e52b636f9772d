"""Telling one version of a bot from another. Results files hold these digests, so what a given
bot yields may never change."""

import hashlib
import os
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from arena.bots.source.entry import Entry, resolve
from arena.bots.source.files import Files, bot_files, is_executable
from arena.bots.toolchains import is_system, is_too_wide
from arena.errors import InputError
from arena.userfiles.databases import sha256_of

_NOT_FILES = ("/dev/", "/proc/", "/sys/")


def _plain_sha256(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def of_files(paths: Mapping[str, Path], sha256: Callable[[Path], bytes] = _plain_sha256) -> str:
    digest = hashlib.sha256()
    for name, path in sorted(paths.items()):
        digest.update(os.fsencode(name) + (b"\0x" if is_executable(path) else b"\0-"))
        digest.update(sha256(path))
    return digest.hexdigest()


def of_named_files(paths: Mapping[str, Path]) -> str:
    """Return `of_files` for the files that an entry names, which may include open results files."""
    return of_files(paths, sha256_of)


def of_layout(files: Files) -> str:
    """Return a digest of the files with their links and empty folders, which `of_files` omits."""
    content, layout = of_files(files.paths), [sorted(files.links.items()), sorted(files.folders)]
    return hashlib.sha256(ascii([content, layout]).encode()).hexdigest() if any(layout) else content


def of_bot(files: str, entry: Entry, inputs: Sequence[str] = ()) -> str:
    """Return a bot's fingerprint. `inputs` are digests of what it reads from outside `files`."""
    env = sorted((entry.env | entry.variant_env).items())
    parts = [files, entry.command, entry.dir, entry.args, env, *inputs]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def named_paths(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """Return the files and folders that a command's words name, `--option=path` included."""
    # A program with no folder in its name is on PATH.
    words = list(command if os.path.dirname(command[0]) else command[1:])
    words += [word.partition("=")[2] for word in words]
    paths = {word: Path(os.path.abspath(folder / word)) for word in words if word}
    return {word: p for word, p in paths.items() if os.path.isfile(p) or os.path.isdir(p)}


def is_output(path: Path, entry: Entry) -> bool:
    """Return whether a path is one of the entry's `outputs`, or lies in one."""
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(output)) for output in entry.outputs)


def of_inputs(entry: Entry, holders: Container[Path]) -> dict[Path, str]:
    """Return a digest of each file or folder that the entry names, other than its outputs."""
    return {
        path: of_named_files({word: path}) if path.is_file() else _of_folder(path, entry)
        for path, word in _inputs(entry, holders).items()
    }


def stamps_of_inputs(entry: Entry, holders: Container[Path]) -> dict[Path, object]:
    """Return the size and date of all that `of_inputs` reads. That shows a change cheaply."""
    return {
        file: _stamp(file)
        for path in _inputs(entry, holders)
        for file in ([path] if path.is_file() else _files_in(path, entry)[0].values())
    }


def _inputs(entry: Entry, holders: Container[Path]) -> dict[Path, str]:
    """Return each path that counts as an input, with the word that names it.

    A bot that has a snapshot runs in it, so its relative paths are already counted there.
    """
    words = [*entry.command[1:], *entry.args]
    words += [word.partition("=")[2] for word in words]
    for value in (entry.env | entry.variant_env).values():
        words += [*value.split(os.pathsep), value]
    folder = Path("/") if entry.path else resolve(entry.dir, entry.base)
    paths = {
        Path(os.path.abspath(folder / word)): word
        for word in words
        if word and (os.path.isabs(word) or not entry.path) and not word.startswith(_NOT_FILES)
    }
    return {
        path: word
        for path, word in paths.items()
        if _can_count(path, holders) and not is_output(path, entry)
    }


def _can_count(path: Path, holders: Container[Path]) -> bool:
    if not os.access(path, os.R_OK):
        return False
    if path.is_dir():  # the folders below change with no change to any bot
        return not (is_system(path) or is_too_wide(path) or path.resolve() in holders)
    return path.is_file()


def _files_in(folder: Path, entry: Entry) -> tuple[dict[str, Path], bool]:
    """Return a folder's files, and whether those are all of them. If they are too much for a bot,
    as a large data set is, only the files at the folder's top are returned."""
    outputs = {Path(os.path.realpath(output)) for output in entry.outputs}
    try:
        return bot_files(folder, outputs).paths, True
    except (InputError, PermissionError):
        top = sorted(path for path in folder.iterdir() if path.is_file())
        return {path.name: path for path in top if not is_output(path, entry)}, False


def _of_folder(folder: Path, entry: Entry) -> str:
    files, is_whole = _files_in(folder, entry)
    if is_whole:
        with suppress(PermissionError):
            return of_files(files)
    stamps = [(name, *_stamp(path)) for name, path in files.items()]
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()


def _stamp(file: Path) -> tuple[int, int]:
    stat = file.stat()
    return stat.st_size, stat.st_mtime_ns
