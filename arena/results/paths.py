"""The usual paths of results files, and of the files that are kept beside them."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from arena.errors import InputError
from arena.system import system

FOLDER = Path("results")


def path_for(name: str) -> Path:
    stem = re.sub(r"[\x00-\x1f\x7f/\\]|^\.", "_", name).encode()[:150].decode(errors="ignore")
    return FOLDER / system.file_name(f"{stem}.db")


def lock_of(results: Path) -> Path:
    return Path(f"{results.resolve()}.lock")


def site_folder_of(results: Path) -> Path:
    return Path(f"{results}.site")


def has_been_served(results: Path) -> bool:
    """Return whether this results file's site holds more than invitations."""
    folder = site_folder_of(results)
    return any(os.path.exists(folder / name) for name in ("uploads", "incoming", "final.db"))


def reviews_of(results: Path) -> Path:
    return Path(f"{results}.reviews")


def unused(path: Path) -> Path:
    """Return the first of `path`, `NAME.2.db`, `NAME.3.db`... that no file or run has taken."""

    def candidates() -> Iterator[Path]:
        yield path
        for number in count(2):
            yield path.with_name(f"{path.stem}.{number}{path.suffix}")

    return next(p for p in candidates() if not (os.path.lexists(p) or os.path.exists(lock_of(p))))


def newest() -> Path:
    """Return the results file that was last written to. Raises InputError if there is none."""
    files = [path for path in FOLDER.glob("*.db") if path.is_file()]
    if not files:
        raise InputError(
            f"There are no results in {FOLDER}/. Name a results file, or try: arena run demo"
        )
    return max(files, key=lambda path: path.stat().st_mtime_ns)
