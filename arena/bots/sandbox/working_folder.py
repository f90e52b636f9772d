"""A seat's working folder, which it may write to and which goes when its process does.

It is a scratch folder with the bot's files in it. The small ones are copied, so that a log or a
database that the bot brought can be changed too, and the rest are mounted read-only. An overlay
would be simpler, but needs bubblewrap 0.10, and has no cap.
"""

from pathlib import Path

from arena.bots.cache import size_of
from arena.bots.sandbox.limits import SCRATCH_MB
from arena.bots.sandbox.mounts import Mounts
from arena.bots.toolchains import is_system

# Where a snapshot appears inside, so that no path tells a bot whose machine it is on.
BOT_FOLDER = Path("/bot")
ORIGINALS = Path("/.bot")
BUILD_FOLDER = ".arena-build"

# Every start of the bot pays for its copies and its mounts: about 30 ms at these limits.
COPIED_MB, _COPIED_FILES, _MOST_MOUNTS = 16, 1000, 100
_NEVER_WRITTEN = ("node_modules", BUILD_FOLDER)


def open_snapshot(mounts: Mounts, root: Path) -> list[str]:
    """Mount a snapshot as the working folder, and return what must be copied from `ORIGINALS`."""
    plan = _Plan()
    if not plan.divide(root):
        mounts.place("--ro-bind", root, BOT_FOLDER)
        return []
    mounts.place("--ro-bind", root, ORIGINALS)
    mounts.add_scratch(BOT_FOLDER, SCRATCH_MB + -(-plan.size // 2**20))
    for folder in plan.folders:
        mounts.make_folder(BOT_FOLDER / folder.relative_to(root), is_open=True)
    for path in plan.mounted:
        mounts.place("--ro-bind", path, BOT_FOLDER / path.relative_to(root))
    return [str(path.relative_to(root)) for path in plan.copied]


def open_in_place(mounts: Mounts, folder: Path) -> None:
    """Make the user's own folder the working folder. Its files may change between two starts, so
    they are all mounted and none is copied."""
    mounts.make_folder(folder)
    if not (is_system(folder) or folder in (Path("/"), Path("/tmp"))):
        mounts.make_scratch(folder, SCRATCH_MB, _MOST_MOUNTS)


class _Plan:
    def __init__(self) -> None:
        self.copied: list[Path] = []
        self.mounted: list[Path] = []
        self.folders: list[Path] = []
        self.size = self._files = 0

    def divide(self, folder: Path) -> bool:
        """Plan to copy the folder's smallest children whole, and then divide the others in turn.

        Returns False, and plans nothing, if that needs too many mounts or copies.
        """
        copied, left = [], []
        size, files = self.size, self._files
        for weight, count, path in sorted((*_weight(path), path) for path in folder.iterdir()):
            fits = size + weight <= COPIED_MB * 2**20 and files + count <= _COPIED_FILES
            # Mounting a link would show what it leads to on the host.
            if path.is_symlink() or (fits and path.name not in _NEVER_WRITTEN):
                copied.append(path)
                size, files = size + weight, files + count
            else:
                left.append(path)
        if len(self.mounted) + len(self.folders) + len(left) > _MOST_MOUNTS:
            return False
        if files > 2 * _COPIED_FILES:  # links are always copied, so they need a limit too
            return False
        self.copied += copied
        self.size, self._files = size, files
        self.mounted += left
        for path in left:
            if path.is_dir() and path.name not in _NEVER_WRITTEN and self.divide(path):
                self.mounted.remove(path)
                self.folders.append(path)
        self.folders.sort()
        return True


def _weight(path: Path) -> tuple[int, int]:
    if path.is_dir() and not path.is_symlink():
        size, files = size_of(path, _COPIED_FILES)
        return size, files + 1
    return path.lstat().st_size, 1
