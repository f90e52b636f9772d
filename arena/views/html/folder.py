"""A report's files, which may lie among others that must come to no harm.

Each file that we write starts with a comment that holds its own name. Only such a file is ever
replaced or removed, so a copy under another name is safe too. The export can hold no comment, so
another of our files holds its SHA-256.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

from arena.errors import InputError

_SUBFOLDERS = ("entrants", "games", "static")
# The receipt ends with this while the export is copied in. Then the SHA-256 is added.
_BEING_WRITTEN = "It is being written."
_COMMENTS = {".css": "/* {} */\n", ".js": "/* {} */\n"}


class ReportFolder:
    """The place where a report is written.

    `out` is a folder. Or it is NAME.html, the front page, and the rest goes in NAME_files.
    """

    def __init__(self, out: Path) -> None:
        is_page = out.suffix.lower() in (".html", ".htm") and not out.is_dir()
        self.folder = out.with_name(f"{out.stem}_files") if is_page else out
        self.front = out if is_page else out / "index.html"
        self.export = self.folder / "games.jsonl"
        self.receipt = self.folder / "static" / "export-sha256.txt"

    def claim(self, paths: Collection[Path]) -> None:
        """Make way for these files. Raise InputError if a file that is not ours is in the way.

        An earlier report is removed first. It may show what this one does not, and this one may be
        killed before it has replaced every page.
        """
        subfolders = [self.folder / name for name in _SUBFOLDERS]
        old_export = {self.export} if self._wrote_export() else set()
        strangers = [
            *(path for path in (self.folder, *subfolders) if not _is_free_for_folder(path)),
            *(path for path in set(paths) - old_export if not _is_free_for_file(path)),
        ]
        if strangers:
            raise InputError(
                f"{strangers[0]} is in the way, and is not from `arena report`. Nothing was "
                "written. Move it, or choose another --out."
            )
        for path in (*old_export, *filter(_is_ours, [self.front])):
            path.unlink()
        for subfolder in subfolders:
            subfolder.mkdir(parents=True, exist_ok=True)
            for path in subfolder.iterdir():
                if _is_ours(path):
                    path.unlink()

    def write(self, path: Path, text: str) -> None:
        path.write_bytes(_mark(path) + text.encode())

    def write_export(self, lines: Iterable[str]) -> None:
        """Write the export, and the receipt that marks it as ours.

        The receipt comes first, so that a kill leaves no export unmarked. The temporary file has no
        name, so it goes with the process.
        """
        with tempfile.TemporaryFile(dir=self.folder) as temporary:
            temporary.writelines(line.encode("ascii") for line in lines)
            temporary.seek(0)
            self.write(self.receipt, _BEING_WRITTEN)
            try:
                with self.export.open("wb") as export:
                    shutil.copyfileobj(temporary, export)
            except BaseException:
                self.export.unlink(missing_ok=True)
                raise
        with self.receipt.open("a") as receipt:
            receipt.write(f" It is whole, with this SHA-256: {_digest(self.export)}")

    def _wrote_export(self) -> bool:
        if not (_is_ours(self.receipt) and _is_readable_file(self.export)):
            return False
        endings = (_BEING_WRITTEN.encode(), _digest(self.export).encode())
        return self.receipt.read_bytes().endswith(endings)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _mark(path: Path) -> bytes:
    name = ascii(path.name).replace(">", "")
    comment = _COMMENTS.get(path.suffix, "<!-- {} -->\n")
    return comment.format(f"`arena report` wrote {name}, and may replace it.").encode()


def _is_free_for_folder(path: Path) -> bool:
    return path.is_dir() or not os.path.lexists(path)


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _is_readable_file(path: Path) -> bool:
    return _is_plain_file(path) and os.access(path, os.R_OK)


def _is_ours(path: Path) -> bool:
    if not _is_readable_file(path):
        return False
    with path.open("rb") as file:
        return file.read(len(_mark(path))) == _mark(path)


def _is_free_for_file(path: Path) -> bool:
    """Return whether the path is unused, ours or an empty file.

    An empty file is what mktemp leaves, or a report that was killed.
    """
    is_empty = _is_plain_file(path) and path.stat().st_size == 0
    return is_empty or _is_ours(path) or not os.path.lexists(path)
