"""What a sandboxed bot sees of the host's files. Everything is read-only.

A folder that holds a secret is shown child by child, without it. Unlike masking the secret,
this also hides what appears there later, such as the results file's journal.
"""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from arena.bots.files import is_results

_ROOTS = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store", "gnu/store")
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "python*", "perl", "R", "mono",
             "crypto-policies", "ssl/openssl.cnf")  # fmt: skip


class Secrets:
    """Paths that no bot may see, unless they are its own."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self.paths = {Path(path).resolve() for path in paths}
        self.holders = {parent for path in self.paths for parent in path.parents}


def system_mounts(secrets: Secrets) -> list[str]:
    arguments = []
    paths = [path for pattern in _SETTINGS for path in sorted(Path("/etc").glob(pattern))]
    for root in _ROOTS:
        path = Path("/", root)
        if path.is_symlink():
            arguments += ["--symlink", os.readlink(path), str(path)]
        else:
            paths.append(path)
    return arguments + [word for path in paths for word in _show(path, secrets, ())]


def is_system(path: Path) -> bool:
    return any(path.is_relative_to(Path("/", root)) for root in _ROOTS)


def mounts(paths: Iterable[Path], secrets: Secrets, own: Collection[Path] = ()) -> list[str]:
    arguments: list[str] = []
    shown: list[Path] = []
    own = {path.resolve() for path in own}
    for path in sorted(set(paths)):
        if is_system(path) or any(path.is_relative_to(folder) for folder in shown):
            continue
        words = list(_show(path, secrets, own))
        if words[:1] == ["--ro-bind-try"]:  # shown whole, so what lies under it is there already
            shown.append(path)
        elif not words:
            continue
        arguments += words
    return arguments


def _show(path: Path, secrets: Secrets, own: Collection[Path]) -> Iterator[str]:
    real = path.resolve()
    if not real.exists() or (real in secrets.paths and real not in own):
        return
    if not real.is_dir() or not (real in secrets.holders or _closed_to_seats(real)):
        if path.is_symlink() and real.is_file():  # a program finds its libraries by its real path
            yield from ("--symlink", str(real), str(path))
        else:
            yield from ("--ro-bind-try", str(real), str(path))
        return
    yield from ("--dir", str(path))
    for child in sorted(path.iterdir()):
        if is_results(child) or child.name in (".git", ".env", "results"):
            continue
        if child.is_symlink():
            yield from ("--symlink", os.readlink(child), str(child))
        elif child.is_file() or (child.is_dir() and not _closed_to_seats(child)):
            yield from _show(child, secrets, own)


def _closed_to_seats(folder: Path) -> bool:
    """Under root each seat is another user, who could not enter a private folder."""
    return os.geteuid() == 0 and folder.stat().st_mode & 0o005 != 0o005
