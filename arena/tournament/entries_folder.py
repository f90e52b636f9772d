"""The `entries` folder beside a tournament file. An entry goes in whole, or nothing changes."""

import glob
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from arena import shipped
from arena.bots.source.entry import Entry, clean_name, resolve
from arena.bots.source.files import bot_files
from arena.bots.source.finding import entry_at
from arena.errors import InputError
from arena.system import system
from arena.text import one_line, shorten
from arena.tournament.config.editing import with_bot, with_bot_moved
from arena.tournament.config.entries import read_entries
from arena.userfiles.documents import read_toml
from arena.userfiles.locks import holding
from arena.userfiles.section import Section, plain

FOLDER = "entries"
# The longest file name on common file systems.
_MAX_NAME_BYTES = 255


class Place:
    """An entry's folder, `entries/NAME`, beside one tournament file."""

    def __init__(self, file: Path, name: str) -> None:
        if file.resolve().is_relative_to(shipped.TOURNAMENTS):
            raise InputError(
                f"{file.stem} ships with the arena, so it takes no entries. Copy it, and submit "
                f"to the copy: cp {shlex.quote(str(file))} ."
            )
        self.file = file
        self.name = _folder_name(name)
        self.path = Path(os.path.abspath(file.parent / FOLDER / self.name))

    def entrants(self) -> list[Entry]:
        """Return the entries that the tournament file takes from this folder.

        Raises InputError if a bot from elsewhere has the same name.
        """
        entries = self._entries()
        ours = [entry for entry in entries if entry.path == self.path or self._is_dropped_in(entry)]
        for entry in entries:
            if entry.name.casefold() == self.name.casefold() and entry not in ours:
                raise InputError(
                    f"{self.file} already has a bot named {entry.name} ({entry.origin}). "
                    "Choose another name with --name."
                )
        return ours

    def _keys(self) -> Section:
        return Section(read_toml(self.file), str(self.file))

    def _entries(self) -> tuple[Entry, ...]:
        # Only `bots` is read, since [teams] may name the very bot that is yet to be entered.
        return read_entries(self._keys(), self.path.parent.parent, lambda _: None)

    def _is_dropped_in(self, entry: Entry) -> bool:
        """Return whether `entry` is this entry as a single file, such as entries/NAME.zip."""
        path = entry.path
        if not (path and path.parent == self.path.parent and path.is_file()) or entry.parts:
            return False
        return entry.name == self.name == entry_at(path).name

    def lacks_a_team(self) -> bool:
        """Return whether the file has [teams] and this entry is in none, so that it won't play."""
        teams = self._keys().table("teams")
        lineups = (Section({"bots": team}, str(self.file)).texts("bots") for team in teams.values())
        members = {bot.casefold() for lineup in lineups for bot in lineup}
        return bool(teams) and not any(
            entry.name.casefold() in members for entry in self.entrants()
        )

    def fill(self, folder: Path | None) -> bool:
        """Put a copy of `folder` here, and see that the tournament file lists it.

        If `folder` is None, what is here already is kept. Returns whether the file had to be
        edited.
        """
        with _locked(self.path.parent), ExitStack() as scratch, ExitStack() as undo:
            old = {
                entry.path for entry in self.entrants() if entry.path and entry.path != self.path
            }
            before, listed = self.file.read_bytes(), f"{FOLDER}/{self.name}"
            if folder:
                self._replace(folder, old, scratch, undo)
            if folder and old:
                base = self.path.parent.parent
                self._edit(with_bot_moved(before, lambda p: resolve(p, base) in old, listed), undo)
            if not self.entrants():
                self._list(listed, undo)
            undo.pop_all()
            return self.file.read_bytes() != before

    def _list(self, path: str, undo: ExitStack) -> None:
        """Add the entry to `bots`, and no other. Raises `InputError` if that can't be done."""
        keys, content = self._keys(), self.file.read_bytes()
        items = [path]
        if plain(keys.text("format") or "") == "panel" and "house" not in keys:
            # Listed by itself it would be a house bot. The second pattern matches only this entry.
            items = [f"{FOLDER}/*", f"[{path[0]}]{glob.escape(path[1:])}"]
        others = {entry.address for entry in self._entries()}
        for item in items:
            self._edit(with_bot(content, item), undo)
            # A neighbour may make trouble for the wider pattern, as by having another bot's name.
            with suppress(InputError) if item != items[-1] else nullcontext():
                if {entry.address for entry in self._entries()} - others == {self.path}:
                    return
        raise InputError(f"`bots` would not find {path}. Choose another name with --name.")

    def _edit(self, content: bytes, undo: ExitStack) -> None:
        if content != (before := self.file.read_bytes()):
            _rewrite(self.file, content)
            undo.callback(_rewrite, self.file, before)

    def _replace(self, folder: Path, old: set[Path], scratch: ExitStack, undo: ExitStack) -> None:
        entries = self.path.parent
        # Hidden, so that a pattern passes over it, and near, so that a rename is all it takes.
        work = Path(scratch.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=entries)))
        bot_files(folder).copy_to(work / "new")
        for number, path in enumerate(filter(os.path.lexists, [self.path, *old])):
            undo.callback(path.rename(work / f"old-{number}").rename, path)
        system.rename(work / "new", self.path)
        undo.callback(self.path.rename, work / "new")


def _folder_name(spelling: str) -> str:
    name = clean_name(spelling)
    is_plain = name == one_line(name) and not {"/", "\\"} & set(name) and name[0] != "."
    if not is_plain or len(name.encode()) > _MAX_NAME_BYTES:
        raise InputError(
            f"`{shorten(name, 40)}` can't be an entry's name, which is also its folder's: no "
            f"slashes, control characters or leading dot, and {_MAX_NAME_BYTES} bytes at most. "
            "Choose another with --name."
        )
    if system.file_name(name) != name:
        raise InputError(f"`{name}` can't be a folder's name here. Choose another with --name.")
    return name


@contextmanager
def _locked(entries: Path) -> Iterator[None]:
    """Lock the `entries` folder, so that two submissions at once can't undo each other's edits."""
    is_new = not entries.exists()
    try:
        with holding(entries / ".lock"):
            yield
    finally:
        if is_new:
            with suppress(OSError):  # unless it now holds something
                entries.rmdir()


def _rewrite(file: Path, content: bytes) -> None:
    real = file.resolve()
    if not os.access(real, os.W_OK):
        raise InputError(f'{file} is read-only, and its `bots` lacks "{FOLDER}/*".')
    with tempfile.TemporaryDirectory(prefix=".", dir=real.parent) as work:
        draft = Path(work, real.name)
        draft.write_bytes(content)
        shutil.copymode(real, draft)
        draft.replace(real)
