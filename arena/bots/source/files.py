"""Which files make up a bot, and their fingerprint."""

import hashlib
import os
from collections.abc import Container, Iterator, Mapping
from pathlib import Path, PurePath

from arena.errors import InputError
from arena.records.signature import HEADER_BYTES, is_results_header

# A bot with a sizeable model fits. A home folder entered by mistake is refused at once.
MAX_BYTES = 500_000_000
MAX_FILES = 10_000
# Walking and removing folders recurses.
MAX_DEPTH = 40

_CLUTTER = {
    *(".git", ".hg", ".svn", ".idea", ".vscode", ".hypothesis", ".ipynb_checkpoints", ".cache"),
    *("__pycache__", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
    *(".mypy_cache", ".pytest_cache", ".ruff_cache"),
}
# A folder with one of these is a cache or a virtual environment, and can't be moved.
_FOLDER_MARKS = ("CACHEDIR.TAG", "pyvenv.cfg")
_DOCUMENTS = (".txt", ".md", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".xlsx", ".pptx", ".png")
_BESIDE_RESULTS = ("-journal", ".site")


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith("._") or name.endswith(("~", ".swp"))


def is_document(path: PurePath) -> bool:
    return path.suffix.lower() in _DOCUMENTS or path.name.lower() in ("readme", "license")


def is_results(path: Path) -> bool:
    """A results file, or one that is kept beside it."""
    try:
        if path.suffix == ".lock" and not path.stat().st_size:  # it is there before the results are
            return True
        for ending in _BESIDE_RESULTS:
            path = path.with_name(path.name.removesuffix(ending) or path.name)
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return is_results_header(file.read(HEADER_BYTES))
    except OSError:
        return False


def check_size(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise InputError(f"it has over {MAX_FILES:,} files, which is the limit.")
    if size > MAX_BYTES:
        raise InputError(f"its files come to over {MAX_BYTES // 10**6} MB, which is the limit.")


def bot_files(path: Path, leave_out: Container[Path] = ()) -> dict[str, Path]:
    """The files of a folder or a single file, by their names in the snapshot."""
    found: dict[str, Path] = {}
    size = 0
    for file in _walk(path, path.resolve(), leave_out) if path.is_dir() else [path]:
        found[file.name if file == path else file.relative_to(path).as_posix()] = file
        size += file.stat().st_size
        check_size(len(found), size)
    return found


def _walk(folder: Path, root: Path, leave_out: Container[Path]) -> Iterator[Path]:
    if len(folder.resolve().parts) - len(root.parts) > MAX_DEPTH:
        raise InputError(f"its folders are nested over {MAX_DEPTH} deep, which is the limit.")
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or is_results(path) or Path(os.path.realpath(path)) in leave_out:
            continue
        if path.is_dir() and any((path / mark).exists() for mark in _FOLDER_MARKS):
            continue
        # Following a stranger's link would copy the organiser's files into the sandbox.
        if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(root)):
            raise InputError(
                f"{path.name} is a link to something other than one of its own files. "
                "Put a copy in its place."
            )
        if path.is_file():
            yield path
        elif path.is_dir() and not (path.name == "results" and folder.resolve() == root):
            yield from _walk(path, root, leave_out)


def is_executable(path: Path) -> bool:
    return bool(path.stat().st_mode & 0o100)


def fingerprint(files: Mapping[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        digest.update(os.fsencode(name) + (b"\0x" if is_executable(path) else b"\0-"))
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
