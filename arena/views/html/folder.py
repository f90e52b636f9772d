"""A report's files, which may lie among others that must come to no harm.

Each file that we write starts with a comment that holds its own name. Only such a file is ever
replaced or removed, so a copy under another name is safe too.
"""

import os
from collections.abc import Collection
from pathlib import Path

from arena.errors import InputError

_SUBFOLDERS = ("entrants", "games", "static")
_COMMENTS = {".css": "/* {} */\n", ".js": "/* {} */\n"}


class ReportFolder:
    """`out` is a folder. Or it is NAME.html, the front page, with the rest in NAME_files."""

    def __init__(self, out: Path) -> None:
        is_page = out.suffix.lower() in (".html", ".htm") and not out.is_dir()
        self.folder = out.with_name(f"{out.stem}_files") if is_page else out
        self.front = out if is_page else out / "index.html"

    def claim(self, paths: Collection[Path]) -> None:
        """Make way for these files, and remove what is left of an earlier report."""
        subfolders = [self.folder / name for name in _SUBFOLDERS]
        strangers = [
            *(each for each in (self.folder, *subfolders) if not _is_free_for_folder(each)),
            *(each for each in paths if os.path.lexists(each) and not _is_replaceable(each)),
        ]
        if strangers:
            raise InputError(
                f"{strangers[0]} is in the way, and is not from `arena report`. Nothing was "
                "written. Move it, or choose another --out."
            )
        for subfolder in subfolders:
            subfolder.mkdir(parents=True, exist_ok=True)
            for path in subfolder.iterdir():
                if path not in paths and _is_ours(path):
                    path.unlink()

    def write(self, path: Path, text: str) -> None:
        path.write_bytes(_mark(path) + text.encode())


def _mark(path: Path) -> bytes:
    name = ascii(path.name).replace(">", "")
    comment = _COMMENTS.get(path.suffix, "<!-- {} -->\n")
    return comment.format(f"`arena report` wrote {name}, and may replace it.").encode()


def _is_free_for_folder(path: Path) -> bool:
    return path.is_dir() or not os.path.lexists(path)


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _is_ours(path: Path) -> bool:
    if not (_is_plain_file(path) and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return file.read(len(_mark(path))) == _mark(path)


def _is_replaceable(path: Path) -> bool:
    """An empty file is what mktemp leaves, or a report that was killed."""
    return _is_ours(path) or (_is_plain_file(path) and path.stat().st_size == 0)
