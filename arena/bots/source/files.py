"""The files that make up a bot. What is left out and might be missed gets a note."""

import os
import posixpath
import shutil
import sqlite3
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath
from typing import Self

from arena.bots.source.names import is_clutter, is_leftover
from arena.errors import InputError
from arena.records.signature import APPLICATION_ID
from arena.system import system
from arena.text import listing, shorten
from arena.userfiles.databases import header_of, may_be_database
from arena.userfiles.writing import writing_to

# A bot with a sizeable model fits. A home folder entered by mistake is refused at once.
MAX_BYTES = 500_000_000
MAX_FILES = 10_000
# Walking and removing folders is recursive, so their depth needs a limit.
MAX_DEPTH = 40

# A folder with one of these can't be moved, and is made again where it is needed.
FOLDER_MARKS = {
    "pyvenv.cfg": "a virtual environment",
    "conda-meta/history": "a conda environment",
    "CACHEDIR.TAG": "a cache",
}
# What `python -m venv .` puts among a project's own files.
VENV_PARTS = ("bin", "lib", "lib64", "include", "share", "Lib", "Scripts", "Include", "pyvenv.cfg")
_BESIDE_RESULTS = ("-journal", ".site", ".reviews")
_PROGRAM_MARKS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")
_LEDGER = "ledger.db"
# Deep enough for a folder of a project that is wrapped in a few others.
_DEEPEST_NAMED = 6
# Both are from Git LFS's specification.
_LFS_MARK = b"version https://git-lfs.github.com/spec/"
_MAX_LFS_POINTER_BYTES = 1024


class TooBig(InputError):
    pass


@dataclass
class Files:
    """A bot's files, by their names in the bot.

    A link to a file is in both `paths` and `links`, which gives the name that it leads to.
    `folders` holds only the empty folders.
    """

    paths: dict[str, Path] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def add(self, other: Self, folder: str = ".") -> None:
        def moved(name: str) -> str:
            return str(PurePosixPath(folder, name))

        self.paths |= {moved(name): path for name, path in other.paths.items()}
        self.links |= {moved(name): moved(target) for name, target in other.links.items()}
        self.folders |= set(map(moved, other.folders))
        self.notes += other.notes

    def within(self, folder: PurePosixPath) -> "Files":
        """Return the files in a folder, by their names there. A link that leads out of the folder
        becomes a copy."""

        def inside(name: str) -> str | None:
            path = PurePosixPath(name)
            return str(path.relative_to(folder)) if path.is_relative_to(folder) else None

        links = ((inside(name), inside(target)) for name, target in self.links.items())
        return Files(
            {new: path for name, path in self.paths.items() if (new := inside(name))},
            {name: target for name, target in links if name and target},
            {new for name in self.folders if (new := inside(name))},
            self.notes,
        )

    def drop(self, name: str) -> None:
        """Take out a file or a folder. A link to one of its files becomes a copy."""

        def stays(other: str) -> bool:
            return not PurePosixPath(other).is_relative_to(name)

        self.paths = {file: path for file, path in self.paths.items() if stays(file)}
        self.links = {link: to for link, to in self.links.items() if stays(link) and stays(to)}
        self.folders = set(filter(stays, self.folders))

    def copy_to(self, folder: Path) -> None:
        """Copy the files to a folder. They get plain modes, whatever the umask, since a sandboxed
        bot may be another user."""
        names = [*self.paths, *self.links, *self.folders]
        folders = {".", *self.folders, *(str(up) for name in names for up in Path(name).parents)}
        for subfolder in sorted({folder / name for name in folders}):
            subfolder.mkdir(exist_ok=True)
            subfolder.chmod(0o755)
        for name, path in self.paths.items():
            if name not in self.links:
                with writing_to(folder / name):
                    shutil.copyfile(path, folder / name)
                (folder / name).chmod(0o755 if is_executable(path) else 0o644)
        for name in self.links:
            system.symlink(folder / name, self.link_text(name))

    def link_text(self, name: str) -> str:
        return posixpath.relpath(f"/{self.links[name]}", f"/{posixpath.dirname(name)}")


def is_executable(path: Path) -> bool:
    return system.is_executable(path)


def is_program(path: Path) -> bool:
    """Return whether a file is a program, by its first bytes. The run bit can't tell, since every
    file has it in a folder that came from Windows."""
    if may_be_database(path):
        return False
    with path.open("rb") as file:
        return file.read(4).startswith(_PROGRAM_MARKS) or system.is_named_as_a_program(path)


def is_results(path: Path) -> bool:
    """Return whether a path is a results file, or is kept beside one. This drops no SQLite lock."""
    try:
        # The lock exists before the results do.
        if path.suffix == ".lock" and not path.stat().st_size:
            return True
        # A site's folder does too, from the first invitation.
        site = path.parent if path.name == _LEDGER else path
        if site.suffix == ".site" and (site / _LEDGER).exists():
            return True
        for ending in _BESIDE_RESULTS:
            path = path.with_name(path.name.removesuffix(ending) or path.name)
        return (header := header_of(path)) is not None and header.application_id == APPLICATION_ID
    except (OSError, sqlite3.Error):
        return False


def check_size(sizes: Mapping[str, int], files: int, size: int) -> None:
    """Raise TooBig if a bot of so many `files`, and of this `size`, is over a limit.

    `sizes` are those of its files by name, from which the message says what to take out."""
    if files > MAX_FILES:
        advice = advice_on_bulk(dict.fromkeys(sizes, 1))
        raise TooBig(f"it has over {MAX_FILES:,} files, which is the limit.{advice}")
    if size > MAX_BYTES:
        raise TooBig(
            f"its files come to over {MAX_BYTES // 10**6} MB, which is the limit."
            + advice_on_bulk(sizes)
        )


