"""A snapshot, or one folder of it, as a language reads it. Nothing here runs a bot's code."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from arena.bots.languages import roles
from arena.bots.source.names import is_download_mark
from arena.userfiles.encoding import decode

_MAIN_NAMES = ("main", "bot", "__main__", "index", "run")
# What tells a program from a library is near enough to the top.
_READ_BYTES = 1_000_000
_COMMENT_OR_TEXT = re.compile(
    r'''//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|'\\?[^\n]\''''
)


class Project:
    """The files of a snapshot, or of one folder in it.

    `names` are relative to `folder`. `aliases` are what the author's folders and archives were
    called, and `notes` are for the user.
    """

    def __init__(self, root: Path, names: Iterable[str], aliases: Sequence[str]) -> None:
        self.root = root
        self.folder = PurePosixPath()
        self.names = sorted(name for name in names if not is_download_mark(name))
        self.aliases = aliases
        self.notes: list[str] = []
        self.whole = self
        self._texts: dict[Path, str] = {}
        # Each of a project's programs asks for the same lists and texts.
        self.own, self.code = cache(self._own), cache(self._code)
        self._parts: dict[PurePosixPath, Project] = {self.folder: self}

    def at(self, folder: PurePosixPath) -> "Project":
        """Return the part of the snapshot in `folder`, which is relative to the snapshot's top."""
        if folder not in self._parts:
            start = f"{folder}/"
            names = (
                name.removeprefix(start) for name in self.whole.names if name.startswith(start)
            )
            part = self._parts[folder] = Project(self.root, names, self.aliases)
            part.folder, part.whole, part.notes = folder, self.whole, self.notes
            part._texts, part._parts = self._texts, self._parts
        return self._parts[folder]

    @cached_property
    def _held(self) -> set[str]:
        return set(self.names)

    def __contains__(self, name: str) -> bool:
        return name in self._held

    def path(self, name: str = ".") -> Path:
        return self.root / self.folder / name

    def full_name(self, name: str) -> str:
        return str(self.folder / name)

    def text(self, name: str) -> str:
        """Return a file's text, or "" if there is no such file."""
        if name not in self:
            return ""
        path = self.path(name)
        if path not in self._texts:
            with path.open("rb") as file:
                data = file.read(_READ_BYTES)
            self._texts[path] = decode(data).replace("\r\n", "\n")
        return self._texts[path]

    def _code(self, name: str) -> str:
        """Return a file's text without its comments and strings, for a language like C."""
        return _COMMENT_OR_TEXT.sub(" ", self.text(name))

    def ending_in(self, *endings: str) -> list[str]:
        return [name for name in self.names if name.lower().endswith(endings)]

    def _own(self, *endings: str) -> list[str]:
        """List the files with these endings that the bot's author wrote."""
        return [name for name in self.ending_in(*endings) if not roles.is_foreign(name)]

    def named(self, *patterns: str) -> list[str]:
        """List its author's files with such a name as `pom.xml` or `*.csproj`, shallowest first."""
        found = (
            name
            for name in self.ending_in(*(pattern.lstrip("*").lower() for pattern in patterns))
            if any(fnmatchcase(posixpath.basename(name), pattern) for pattern in patterns)
        )
        return sorted((n for n in found if not roles.is_foreign(n)), key=lambda n: n.count("/"))

    def is_main_name(self, name: str) -> bool:
        names = (*_MAIN_NAMES, *(alias.lower() for alias in self.aliases))
        return PurePosixPath(name).stem.lower() in names
