"""The host's files that a sandboxed bot sees. All of them are read-only.

A folder that holds a secret is shown child by child, without it. Unlike masking the secret,
this also hides what appears there later, such as the results file's journal.
"""

import os
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from arena.bots.source.files import is_results
from arena.bots.toolchains import SYSTEM_ROOTS, find_tool
from arena.errors import cannot_start

_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "python*", "perl", "R", "mono",
             "dotnet", "crypto-policies", "ssl/openssl.cnf")  # fmt: skip


class Secrets:
    """Paths that no bot may see, unless they are its own."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self.paths = {Path(os.path.realpath(path)) for path in paths}
        self.holders = {parent for path in self.paths for parent in path.parents}


@cache
def can_cap_scratch() -> bool:
    """Return whether bubblewrap can cap a scratch folder's size. Before 0.7 it can't, and then what
    a bot writes there counts as its memory."""
    try:
        usage = subprocess.run([find_tool("bwrap") or "bwrap", "--help"], capture_output=True)
    except OSError as error:
        raise cannot_start("bwrap", error) from None
    return b"--size" in usage.stdout


class Mounts:
    """The mounts of one sandbox: the system's files, /tmp, and whatever is shown later."""

    def __init__(self, secrets: Secrets, scratch_mb: int, own: Iterable[Path] = ()) -> None:
        self.scratch: list[Path] = []
        self._steps: list[tuple[list[str], Path]] = []
        self._secrets = secrets
        self._own = {path.resolve() for path in own}
        self._folders = {Path("/")}
        self._placed: set[Path] = set()
        self.add_scratch(Path("/tmp"), scratch_mb)
        for path in (Path("/", root) for root in SYSTEM_ROOTS):
            if path.is_symlink():
                self.place("--symlink", os.readlink(path), path)
            else:
                self._show(path)
        self.show(path for pattern in _SETTINGS for path in Path("/etc").glob(pattern))

    def arguments(self) -> tuple[str, ...]:
        """Return the mounts as bubblewrap's arguments."""
        return tuple(word for options, target in self._steps for word in (*options, str(target)))

    def show(self, paths: Iterable[Path]) -> None:
        """Show these paths to the bot. A link is shown both where it is and where it leads."""
        for shown in sorted({form for path in paths for form in (path, path.resolve())}):
            self._show(shown)

    def place(self, option: str, source: str | Path, target: Path) -> None:
        if not self._is_covered(target) and target not in self._folders:
            self.make_folder(target.parent)
            self._steps.append(([option, str(source)], target))
            self._placed.add(target)

    def make_folder(self, folder: Path, is_open: bool = False) -> None:
        """Make a folder and its parents. bubblewrap would make missing parents private, which shuts
        a seat's user out."""
        if folder not in self._folders and not self._is_covered(folder):
            self.make_folder(folder.parent)
            self._steps.append((["--perms", "0777", "--dir"] if is_open else ["--dir"], folder))
            self._folders.add(folder)

    def add_scratch(self, folder: Path, megabytes: int) -> None:
        cap = ["--size", str(megabytes * 2**20)] if can_cap_scratch() else []
        self._steps.append((["--perms", "1777", *cap, "--tmpfs"], folder))
        self._folders.add(folder)
        self.scratch.append(folder)

    def make_scratch(self, folder: Path, megabytes: int, most_children: int) -> None:
        """Make a folder writable, by putting a scratch folder under whatever is shown in it.

        A folder that is already mounted whole is left as it is if it has over `most_children`, or
        is reached through a link.
        """
        inside = [step for step in self._steps if folder in step[1].parents]
        if self._is_covered(folder):
            children = sorted(folder.iterdir())
            if len(children) > most_children or folder.resolve() != folder:
                return
            inside = [(_as_it_is(child), child) for child in children]
        self._steps = [step for step in self._steps if folder not in step[1].parents]
        self.add_scratch(folder, megabytes)
        self._steps += inside

    def _is_covered(self, path: Path) -> bool:
        return not self._placed.isdisjoint((path, *path.parents))

    def _show(self, path: Path) -> None:
        real = path.resolve()
        if not real.exists() or (real in self._secrets.paths and real not in self._own):
            return
        if path.is_symlink() and real.is_file():  # a program finds its libraries by its real path
            self.place("--symlink", real, path)
        elif real.is_dir() and (
            real in self._secrets.holders or path in self._folders or _closed_to_seats(real)
        ):
            self._show_children(path)
        else:
            self.place("--ro-bind-try", real, path)

    def _show_children(self, folder: Path) -> None:
        self.make_folder(folder)
        for child in sorted(folder.iterdir()):
            if is_results(child) or child.name in (".git", ".env", "results"):
                continue
            if child.is_symlink():
                self.place("--symlink", os.readlink(child), child)
            elif child.is_file() or (child.is_dir() and not _closed_to_seats(child)):
                self._show(child)


def _as_it_is(path: Path) -> list[str]:
    return ["--symlink", os.readlink(path)] if path.is_symlink() else ["--ro-bind-try", str(path)]


def _closed_to_seats(folder: Path) -> bool:
    """Return whether seats could not enter a folder. When we are root each seat is another user,
    who is shut out of a private one."""
    return os.geteuid() == 0 and folder.stat().st_mode & 0o005 != 0o005