def advice_on_bulk(weights: Mapping[str, int]) -> str:
    """Return sentences that name the folder or file with most of the weight, if there is one.

    Nothing is left out to make a bot fit, since its program or its model may be there."""
    whole = sum(weights.values())
    # A file that is not the bulk by itself counts only towards its folder, and folders are few.
    grouped: Counter[str] = Counter()
    for name, weight in weights.items():
        grouped[name if 2 * weight > whole else name.rpartition("/")[0]] += weight
    del grouped[""]
    totals: Counter[tuple[str, ...]] = Counter()
    for name, weight in grouped.items():
        parts = tuple(name.split("/", _DEEPEST_NAMED)[:_DEEPEST_NAMED])
        for depth in range(1, len(parts) + 1):
            totals[parts[:depth]] += weight
    bulky = sorted((parts for parts, total in totals.items() if 2 * total > whole), key=len)
    if not bulky:
        return ""
    made = next((parts for parts in bulky if is_leftover(parts[-1])), None)
    bulk = f" Most of that is in {shorten('/'.join(made or bulky[-1]))}"
    if made:
        return (
            f"{bulk}, which a build or an installer usually makes. The arena builds a bot and "
            "fetches its packages, so remove that folder, or all of it that the bot does not need."
        )
    return f"{bulk}. Remove what the bot does not need to play."


def lfs_note(files: Files) -> str | None:
    """Return a note that names the files which are only Git LFS pointers, if there are any."""
    if not (names := [name for name, path in files.paths.items() if _is_lfs_pointer(path)]):
        return None
    return (
        f"There is only a Git LFS pointer in place of {shorten(listing(names), 300)}. In a clone "
        "of the repository, run `git lfs install` and `git lfs pull`, and hand in that folder."
    )


def _is_lfs_pointer(path: Path) -> bool:
    return path.stat().st_size < _MAX_LFS_POINTER_BYTES and path.read_bytes().startswith(_LFS_MARK)


def left_out(name: PurePath | str, why: str) -> str:
    return f"{name} is left out, as {why}."


def outside_link(name: PurePosixPath) -> str:
    """Return the note for a link that leads out of the bot, if a tool made the link.

    Raises `InputError` for any other, since following a stranger's link would copy the organiser's
    files into the sandbox.
    """
    if any(map(is_leftover, name.parts)) or name.name in (".venv", "venv"):
        return left_out(name, "a link that leads outside the bot")
    raise InputError(
        f"{name} is a link to something other than one of its own files. Put a copy in its place."
    )


def bot_files(path: Path, leave_out: Container[Path] = ()) -> Files:
    """Return the files of the bot in a folder or a single file. `leave_out` holds real paths."""
    if is_results(path):
        return Files(notes=[left_out(path.name, "part of a tournament's results")])
    if not path.is_dir():
        check_size({}, 1, path.stat().st_size)
        return Files({path.name: path})
    return _Walk(path, leave_out).files()


class _Walk:
    def __init__(self, root: Path, leave_out: Container[Path]) -> None:
        self._root = root.resolve()
        self._leave_out = leave_out
        self._found = Files()
        self._folders = {"."}
        self._sizes: dict[str, int] = {}
        self._size = 0

    def files(self) -> Files:
        found = self._found
        self._visit(self._root, PurePosixPath())
        for name, target in list(found.links.items()):
            if target not in found.paths and target not in self._folders:
                del found.links[name]  # so a file is copied in its place
                if name not in found.paths:
                    found.notes.append(left_out(name, "a link to nothing that the bot holds"))
        names = [*found.paths, *found.links, *self._folders]
        found.folders = self._folders - {".", *(str(PurePosixPath(name).parent) for name in names)}
        return found

    def _visit(self, folder: Path, at: PurePosixPath) -> None:
        if len(at.parts) > MAX_DEPTH:
            raise InputError(f"its folders are nested over {MAX_DEPTH} deep, which is the limit.")
        is_venv = (folder / "pyvenv.cfg").is_file() and system.has_venv_python(folder)
        for path in map(folder.joinpath, sorted(os.listdir(folder))):
            name, real = at / path.name, Path(os.path.realpath(path))
            if is_clutter(path.name) or is_results(path) or real in self._leave_out:
                if path.name == ".cache":
                    self._found.notes.append(left_out(name, "a cache"))
            elif is_venv and path.name in VENV_PARTS:
                self._found.notes.append(left_out(name, "part of a virtual environment"))
            elif path.is_dir() and (why := self._why_not(path, name)):
                if name.name != "results" or not all(map(is_results, path.iterdir())):
                    self._found.notes.append(left_out(name, why))
            elif not real.is_relative_to(self._root):
                self._found.notes.append(outside_link(name))
            else:
                self._take(path, name, real)

    def _why_not(self, folder: Path, name: PurePosixPath) -> str | None:
        if str(name) == "results":
            return "the folder for tournaments' results"
        return next((why for mark, why in FOLDER_MARKS.items() if (folder / mark).exists()), None)

    def _take(self, path: Path, name: PurePosixPath, real: Path) -> None:
        found = self._found
        if path.is_symlink():
            found.links[str(name)] = real.relative_to(self._root).as_posix()
        if path.is_file():
            found.paths[str(name)] = path
            self._sizes[str(name)] = size = path.stat().st_size
            self._size += size
        check_size(self._sizes, max(len(found.paths), len(found.links)), self._size)
        if path.is_dir() and not path.is_symlink():
            self._folders.add(str(name))
            self._visit(path, name)
            held = [real / child for child in os.listdir(path)]
            if held and all(child in self._leave_out for child in held):  # as entries/ is
                self._folders.remove(str(name))
