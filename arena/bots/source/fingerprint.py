"""Telling one version of a bot from another. Results files hold these digests, so what a given
bot yields may never change."""

import hashlib
import os
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import msgspec

from arena.bots.source.entry import Entry
from arena.bots.source.files import Files, bot_files, is_executable
from arena.bots.toolchains import is_system, is_too_wide
from arena.errors import InputError

# An option, a variable or a file with such a word in its name is where the bot writes.
_OUTPUT = re.compile(r"(?i)(?<![a-z])(logs?|logfile|logdir|out|output|trace|dump|te?mp|o)(?![a-z])")
_NOT_FILES = ("/dev/", "/proc/", "/sys/")


def of_files(paths: Mapping[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, path in sorted(paths.items()):
        digest.update(os.fsencode(name) + (b"\0x" if is_executable(path) else b"\0-"))
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def of_layout(files: Files) -> str:
    """With its links and empty folders, which `of_files` does not see."""
    content, layout = of_files(files.paths), [sorted(files.links.items()), sorted(files.folders)]
    return hashlib.sha256(ascii([content, layout]).encode()).hexdigest() if any(layout) else content


def of_bot(files: str, entry: Entry, inputs: Sequence[str] = ()) -> str:
    """`inputs` are digests of what it reads from outside `files`."""
    parts = [files, entry.command, entry.dir, entry.args, sorted(entry.env.items()), *inputs]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def named_paths(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """The files and folders that a command's words name, `--option=path` included."""
    words = list(command if "/" in command[0] else command[1:])  # a bare program is on PATH
    words += [word.partition("=")[2] for word in words]
    paths = {word: Path(os.path.abspath(folder / word)) for word in words if word}
    return {word: p for word, p in paths.items() if os.path.isfile(p) or os.path.isdir(p)}


def of_inputs(
    words: Sequence[str], env: Mapping[str, str], folder: Path | None, holders: Container[Path]
) -> dict[Path, str]:
    """A digest of each file or folder that arguments and variables name. Without `folder`, a
    relative path is in the snapshot, and counted there."""
    digests = {}
    for word in _inputs(words, env):
        if not (word and (folder or os.path.isabs(word))) or word.startswith(_NOT_FILES):
            continue
        path = Path(os.path.abspath(Path(folder or "/", word)))
        if not os.access(path, os.R_OK):
            continue
        if os.path.isfile(path) and path.stat().st_size:
            digests[path] = of_files({word: path})
        elif os.path.isdir(path) and not (
            is_system(path) or is_too_wide(path) or path.resolve() in holders
        ):
            digests[path] = _of_folder(path)
    return digests


def _inputs(words: Sequence[str], env: Mapping[str, str]) -> Iterator[str]:
    labelled = [
        (before if before[:1] == "-" else "", word) for before, word in pairwise(["", *words])
    ]
    labelled = [(label if "=" not in label else "", word) for label, word in labelled]
    labelled += [word.partition("=")[::2] for word in words]
    labelled += [(key, path) for key, value in env.items() for path in value.split(":")]
    for label, word in labelled:
        if not (_OUTPUT.search(label) or label in ("PATH", "HOME") or word.endswith(".log")):
            yield word


def _of_folder(folder: Path) -> str:
    try:
        return of_files(bot_files(folder).paths)
    except (InputError, PermissionError):  # no bot could be so, but its data may be
        files = sorted(path for path in folder.iterdir() if path.is_file())
        stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return hashlib.sha256(ascii(stamps).encode()).hexdigest()
