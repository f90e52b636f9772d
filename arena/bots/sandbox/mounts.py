"""What a sandboxed bot sees of the host's files. Everything is read-only.

A folder that holds a secret is shown child by child, without it. Unlike masking the secret,
this also hides what appears there later, such as the results file's journal.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from arena.bots.source.files import is_results

_ROOTS = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store", "gnu/store")
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "python*", "perl", "R", "mono",
             "crypto-policies", "ssl/openssl.cnf")  # fmt: skip


class Secrets:
    """Paths that no bot may see, unless they are its own."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self.paths = {Path(os.path.realpath(path)) for path in paths}
        self.holders = {parent for path in self.paths for parent in path.parents}


def is_system(path: Path) -> bool:
    return any(path.is_relative_to(Path("/", root)) for root in _ROOTS)


class Mounts:
    """bubblewrap's arguments for the system's files, and whatever is then shown."""

    def __init__(self, secrets: Secrets, own: Iterable[Path] = ()) -> None:
        self.arguments: list[str] = []
        self._secrets = secrets
        self._own = {path.resolve() for path in own}
        self._folders = {Path("/"), Path("/tmp")}
        self._placed: set[Path] = set()
        for path in (Path("/", root) for root in _ROOTS):
            if path.is_symlink():
                self.place("--symlink", os.readlink(path), path)
            else:
                self._show(path)
        self.show(path for pattern in _SETTINGS for path in Path("/etc").glob(pattern))

    def show(self, paths: Iterable[Path]) -> None:
        """A link is shown both where it is and where it leads."""
        for each in sorted({form for path in paths for form in (path, path.resolve())}):
            self._show(each)

    def place(self, option: str, source: str | Path, target: Path) -> None:
        if not self._is_covered(target) and target not in self._folders:
            self.make_folder(target.parent)
            self.arguments += [option, str(source), str(target)]
            self._placed.add(target)

    def make_folder(self, folder: Path) -> None:
        """bubblewrap would make missing parents private, which shuts a seat's user out."""
        if folder not in self._folders and not self._is_covered(folder):
            self.make_folder(folder.parent)
            self.arguments += ["--dir", str(folder)]
            self._folders.add(folder)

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


def _closed_to_seats(folder: Path) -> bool:
    """Under root each seat is another user, who could not enter a private folder."""
    return os.geteuid() == 0 and folder.stat().st_mode & 0o005 != 0o005
