"""The `entries` folder beside a tournament file. An entry goes in whole, or nothing changes."""

import fcntl
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arena import shipped
from arena.bots.entry import Entry, clean_name
from arena.bots.files import bot_files
from arena.bots.snapshot import copy_files
from arena.errors import InputError
from arena.text import one_line, shorten
from arena.tournament.enlisting import with_bot
from arena.tournament.entries import read_entries
from arena.userfiles.documents import read_toml
from arena.userfiles.section import Section

FOLDER = "entries"
# The longest file name on common file systems.
_MAX_NAME_BYTES = 255


class Place:
    """`entries/NAME` for one tournament file."""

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
        """Those that the file takes from here. Refuses if another bot has the name."""
        # Not the whole tournament, whose [teams] may name the very bot that is yet to come.
        entries = read_entries(
            Section(read_toml(self.file), str(self.file)), self.path.parent.parent
        )
        for entry in entries:
            if entry.name.casefold() == self.name.casefold() and entry.path != self.path:
                raise InputError(
                    f"{self.file} already has a bot named {entry.name} ({entry.origin}). "
                    "Choose another name with --name."
                )
        return [entry for entry in entries if entry.path == self.path]

    def lacks_a_team(self) -> bool:
        """Where there are [teams], only their members play."""
        teams = Section(read_toml(self.file), str(self.file)).table("teams")
        lineups = (Section({"bots": team}, str(self.file)).texts("bots") for team in teams.values())
        members = {bot.casefold() for lineup in lineups for bot in lineup}
        return bool(teams) and not any(each.name.casefold() in members for each in self.entrants())

    def fill(self, folder: Path | None) -> bool:
        """Put a copy of `folder` here, or with None keep what is here, and see that the file
        lists it. Returns whether the file had to be edited."""
        with _locked(self.file.parent), ExitStack() as scratch, ExitStack() as undo:
            self.entrants()
            if folder:
                self._replace(folder, scratch, undo)
            if edit := not self.entrants():
                content = self.file.read_bytes()
                _rewrite(self.file, with_bot(content, f"{FOLDER}/{self.name}"))
                undo.callback(_rewrite, self.file, content)
                self.entrants()  # there may be too many now
            undo.pop_all()
        return edit

    def _replace(self, folder: Path, scratch: ExitStack, undo: ExitStack) -> None:
        entries = self.path.parent
        if not entries.exists():
            entries.mkdir()
            scratch.callback(_remove_if_empty, entries)
        # Hidden, so that a pattern passes over it, and near, so that a rename is all it takes.
        work = Path(scratch.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=entries)))
        copy_files(bot_files(folder), work / "new")
        if os.path.lexists(self.path):
            self.path.rename(work / "old")
            undo.callback((work / "old").rename, self.path)
        (work / "new").rename(self.path)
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
    return name


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Two submissions at once must not lose each other's line of the file."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()


def _rewrite(file: Path, content: bytes) -> None:
    real = file.resolve()
    if not os.access(real, os.W_OK):
        raise InputError(f'{file} is read-only, and its `bots` lacks "{FOLDER}/*".')
    with tempfile.TemporaryDirectory(prefix=".", dir=real.parent) as work:
        draft = Path(work, real.name)
        draft.write_bytes(content)
        shutil.copymode(real, draft)
        draft.replace(real)
