"""Spelling paths in a way that every system reads."""

import os
from pathlib import Path


def path_from(start: Path | str, path: Path | str) -> str:
    """Return the way from a folder to a path, with slashes. Between two drives there is none, so
    it is then the whole path."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return Path(os.path.abspath(path)).as_posix()
