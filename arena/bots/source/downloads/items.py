"""A download's files and folders, read alike whether or not it is zipped. No link is followed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from arena.bots.source.archive_formats import Member, open_archive
from arena.bots.source.names import is_archive, stem_of
from arena.userfiles.databases import may_be_database


class Item:
    """A file or a folder on disk."""

    def __init__(self, path: Path) -> None:
        self._path, self.name = path, path.name

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self._path)

    @cached_property
    def held(self) -> dict[str, "Item"]:
        """The items in this folder, by name. A file or an unreadable folder has none."""
        with suppress(OSError), os.scandir(self._path) as found:
            return {child.name: Item(Path(child)) for child in found if not child.is_symlink()}
        return {}

    def read(self, most: int) -> bytes:
        """Return up to `most` of the file's first bytes, or none if it is not a readable file."""
        with suppress(OSError):
            if self._path.is_file() and not may_be_database(self._path):
                with self._path.open("rb") as file:
                    return file.read(most)
        return b""


class _Packed(Item):
    def __init__(self, name: str) -> None:
        self.name, self.held = name, {}
        self.member: Member | None = None

    @property
    def is_folder(self) -> bool:
        return self.member is None

    def read(self, most: int) -> bytes:
        if not self.member or self.member.kind != "file" or self.member.problem:
            return b""
        with self.member.open() as file:
            return file.read(most)


@contextmanager
def opened(path: Path) -> Iterator[Item]:
    """Open a folder, or an archive as if it were one. Raises `InputError` if that is damaged."""
    if not (is_archive(path.name) and os.path.isfile(path)):
        yield Item(path)
        return
    with open_archive(path) as members:
        top = _Packed(stem_of(path.name))
        for member in members:
            if member.kind == "folder":
                continue
            item: Item = top
            for name in (part for part in member.name.split("/") if part not in ("", ".")):
                if name not in item.held:
                    item.held[name] = _Packed(name)
                item = item.held[name]
            if isinstance(item, _Packed) and item is not top:
                item.member = member
        yield top
