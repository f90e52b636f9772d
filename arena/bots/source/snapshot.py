"""The cache of snapshots. A snapshot appears whole or not at all, and never changes."""

import errno
import shutil
import tempfile
from collections.abc import Container, Mapping
from pathlib import Path

import platformdirs

from arena.bots.source import archives
from arena.bots.source.files import bot_files, fingerprint, is_executable
from arena.errors import HostError


def cache_folder() -> Path:
    return platformdirs.user_cache_path("spades-arena").absolute()


def source_folder(snapshot: str) -> Path:
    return cache_folder() / snapshot / "source"


def take_snapshot(path: Path, leave_out: Container[Path]) -> str:
    """Copy a file, folder or zip into the cache, and return its fingerprint."""
    if path.is_dir() or path.suffix.lower() != ".zip":
        return keep(bot_files(path, leave_out))
    with scratch_folder() as folder:
        archives.unpack(path, Path(folder))
        return keep(bot_files(Path(folder)))


def keep(files: Mapping[str, Path]) -> str:
    snapshot = fingerprint(files)
    if source_folder(snapshot).is_dir():
        return snapshot
    with scratch_folder() as scratch:
        copy = Path(scratch, "source")
        copy_files(files, copy)
        # The author may have saved a file since, so the copy is what gets the name.
        snapshot = fingerprint({name: copy / name for name in files})
        source_folder(snapshot).parent.mkdir(exist_ok=True)
        try:
            copy.rename(source_folder(snapshot))
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):  # another run was first
                raise
    return snapshot


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    """Copy with plain modes, whatever the umask: a sandboxed bot may be another user."""
    for subfolder in sorted({folder, *(folder / up for n in files for up in Path(n).parents)}):
        subfolder.mkdir(exist_ok=True)
        subfolder.chmod(0o755)
    for name, path in files.items():
        shutil.copyfile(path, folder / name)
        (folder / name).chmod(0o755 if is_executable(path) else 0o644)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder in the cache, from which a rename into it can't fail half done."""
    try:
        cache_folder().mkdir(0o700, parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="scratch-", dir=cache_folder())
    except OSError as error:
        raise HostError(
            f"Can't write to the cache, {cache_folder()}: {error.strerror}. "
            "XDG_CACHE_HOME chooses another place."
        ) from None
