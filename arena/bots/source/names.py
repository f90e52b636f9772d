"""Telling a file's kind from its name."""

from collections.abc import Collection
from pathlib import PurePath, PurePosixPath

ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
UNREAD_ARCHIVE_ENDINGS = (".rar", ".7z", ".gz", ".xz", ".bz2", ".zst")

# These two lists decide what goes into a fingerprint, so they may not change.
_CLUTTER = {
    *(".git", ".hg", ".svn", ".idea", ".vscode", ".hypothesis", ".ipynb_checkpoints", ".cache"),
    *("__pycache__", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
    *(".mypy_cache", ".pytest_cache", ".ruff_cache"),
}
_DOCUMENTS = (".txt", ".md", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".xlsx", ".pptx", ".png")

_OTHER_PAPERS = (
    *(".csv", ".tsv", ".xls", ".xlsm", ".ods", ".numbers", ".pages", ".ppt", ".odp", ".key"),
    *(".html", ".htm", ".json", ".jsonl", ".xml", ".yml", ".yaml", ".toml", ".log", ".tex"),
    *(".jpg", ".jpeg", ".gif", ".svg", ".heic", ".mp4", ".mov", ".url", ".lnk", ".eml"),
)
_LEFTOVERS = ("node_modules", "build", "target", "dist", "out", "obj", ".gradle", ".vs")


def is_clutter(name: str) -> bool:
    """Return whether a name is one that editors, version control or systems leave about."""
    return name in _CLUTTER or name.startswith("._") or name.endswith(("~", ".swp"))


def is_document(path: PurePath) -> bool:
    return path.suffix.lower() in _DOCUMENTS or path.name.lower() in ("readme", "license")


def is_paper(path: PurePath) -> bool:
    """Return whether a file is for reading and not for running, as a marks sheet is."""
    return is_document(path) or path.suffix.lower() in _OTHER_PAPERS or is_download_mark(path.name)


def is_download_mark(name: str) -> bool:
    """Return whether a name is that of the hidden stream with which Windows marks a downloaded
    file. WSL shows the stream as a file."""
    return name.endswith("Zone.Identifier")


def is_leftover(folder: str) -> bool:
    """Return whether a folder's name is one that a build or an installer usually makes."""
    return folder in _LEFTOVERS or folder.startswith("cmake-build-")


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_ENDINGS)


def stem_of(name: str) -> str:
    """Return a file's name without its ending, which for `ada.tar.gz` is in two parts."""
    stem = PurePosixPath(name).stem
    return stem[:-4] if is_archive(name) and stem[1:].lower().endswith(".tar") else stem


def inner_folder(names: Collection[str]) -> PurePosixPath:
    """Return the deepest folder that holds all these files, ignoring any documents beside it."""
    paths = [PurePosixPath(name) for name in names]
    inner = PurePosixPath()
    while paths:
        files = [path for path in paths if not is_document(path)] or paths
        top = files[0].parts[0]
        if any(path.parts[0] != top or len(path.parts) == 1 for path in files):
            break
        inner /= top
        paths = [path.relative_to(top) for path in paths if path.parts[0] == top]
    return inner
